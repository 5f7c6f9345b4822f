#include "outputs/writer.h"

#include "base/names.h"
#include "outputs/contents.h"
#include "outputs/format.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PARTS = 2 * LAP_MAX_OUTPUTS /* Of all a device's outputs. */
};

static const gpulap_allocator heap;

struct lap_output_writer {
    lap_output_sink sink;
    uint64_t stream;
    lap_contents contents;
    lap_edit_mask told_edits;
    /* Those that an output's parts may depend on, but for blank parts. */
    lap_shader_set reached_earlier, reached_now;
    uint64_t latest_frame; /* Of an output. */
    lap_index kept;        /* The keys of the bytes that are in the file. */
    uint64_t kept_bytes, outputs, parts;
    uint64_t gap_frame; /* The earliest that has a gap, or UINT64_MAX. */
    /* These hold the output that is being written: its record and its parts, and its bytes. */
    LAP_ARRAY(unsigned char) head, body;
};

static lap_output_record record_of(const lap_output_writer *writer, lap_output_record_kind kind,
                                   const char *text) {
    lap_output_record record = {.mark = LAP_OUTPUT_MARK, .kind = kind, .stream = writer->stream};
    if (text)
        lap_fit_name(record.text, sizeof record.text, text, strlen(text));
    return record;
}

static bool append(const lap_output_writer *writer, const lap_output_record *record) {
    return writer->sink.append(writer->sink.user, record, sizeof *record, "", 0);
}

lap_output_writer *lap_output_writer_create(lap_output_sink sink, uint64_t stream) {
    lap_output_writer *writer = malloc(sizeof *writer);
    if (!writer)
        return NULL;
    *writer = (lap_output_writer){.sink = sink, .stream = stream, .gap_frame = UINT64_MAX};
    lap_output_record record = record_of(writer, LAP_STREAM_RECORD, NULL);
    append(writer, &record);
    return writer;
}

void lap_output_writer_destroy(lap_output_writer *writer) {
    if (!writer)
        return;
    lap_contents_free(&writer->contents);
    lap_free(&heap, writer->kept.slots);
    lap_free(&heap, writer->head.items);
    lap_free(&heap, writer->body.items);
    free(writer);
}

void lap_take_steps(lap_output_writer *writer, const lap_gpu_step *steps, size_t count) {
    for (size_t index = 0; writer && index < count; index++) {
        const lap_gpu_step *step = &steps[index];
        size_t known_shaders = writer->contents.sets.ids.count;
        lap_follow_step(&writer->contents, step);
        if (writer->contents.sets.ids.count == known_shaders)
            continue;
        lap_output_record record = record_of(writer, LAP_SHADER_RECORD, step->name);
        record.digest[0] = step->resource;
        record.edits = step->edits;
        record.frame = writer->latest_frame;
        append(writer, &record);
    }
}

void lap_write_edit(lap_output_writer *writer, uint64_t index, const char *file_name) {
    if (!writer || writer->told_edits & lap_edit_bit(index))
        return;
    lap_output_record record = record_of(writer, LAP_EDIT_RECORD, file_name);
    record.edits = lap_edit_bit(index);
    writer->told_edits |= record.edits;
    append(writer, &record);
}

void lap_write_output_gap(lap_output_writer *writer, uint64_t frame, const char *reason) {
    if (!writer || frame >= writer->gap_frame)
        return;
    lap_output_record record = record_of(writer, LAP_GAP_RECORD, reason);
    record.frame = writer->gap_frame = frame;
    append(writer, &record);
}

/* SplitMix64's finaliser. lap_hash_word would not do, since with it a change of sign in one word
 * can undo a change of sign in the word before. */
static uint64_t scramble(uint64_t word) {
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

static void find_digest(uint64_t digest[2], const unsigned char *bytes, size_t size) {
    uint64_t first = LAP_EMPTY_HASH, second = LAP_GOLDEN_STEP;
    for (size_t at = 0; at < size; at += 16) {
        uint64_t words[2] = {0};
        if (size - at >= sizeof words)
            memcpy(words, bytes + at, sizeof words);
        else
            memcpy(words, bytes + at, size - at);
        first = scramble(first ^ words[0]);
        second = scramble(second ^ words[1]);
    }
    digest[0] = first;
    digest[1] = second;
}

/* All zeros, but for a picture's alpha. A capture that went wrong looks like this. */
static bool is_blank(const lap_output_part *part, const unsigned char *bytes) {
    bool has_alpha = strncmp(part->type, "rgba", 4) == 0 || strncmp(part->type, "bgra", 4) == 0 ||
                     strncmp(part->type, "rgb10a2", 7) == 0;
    uint32_t texel = has_alpha ? part->texel_bytes : 0;
    for (size_t at = 0; at < part->size; at++)
        if (bytes[at] && (texel == 0 || (part->origin + at) % texel < texel - texel / 4))
            return false;
    return true;
}

/* Copies a picture's texels, and sets the part's origin and size to those without padding. */
static void copy_texels(lap_output_part *part, const lap_content *picture,
                        const unsigned char *from, unsigned char *to) {
    uint64_t pitch = picture->rows.row_bytes, row = (uint64_t)part->width * part->texel_bytes;
    uint64_t end = picture->origin + (picture->end - picture->begin);
    part->origin = picture->origin / pitch * row + LAP_MIN(picture->origin % pitch, row);
    part->size = 0;
    for (uint64_t at = picture->origin; at < end; at += pitch - at % pitch) {
        uint64_t size = LAP_MIN(row - LAP_MIN(at % pitch, row), end - at);
        memcpy(to + part->size, from + (at - picture->origin), (size_t)size);
        part->size += size;
    }
}

static bool add_part(lap_output_writer *writer, lap_output_record *record,
                     const lap_content *content, const unsigned char *from) {
    lap_output_part part = {.size = content->end - content->begin,
                            .offset = content->begin,
                            .origin = content->layout ? content->origin : 0,
                            .width = content->rows.width,
                            .height = content->rows.height,
                            .texel_bytes = content->rows.texel_bytes,
                            .contested = content->contested};
    const char *type = content->kind == LAP_PICTURE ? content->rows.format : content->layout;
    snprintf(part.type, sizeof part.type, "%s", type ? type : "");
    unsigned char *to = writer->body.items + record->size;
    if (content->kind == LAP_PICTURE)
        copy_texels(&part, content, from, to);
    else
        memcpy(to, from, (size_t)part.size);
    if (!LAP_RESERVE(&heap, writer->head, writer->head.count + sizeof part))
        return false;
    memcpy(writer->head.items + writer->head.count, &part, sizeof part);
    writer->head.count += sizeof part;
    record->part_count++;
    record->size += part.size;
    if (!is_blank(&part, to)) {
        record->filled_parts++;
        writer->reached_now =
            lap_unite_sets(&writer->contents.sets, writer->reached_now, content->shaders);
    }
    return true;
}

/* Leaves the record's size at 0 if the bytes are no output. False when out of memory. */
static bool gather(lap_output_writer *writer, lap_output_record *record,
                   const lap_output_bytes *readback) {
    const lap_resource_contents *buffer = lap_contents_of(&writer->contents, readback->resource);
    if (!buffer || writer->contents.failed || !LAP_RESERVE(&heap, writer->head, sizeof *record) ||
        !LAP_RESERVE(&heap, writer->body, readback->size))
        return false;
    writer->head.count = sizeof *record;
    writer->reached_now = 0;
    bool left_some_out = false, has_results = false;
    for (size_t index = 0; index < buffer->ranges.count; index++) {
        lap_content content = lap_clip_content(buffer->ranges.items[index], readback->offset,
                                               readback->offset + readback->size);
        if (content.end <= content.begin)
            continue;
        content.shaders = lap_unite_sets(&writer->contents.sets, content.shaders, buffer->shaders);
        left_some_out |= content.kind == LAP_NO_OUTPUT;
        if (content.kind == LAP_NO_OUTPUT)
            continue;
        has_results |= content.kind != LAP_HOST_BYTES;
        if (!add_part(writer, record, &content,
                      (const unsigned char *)readback->bytes + (content.begin - readback->offset)))
            return false;
    }
    /* The unused part of a buffer of timestamps is no output either. */
    if (left_some_out && !has_results)
        record->size = 0;
    record->filled_edits = lap_edits_in_set(&writer->contents.sets, writer->reached_now);
    return !writer->contents.sets.failed;
}

static void write_reach(lap_output_writer *writer, uint64_t frame) {
    lap_shader_sets *sets = &writer->contents.sets;
    lap_shader_set earlier = writer->reached_earlier;
    writer->reached_earlier = lap_unite_sets(sets, earlier, writer->reached_now);
    for (size_t index = 0; writer->reached_earlier != earlier && index < sets->ids.count; index++) {
        if (!lap_set_has_shader(sets, writer->reached_now, index) ||
            lap_set_has_shader(sets, earlier, index))
            continue;
        lap_output_record record = record_of(writer, LAP_REACH_RECORD, NULL);
        record.digest[0] = sets->ids.items[index];
        record.frame = frame;
        append(writer, &record);
    }
}

void lap_write_readback(lap_output_writer *writer, const lap_output_bytes *readback) {
    if (!writer || readback->size == 0)
        return;
    if (writer->outputs >= LAP_MAX_OUTPUTS || writer->parts >= MAX_PARTS) {
        lap_write_output_gap(
            writer, readback->frame,
            "there are too many outputs to keep; --frames would end the run sooner");
        return;
    }
    lap_output_record record = record_of(writer, LAP_BYTES_RECORD, readback->name);
    record.frame = readback->frame;
    if (!gather(writer, &record, readback)) {
        lap_write_output_gap(writer, record.frame, "there was not enough memory to copy an output");
        return;
    }
    if (record.size == 0)
        return;
    writer->latest_frame = record.frame;
    write_reach(writer, record.frame);
    find_digest(record.digest, writer->body.items, (size_t)record.size);
    uint64_t key = lap_key_of_bytes(&record);
    bool keeps = !lap_index_find(&writer->kept, key) &&
                 writer->kept_bytes + record.size <= (uint64_t)LAP_MAX_KEPT_MEBIBYTES << 20 &&
                 lap_index_add(&writer->kept, key, 1, &heap);
    record.flags =
        (keeps ? LAP_OUTPUT_HAS_BYTES : 0) | (readback->presented ? LAP_OUTPUT_PRESENTED : 0);
    writer->kept_bytes += keeps ? record.size : 0;
    writer->outputs++;
    writer->parts += record.part_count;
    memcpy(writer->head.items, &record, sizeof record);
    if (!writer->sink.append(writer->sink.user, writer->head.items, writer->head.count,
                             writer->body.items, keeps ? (size_t)record.size : 0))
        lap_write_output_gap(writer, record.frame, "a temporary file could not be written");
}
