#include "outputs/contents.h"

#include "outputs/layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_RANGES = 1 << 14 /* Of one buffer. With more, it forgets its types. */
};

static const gpulap_allocator heap;

static const char *intern(lap_contents *contents, const char *text) {
    uint64_t key = lap_hash_text(text);
    uint32_t number = lap_index_find(&contents->text_numbers, key);
    if (number)
        return contents->texts.items[number - 1];
    char *copy = strdup(text);
    if (!copy || !LAP_RESERVE(&heap, contents->texts, contents->texts.count + 1) ||
        !lap_index_add(&contents->text_numbers, key, contents->texts.count + 1, &heap)) {
        free(copy);
        contents->failed = true;
        return "";
    }
    return contents->texts.items[contents->texts.count++] = copy;
}

static lap_resource_contents *find(lap_contents *contents, uint64_t resource) {
    uint32_t number = lap_index_find(&contents->resource_numbers, resource);
    return number ? &contents->resources.items[number - 1] : NULL;
}

static lap_resource_contents *find_or_add(lap_contents *contents, uint64_t resource) {
    lap_resource_contents *found = find(contents, resource);
    if (!found && LAP_RESERVE(&heap, contents->resources, contents->resources.count + 1) &&
        lap_index_add(&contents->resource_numbers, resource, contents->resources.count + 1,
                      &heap)) {
        found = &contents->resources.items[contents->resources.count++];
        *found = (lap_resource_contents){.resource = resource};
    }
    if (found && found->ranges.count == 0 && LAP_RESERVE(&heap, found->ranges, 1))
        found->ranges.items[found->ranges.count++] = (lap_content){.end = UINT64_MAX};
    if (found && found->ranges.count > 0)
        return found;
    contents->failed = true;
    return NULL;
}

const lap_resource_contents *lap_contents_of(lap_contents *contents, uint64_t resource) {
    return find_or_add(contents, resource);
}

/* An index cannot lose a key, so it is made again once half of its resources are gone. */
static void forget(lap_contents *contents, uint64_t resource) {
    lap_resource_contents *gone = find(contents, resource);
    if (!gone)
        return;
    lap_free(&heap, gone->ranges.items);
    *gone = (lap_resource_contents){.resource = resource};
    if (++contents->forgotten * 2 < contents->resources.count)
        return;
    lap_free(&heap, contents->resource_numbers.slots);
    contents->resource_numbers = (lap_index){0};
    size_t kept = 0;
    for (size_t index = 0; index < contents->resources.count; index++) {
        lap_resource_contents each = contents->resources.items[index];
        if (each.ranges.count == 0)
            continue;
        contents->resources.items[kept++] = each;
        contents->failed |= !lap_index_add(&contents->resource_numbers, each.resource, kept, &heap);
    }
    contents->resources.count = kept;
    contents->forgotten = 0;
}

lap_content lap_clip_content(lap_content content, uint64_t begin, uint64_t end) {
    if (begin > content.begin) {
        content.origin += begin - content.begin;
        content.begin = begin;
    }
    content.end = LAP_MIN(content.end, end);
    return content;
}

/* The index of the range that holds the offset. */
static size_t range_at(const lap_resource_contents *of, uint64_t offset) {
    size_t low = 0, high = of->ranges.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (of->ranges.items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns the index of the range that then begins at the offset. There must be room for one more.
 */
static size_t split_at(lap_resource_contents *of, uint64_t offset) {
    size_t index = range_at(of, offset);
    lap_content *range = &of->ranges.items[index];
    if (range->begin == offset)
        return index;
    memmove(range + 1, range, (of->ranges.count++ - index) * sizeof *range);
    range[0].end = offset;
    range[1] = lap_clip_content(range[1], offset, UINT64_MAX);
    return index + 1;
}

static bool have_same_rows(const lap_picture_rows *first, const lap_picture_rows *second) {
    return first->format == second->format && first->width == second->width &&
           first->height == second->height && first->texel_bytes == second->texel_bytes &&
           first->row_bytes == second->row_bytes;
}

static bool continues(const lap_content *first, const lap_content *second) {
    bool has_origin = first->kind == LAP_TYPED_VALUES || first->kind == LAP_PICTURE;
    return first->kind == second->kind && first->contested == second->contested &&
           first->shaders == second->shaders && first->layout == second->layout &&
           have_same_rows(&first->rows, &second->rows) &&
           (!has_origin || first->origin + (first->end - first->begin) == second->origin);
}

/* Joins what can be joined from the range before `first` to the one at `end`. */
static void join(lap_resource_contents *of, size_t first, size_t end) {
    lap_content *ranges = of->ranges.items;
    size_t last = first - (first > 0);
    for (size_t index = last + 1; index <= end; index++) {
        if (continues(&ranges[last], &ranges[index]))
            ranges[last].end = ranges[index].end;
        else
            ranges[++last] = ranges[index];
    }
    memmove(&ranges[last + 1], &ranges[end + 1], (of->ranges.count - end - 1) * sizeof *ranges);
    of->ranges.count -= end - last;
}

static lap_shader_set shaders_in(lap_shader_sets *sets, const lap_resource_contents *of,
                                 uint64_t offset, uint64_t size) {
    if (!of || of->ranges.count == 0)
        return 0;
    lap_shader_set shaders = of->shaders;
    for (size_t index = size ? range_at(of, offset) : 0;
         index < of->ranges.count && (!size || of->ranges.items[index].begin < offset + size);
         index++)
        shaders = lap_unite_sets(sets, shaders, of->ranges.items[index].shaders);
    return shaders;
}

/* Each of these gives what a range holds once `added` is put over `old`. */
typedef lap_content mixer(lap_shader_sets *sets, const lap_content *old, lap_content added);

static lap_content replace(lap_shader_sets *sets, const lap_content *old, lap_content added) {
    (void)sets, (void)old;
    return added;
}

static lap_content fill_if_unused(lap_shader_sets *sets, const lap_content *old,
                                  lap_content added) {
    (void)sets;
    return old->kind == LAP_HOST_BYTES ? added : *old;
}

/* A shader may write only part of its binding. */
static lap_content write_over(lap_shader_sets *sets, const lap_content *old, lap_content added) {
    added.shaders = lap_unite_sets(sets, added.shaders, old->shaders);
    added.contested |= old->contested || (old->layout && old->layout != added.layout &&
                                          lap_layout_has_integers(old->layout));
    return added;
}

/* When two pictures are copied side by side, the padding of each holds the texels of the other. */
static lap_content draw_over(lap_shader_sets *sets, const lap_content *old, lap_content added) {
    uint32_t row_bytes = added.rows.row_bytes;
    bool beside = old->kind == LAP_PICTURE && old->rows.row_bytes == row_bytes &&
                  old->origin % row_bytes != added.origin % row_bytes;
    return beside ? (lap_content){added.begin, added.end, LAP_UNTYPED_BYTES,
                                  .shaders = lap_unite_sets(sets, old->shaders, added.shaders)}
                  : added;
}

static void put(lap_contents *contents, uint64_t resource, lap_content added, mixer *mix) {
    lap_resource_contents *of = find_or_add(contents, resource);
    added.end = LAP_MIN(added.end, UINT64_MAX - 1);
    if (!of || added.end <= added.begin)
        return;
    if (of->ranges.count > MAX_RANGES) {
        of->ranges.items[0] = (lap_content){0, UINT64_MAX, LAP_UNTYPED_BYTES,
                                            .shaders = shaders_in(&contents->sets, of, 0, 0)};
        of->ranges.count = 1;
    }
    if (!LAP_RESERVE(&heap, of->ranges, of->ranges.count + 2)) {
        contents->failed = true;
        return;
    }
    size_t first = split_at(of, added.begin), end = split_at(of, added.end);
    for (lap_content *old = &of->ranges.items[first]; old < &of->ranges.items[end]; old++)
        *old = mix(&contents->sets, old, lap_clip_content(added, old->begin, old->end));
    join(of, first, end);
}

static void add_shaders(lap_contents *contents, uint64_t resource, lap_shader_set shaders) {
    lap_resource_contents *of = shaders ? find_or_add(contents, resource) : NULL;
    if (of)
        of->shaders = lap_unite_sets(&contents->sets, of->shaders, shaders);
}

static lap_content range_of(const lap_gpu_step *step, lap_content_kind kind) {
    return (lap_content){.begin = step->offset,
                         .end = step->offset + LAP_MIN(step->size, UINT64_MAX - step->offset),
                         .kind = kind};
}

static void follow_write(lap_contents *contents, const lap_gpu_step *step) {
    bool typed = step->layout && *step->layout && strlen(step->layout) < LAP_LAYOUT_BYTES;
    lap_content written = range_of(step, typed ? LAP_TYPED_VALUES : LAP_UNTYPED_BYTES);
    written.contested = typed && *step->layout == LAP_MAY_HOLD_BITS;
    written.layout = typed ? intern(contents, step->layout + written.contested) : NULL;
    written.shaders = contents->work_shaders;
    if (step->size > 0)
        put(contents, step->resource, written, write_over);
    else
        add_shaders(contents, step->resource, written.shaders);
}

/* The ranges are set aside first, since the two buffers may be one. */
static void follow_copy(lap_contents *contents, const lap_gpu_step *step) {
    const lap_resource_contents *source = find_or_add(contents, step->source);
    if (!source || step->size == 0) {
        add_shaders(contents, step->resource, shaders_in(&contents->sets, source, 0, 0));
        return;
    }
    uint64_t begin = step->source_offset, end = begin + step->size;
    contents->copied.count = 0;
    for (size_t index = range_at(source, begin);
         index < source->ranges.count && source->ranges.items[index].begin < end; index++) {
        lap_content *part = LAP_PUSH(&heap, contents->copied);
        contents->failed |= !part;
        if (!part)
            return;
        *part = lap_clip_content(source->ranges.items[index], begin, end);
        part->begin += step->offset - begin;
        part->end += step->offset - begin;
        part->shaders = lap_unite_sets(&contents->sets, part->shaders, source->shaders);
    }
    for (size_t index = 0; index < contents->copied.count; index++)
        put(contents, step->resource, contents->copied.items[index], replace);
}

static void follow_picture_copy(lap_contents *contents, const lap_gpu_step *step) {
    lap_picture_rows rows = step->rows;
    uint64_t texel_row = (uint64_t)rows.width * rows.texel_bytes;
    if (texel_row == 0 || texel_row > UINT32_MAX || rows.height == 0)
        return;
    rows.row_bytes = LAP_MAX(rows.row_bytes, (uint32_t)texel_row);
    rows.format = intern(contents, rows.format ? rows.format : "");
    uint64_t end = step->offset + (uint64_t)rows.height * rows.row_bytes;
    lap_content picture = {
        step->offset, end - (rows.row_bytes - texel_row), LAP_PICTURE,
        .shaders = shaders_in(&contents->sets, find(contents, step->source), 0, 0), .rows = rows};
    put(contents, step->resource, picture, draw_over);
    put(contents, step->resource,
        (lap_content){.begin = picture.end, .end = end, .kind = LAP_NO_OUTPUT}, fill_if_unused);
}

static void add_to_work(lap_contents *contents, lap_shader_set shaders) {
    contents->work_shaders = lap_unite_sets(&contents->sets, contents->work_shaders, shaders);
}

void lap_follow_step(lap_contents *contents, const lap_gpu_step *step) {
    switch (step->kind) {
    case LAP_STEP_WORK:
        contents->work_shaders = 0;
        break;
    case LAP_STEP_SHADER:
        add_to_work(contents, lap_set_of_shader(&contents->sets, step->resource, step->edits));
        break;
    case LAP_STEP_READ:
        add_to_work(contents, shaders_in(&contents->sets, find(contents, step->resource),
                                         step->offset, step->size));
        break;
    case LAP_STEP_WRITE:
        follow_write(contents, step);
        break;
    case LAP_STEP_COPY:
        follow_copy(contents, step);
        break;
    case LAP_STEP_COPY_PICTURE:
        follow_picture_copy(contents, step);
        break;
    case LAP_STEP_UPLOAD:
        put(contents, step->resource, range_of(step, LAP_HOST_BYTES), replace);
        break;
    case LAP_STEP_TIMESTAMPS:
        put(contents, step->resource, range_of(step, LAP_NO_OUTPUT), replace);
        break;
    case LAP_STEP_FORGET:
        forget(contents, step->resource);
        break;
    }
}

void lap_contents_free(lap_contents *contents) {
    for (size_t index = 0; index < contents->resources.count; index++)
        lap_free(&heap, contents->resources.items[index].ranges.items);
    for (size_t index = 0; index < contents->texts.count; index++)
        free(contents->texts.items[index]);
    lap_free(&heap, contents->resources.items);
    lap_free(&heap, contents->texts.items);
    lap_free(&heap, contents->resource_numbers.slots);
    lap_free(&heap, contents->text_numbers.slots);
    lap_free(&heap, contents->copied.items);
    lap_shader_sets_free(&contents->sets);
}
