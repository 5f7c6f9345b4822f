#include "inspector/memory_use.h"

#include "timeline/sort.h"

/* Gives the labels their bytes at the last point, and makes room for another. */
static void close_point(lap_memory_use *use) {
    lap_label_use *labels = use->labels.items;
    for (size_t label = 0; label < use->labels.count; label++)
        labels[label].bytes[use->point_count - 1] = labels[label].account.bytes;
    if (use->point_count < LAP_MEMORY_POINTS)
        return;
    use->point_count /= 2;
    use->joins++;
    for (size_t point = 0; point < use->point_count; point++) {
        use->points[point] =
            lap_join_memory_points(use->points[2 * point], use->points[2 * point + 1]);
        for (size_t label = 0; label < use->labels.count; label++)
            labels[label].bytes[point] = labels[label].bytes[2 * point + 1];
    }
}

static void add_point(lap_memory_use *use, const lap_frame *frame) {
    uint64_t bytes = frame->holdings.bytes;
    lap_memory_point point = {frame->view.number, bytes, frame->holdings.dropped_bytes, bytes,
                              bytes};
    if (use->frames >> use->joins < use->point_count) {
        use->points[use->point_count - 1] =
            lap_join_memory_points(use->points[use->point_count - 1], point);
    } else {
        if (use->point_count)
            close_point(use);
        use->points[use->point_count++] = point;
    }
    use->frames++;
    if (use->frames & (use->frames - 1))
        return;
    for (size_t label = 0; label < use->labels.count; label++) {
        uint64_t *marks = use->labels.items[label].created_marks;
        marks[0] = marks[1];
        marks[1] = use->labels.items[label].account.created;
    }
}

/* The search goes on from *at, since accounts come in one order. NULL if there is no room. */
static lap_label_use *find_label(lap_memory_use *use, lap_sampling *sampling,
                                 const lap_account *account, size_t *at) {
    size_t count = use->labels.count;
    for (size_t tried = 0; tried < count; tried++, *at = *at + 1 < count ? *at + 1 : 0) {
        lap_label_use *label = &use->labels.items[*at];
        if (label->account.label == account->label && label->account.kind == account->kind)
            return label;
    }
    if (count == LAP_MAX_ACCOUNTS)
        return NULL;
    lap_label_use *added = LAP_PUSH(sampling->allocator, use->labels);
    if (added)
        *added = (lap_label_use){0};
    sampling->out_of_memory |= !added;
    return added;
}

void lap_add_memory_use(lap_memory_use *use, lap_sampling *sampling, const lap_frame *frame) {
    /* A program's end frees what it held all along. */
    bool ending = frame->ended_by == LAP_BY_EXIT && use->frames > 0;
    if (!frame->holdings.watched) {
        use->has_hole |= use->frames > 0 && !ending;
        return;
    }
    use->peak_bytes = LAP_MAX(use->peak_bytes, frame->holdings.peak_bytes);
    if (ending)
        return;
    add_point(use, frame);
    for (lap_object_kind kind = 0; kind < LAP_OBJECT_KIND_COUNT; kind++)
        lap_amounts_add(&use->created[kind], sampling, frame->holdings.created[kind]);
    for (size_t index = 0, at = 0; index < frame->accounts.count; index++) {
        lap_label_use *label = find_label(use, sampling, &frame->accounts.items[index], &at);
        if (label) {
            label->account = frame->accounts.items[index];
            label->peak_bytes = LAP_MAX(label->peak_bytes, label->account.bytes);
        }
    }
}

void lap_free_memory_use(lap_memory_use *use, const gpulap_allocator *allocator) {
    for (lap_object_kind kind = 0; kind < LAP_OBJECT_KIND_COUNT; kind++)
        lap_free(allocator, use->created[kind].earlier.items);
    lap_free(allocator, use->labels.items);
}

static bool is_larger(const void *first, const void *second) {
    const lap_label_use *a = *(const lap_label_use *const *)first;
    const lap_label_use *b = *(const lap_label_use *const *)second;
    return a->peak_bytes != b->peak_bytes ? a->peak_bytes > b->peak_bytes : a < b;
}

bool lap_summarise_memory(lap_memory_summary *summary, const lap_memory_use *use,
                          lap_sampling *sampling) {
    summary->use = use->frames && !use->has_hole ? use : NULL;
    summary->labels.count = 0;
    if (!summary->use)
        return true;
    if (!LAP_RESERVE(sampling->allocator, summary->labels, use->labels.count))
        return false;
    /* An object that was labelled after it was made leaves its first account empty. */
    for (size_t index = 0; index < use->labels.count; index++)
        if (use->labels.items[index].account.created || use->labels.items[index].peak_bytes)
            summary->labels.items[summary->labels.count++] = &use->labels.items[index];
    lap_sort((void *)summary->labels.items, summary->labels.count, sizeof(void *), is_larger);
    for (lap_object_kind kind = 0; kind < LAP_OBJECT_KIND_COUNT; kind++)
        summary->created[kind] = lap_usual_amount_of(&use->created[kind], sampling, use->frames);
    return true;
}
