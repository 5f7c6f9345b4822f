/* The reporting module: turns the logs of one or more devices into a recording and its reports. An
 * instance serves once, or for one rolling view. All its text goes out through `write`. */
#include "recording/events.h"
#include "recording/format.h"
#include "recording/pieces.h"
#include "report/history.h"
#include "tables/tables.h"
#include "web/log.h"
#include "web/wasm.h"

#include <stdlib.h>

LAP_IMPORT(write) int lap_js_write(void *user, const char *bytes, size_t count);

typedef struct source {
    const char *program;
    lap_log_reader reader;
    lap_pieces pieces;
    lap_inspector *inspector; /* NULL until it is a part. */
    lap_history history;
    lap_events events;
    bool complete;
} source;

static const gpulap_allocator heap = {0};

static struct {
    uint32_t window;
    bool records, failed;
    lap_names names;
    source *parts[LAP_MAX_PARTS];
    lap_part_report reports[LAP_MAX_PARTS];
    size_t part_count;
} all;

/* Window 0 summarises every frame. If it records, the recording is written as the logs are fed. */
LAP_EXPORT(void, start, uint32_t window, bool records) {
    all.window = window;
    all.records = records;
    lap_names_init(&all.names, &heap);
}

static bool begin_part(source *from) {
    if (from->inspector)
        return true;
    if (all.part_count < LAP_MAX_PARTS)
        from->inspector = lap_inspector_create(all.window, &heap);
    all.failed |= !from->inspector;
    if (!from->inspector)
        return false;
    from->events.part = (uint32_t)all.part_count;
    all.parts[all.part_count++] = from;
    if (all.records)
        lap_put_header(&from->events, &from->reader.entry.info, from->program);
    return true;
}

static void add_frame(void *user, const lap_frame *frame) {
    source *from = user;
    /* A device with no frame is not worth a part. */
    if ((!from->inspector && lap_is_tail(frame)) || !begin_part(from))
        return;
    lap_inspector_add(from->inspector, frame);
    lap_history_add(&from->history, frame);
    if (all.records)
        lap_put_frame(&from->events, frame, &from->reader.entry.info);
}

/* One for each device. NULL when out of memory. */
LAP_EXPORT(source *, addSource, const char *program) {
    source *from = calloc(1, sizeof *from);
    if (from) {
        from->program = lap_intern(&all.names, program, SIZE_MAX);
        from->reader.names = &all.names;
        from->pieces = (lap_pieces){.handle = add_frame, .user = from, .names = &all.names};
        from->complete = true;
        from->history.sampling = (lap_sampling){.allocator = &heap, .window = all.window};
        from->events.allocator = &heap;
        from->events.output.write = lap_js_write;
    }
    return from;
}

/* Before another source writes, so that their events do not mix. */
static bool flush(source *from) {
    if (from->events.output.used)
        lap_output_flush(&from->events.output);
    return !all.failed && !from->events.output.failure;
}

/* Takes whole messages. This and the rest return false on damage, or past a limit. */
LAP_EXPORT(bool, feed, source *from, const char *bytes, size_t count) {
    lap_log_reader *reader = &from->reader;
    reader->at = bytes;
    reader->end = bytes + count;
    while (!all.failed && reader->at < reader->end)
        if (!lap_read_log_entry(reader) ||
            (reader->entry.has_frame && !lap_take_piece(&from->pieces, &reader->entry.frame)))
            all.failed = true;
    return flush(from);
}

/* A source that was cut off is not complete. With `anyway` it is a part even without frames. */
LAP_EXPORT(bool, endSource, source *from, bool complete, bool anyway) {
    lap_release_pieces(&from->pieces);
    if (anyway && from->reader.entry.info.device)
        begin_part(from);
    from->complete = complete;
    if (from->inspector)
        from->inspector->truncated = !complete;
    return flush(from);
}

LAP_EXPORT(size_t, partCount, void) {
    return all.part_count;
}

LAP_EXPORT(void, endRecording, void) {
    static const char end[] = "{\"name\":\"gpulap_exit\",\"ph\":\"M\",\"pid\":1,\"args\":{}}\n]\n";
    for (size_t part = 0; part < all.part_count; part++) {
        source *from = all.parts[part];
        if (from->complete)
            lap_put_end(&from->events, &from->reader.entry.info, false);
        flush(from);
    }
    lap_js_write(NULL, end, sizeof end - 1);
}

static bool summarise(lap_report *report) {
    *report = (lap_report){.parts = all.reports, .part_count = all.part_count};
    for (size_t part = 0; part < all.part_count; part++) {
        source *from = all.parts[part];
        all.reports[part] = (lap_part_report){
            .program = from->program,
            .summary = lap_inspector_summary(from->inspector, &from->reader.entry.info),
            .complete = from->complete,
            .history = &from->history};
        if (!all.reports[part].summary || from->inspector->sampling.out_of_memory ||
            from->history.sampling.out_of_memory)
            return false;
    }
    return all.part_count > 0;
}

static bool write_json(void (*put)(lap_json *, const lap_report *)) {
    static lap_json json;
    lap_report report;
    if (!summarise(&report))
        return false;
    json.follows = false;
    json.output.write = lap_js_write;
    lap_json_open_document(&json);
    put(&json, &report);
    lap_json_end(&json);
    return true;
}

LAP_EXPORT(bool, writeSummary, void) {
    return write_json(lap_json_report);
}

LAP_EXPORT(bool, writePanels, void) {
    return write_json(lap_json_panels);
}

LAP_EXPORT(bool, writeTable, void) {
    static lap_output output;
    lap_report report;
    if (!summarise(&report))
        return false;
    output.write = lap_js_write;
    lap_put_table(&output, &report);
    lap_output_flush(&output);
    return true;
}
