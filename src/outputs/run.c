#include "outputs/run.h"

#include "base/files.h"
#include "base/names.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_RECORDS = 8 * LAP_MAX_OUTPUTS, /* Of all the devices. */
    MAX_PARTS = 1 << 16
};

static const gpulap_allocator heap;

static bool read_at(FILE *file, uint64_t position, void *to, size_t size) {
    return lap_seek_file(file, position) && fread(to, 1, size, file) == size;
}

static bool read_record(FILE *file, uint64_t position, lap_output_record *record) {
    if (!read_at(file, position, record, sizeof *record))
        return false;
    char text[sizeof record->text];
    lap_fit_name(text, sizeof text, record->text, strnlen(record->text, sizeof text - 1));
    memcpy(record->text, text, strlen(text) + 1);
    return record->mark == LAP_OUTPUT_MARK && record->kind >= LAP_STREAM_RECORD &&
           record->kind <= LAP_REACH_RECORD && record->part_count <= MAX_PARTS &&
           (!(record->flags & LAP_OUTPUT_HAS_BYTES) ||
            record->size <= (uint64_t)LAP_MAX_KEPT_MEBIBYTES << 20);
}

static uint64_t head_size(const lap_output_record *record) {
    return sizeof *record + record->part_count * sizeof(lap_output_part);
}

/* While a file is read, an output's stream counts all of the devices. */
typedef struct streams {
    lap_index numbers;
    LAP_ARRAY(uint32_t) output_counts;
} streams;

static bool add_stream(streams *all, uint64_t stream) {
    uint32_t *count =
        lap_index_find(&all->numbers, stream) ? NULL : LAP_PUSH(&heap, all->output_counts);
    if (count)
        *count = 0;
    return count && lap_index_add(&all->numbers, stream, all->output_counts.count, &heap);
}

static bool add_output(lap_output_run *run, streams *all, const lap_output_record *record,
                       uint64_t position) {
    uint32_t stream = lap_index_find(&all->numbers, record->stream);
    lap_listed_output *added = stream ? LAP_PUSH(&heap, run->outputs) : NULL;
    if (!added)
        return false;
    *added = (lap_listed_output){.position = position,
                                 .frame = LAP_MIN(record->frame, UINT32_MAX),
                                 .name_hash = lap_hash_text(record->text),
                                 .key = lap_key_of_bytes(record),
                                 .filled_edits = record->filled_edits,
                                 .stream = stream - 1,
                                 .number = all->output_counts.items[stream - 1]++,
                                 .presented = record->flags & LAP_OUTPUT_PRESENTED,
                                 .blank = record->filled_parts == 0};
    return !(record->flags & LAP_OUTPUT_HAS_BYTES) || lap_index_find(&run->holders, added->key) ||
           lap_index_add(&run->holders, added->key, run->outputs.count, &heap);
}

/* Several devices may tell of one shader. */
static bool note_shader(lap_output_run *run, const lap_output_record *record) {
    uint64_t id = record->digest[0];
    size_t number = lap_index_find(&run->shader_numbers, id);
    if (!number) {
        number = run->shaders.count + 1;
        if (!LAP_RESERVE(&heap, run->shaders, number) ||
            !lap_index_add(&run->shader_numbers, id, number, &heap))
            return false;
        lap_run_shader *added = &run->shaders.items[run->shaders.count++];
        *added = (lap_run_shader){id, UINT64_MAX, UINT64_MAX, .edits = record->edits};
        memcpy(added->name, record->text, sizeof added->name);
    }
    lap_run_shader *shader = &run->shaders.items[number - 1];
    uint64_t *frame =
        record->kind == LAP_SHADER_RECORD ? &shader->first_frame : &shader->reached_frame;
    *frame = LAP_MIN(*frame, record->frame);
    return true;
}

static bool take_record(lap_output_run *run, streams *all, const lap_output_record *record,
                        uint64_t position) {
    if (record->kind == LAP_STREAM_RECORD)
        return add_stream(all, record->stream);
    if (record->kind == LAP_BYTES_RECORD)
        return add_output(run, all, record, position);
    if (record->kind == LAP_SHADER_RECORD || record->kind == LAP_REACH_RECORD)
        return note_shader(run, record);
    if (record->kind == LAP_GAP_RECORD && record->frame < run->gap_frame) {
        run->gap_frame = record->frame;
        memcpy(run->gap, record->text, sizeof run->gap);
    } else if (record->kind == LAP_EDIT_RECORD) {
        run->edits |= record->edits;
        for (size_t index = 0; index < LAP_COUNT(run->edit_names); index++)
            if (record->edits & lap_edit_bit(index))
                memcpy(run->edit_names[index], record->text, sizeof record->text);
    }
    return true;
}

/* A program may make a device only to see what it can do. */
static void leave_out_idle_streams(lap_output_run *run, streams *all) {
    uint32_t busy = 0;
    for (size_t index = 0; index < all->output_counts.count; index++) {
        bool has_outputs = all->output_counts.items[index] > 0;
        all->output_counts.items[index] = busy;
        busy += has_outputs;
    }
    for (size_t index = 0; all->output_counts.items && index < run->outputs.count; index++)
        run->outputs.items[index].stream =
            all->output_counts.items[run->outputs.items[index].stream];
}

void lap_read_output_run(lap_output_run *run, FILE *file) {
    *run = (lap_output_run){.file = file, .gap_frame = UINT64_MAX};
    streams all = {0};
    off_t end = !file ? 0 : fseeko(file, 0, SEEK_END) == 0 ? ftello(file) : -1;
    run->damaged = end < 0;
    for (uint64_t position = 0, count = 0; !run->damaged && position < (uint64_t)end; count++) {
        lap_output_record record;
        uint64_t left = (uint64_t)end - position;
        if ((run->cut_short = left < sizeof record))
            break;
        if ((run->damaged = count == MAX_RECORDS || !read_record(file, position, &record)))
            break;
        uint64_t size =
            head_size(&record) + (record.flags & LAP_OUTPUT_HAS_BYTES ? record.size : 0);
        if ((run->cut_short = left < size))
            break;
        run->damaged = !take_record(run, &all, &record, position);
        position += size;
    }
    leave_out_idle_streams(run, &all);
    lap_free(&heap, all.numbers.slots);
    lap_free(&heap, all.output_counts.items);
}

void lap_output_run_free(lap_output_run *run) {
    lap_free(&heap, run->outputs.items);
    lap_free(&heap, run->holders.slots);
    lap_free(&heap, run->shaders.items);
    lap_free(&heap, run->shader_numbers.slots);
    *run = (lap_output_run){0};
}

uint64_t lap_frames_with_outputs(const lap_output_run *run) {
    uint64_t frames = 0;
    for (size_t index = 0; index < run->outputs.count; index++)
        frames = LAP_MAX(frames, run->outputs.items[index].frame + 1);
    return frames;
}

static bool load_parts(FILE *file, uint64_t position, lap_loaded_output *loaded) {
    size_t count = loaded->record.part_count;
    loaded->parts = calloc(count + 1, sizeof *loaded->parts);
    if (!loaded->parts || !read_at(file, position, loaded->parts, count * sizeof *loaded->parts))
        return false;
    uint64_t left = loaded->record.size;
    for (lap_output_part *part = loaded->parts; part < loaded->parts + count; part++) {
        if (part->size > left || part->origin > INT64_MAX || part->type[sizeof part->type - 1])
            return false;
        left -= part->size;
    }
    return left == 0;
}

bool lap_load_output(const lap_output_run *run, const lap_listed_output *listed,
                     lap_loaded_output *loaded) {
    *loaded = (lap_loaded_output){0};
    if (!read_record(run->file, listed->position, &loaded->record) ||
        !load_parts(run->file, listed->position + sizeof loaded->record, loaded))
        return false;
    uint32_t holder = lap_index_find(&run->holders, listed->key);
    if (!holder)
        return true;
    lap_output_record held;
    uint64_t position = run->outputs.items[holder - 1].position;
    return read_record(run->file, position, &held) && held.size == loaded->record.size &&
           (loaded->bytes = malloc((size_t)held.size + 1)) &&
           read_at(run->file, position + head_size(&held), loaded->bytes, (size_t)held.size);
}

void lap_loaded_output_free(lap_loaded_output *loaded) {
    free(loaded->parts);
    free(loaded->bytes);
}
