/* The reporting module: turns the logs of one or more devices into a recording and its reports. An
 * instance serves once, or for one rolling view. All its text goes out through `write`. */
#include "recording/collector.h"
#include "recording/format.h"
#include "report/builder.h"
#include "report/history.h"
#include "report/members.h"
#include "tables/tables.h"
#include "timeline/renames.h"
#include "web/wasm.h"

#include <errno.h>
#include <stdlib.h>

LAP_IMPORT(write) int lap_js_write(void *user, const char *bytes, size_t count);

/* How far past a pause the reader can step. */
enum {
    FRAMES_AFTER_PAUSE = 60,
    SPANS_AFTER_PAUSE = 30000
};

typedef struct logged_device {
    lap_decoder decoder;
    lap_collected_device collected;
    bool cut_off;    /* Its log lacks its start or its end. */
    bool summarised; /* Nothing has changed since its part's summary was made. */
    size_t frames_to_write, spans_written; /* Since the latest pause. */
} logged_device;

static struct {
    lap_collector collector;
    lap_report_builder *builder;
    bool lacks_frames; /* The builder does, for want of memory. The recording is still whole. */
    logged_device *parts[LAP_MAX_PARTS];
} all;

static int begin_part(lap_collected_device *collected) {
    all.parts[collected->events.part] = collected->user;
    return all.builder ? 0 : ENOMEM;
}

static lap_json *open_document(void) {
    static lap_json json;
    json.follows = false;
    json.output.write = lap_js_write;
    lap_json_open_document(&json);
    return &json;
}

/* Writes the part's newest frame. Its spans refer to the scopes of the pause. */
static void write_after_pause(logged_device *device) {
    const lap_part_report *part =
        &lap_built_report(all.builder).parts[device->collected.events.part];
    const lap_kept_frame *newest = &part->history->frames.items[part->history->kept - 1];
    device->spans_written += newest->frame.spans.count;
    device->frames_to_write =
        device->spans_written < SPANS_AFTER_PAUSE ? device->frames_to_write - 1 : 0;
    lap_json *json = open_document();
    lap_json_whole(json, "part", device->collected.events.part);
    lap_json_open_object(json, "frame");
    lap_json_flag(json, "after_pause", true);
    lap_json_frame(json, newest, part);
    lap_json_close_object(json);
    lap_json_end(json);
    lap_js_write(NULL, "\n", 1);
}

static void add_frame(lap_collected_device *collected, const lap_frame *frame) {
    logged_device *device = collected->user;
    if (!lap_add_report_frame(all.builder, collected->events.part, frame))
        all.lacks_frames = true;
    else if (device->frames_to_write && frame->view.reason != GPULAP_REASON_NOT_SAMPLED)
        write_after_pause(device);
}

/* Window 0 summarises every frame. If it records, the recording is written as the logs are fed. */
LAP_EXPORT(void, start, uint32_t window, bool records) {
    all.builder = lap_report_builder_create(true, window);
    lap_collector_init(&all.collector,
                       (lap_collector_hooks){.begin_part = begin_part,
                                             .add_frame = add_frame,
                                             .write = records ? lap_js_write : NULL});
}

/* Before any device. */
LAP_EXPORT(void, omitSource, void) {
    all.collector.catalog.omits_source = true;
}

/* Before any device. False if the rule is malformed. */
LAP_EXPORT(bool, addRename, const char *rule) {
    static lap_renames renames;
    bool added = lap_add_rename(&renames, rule, NULL);
    lap_apply_renames(&all.collector.names, &renames);
    return added;
}

/* NULL when out of memory. */
LAP_EXPORT(logged_device *, addDevice, const char *page) {
    logged_device *device = calloc(1, sizeof *device);
    if (device) {
        device->decoder = lap_decoder_for(&all.collector);
        lap_open_collected_device(&device->collected, &all.collector, (lap_label){page, SIZE_MAX},
                                  device);
    }
    return device;
}

static bool flush(logged_device *device) {
    device->summarised = false;
    lap_flush_part(&device->collected);
    if (device->collected.damaged)
        lap_note_collector_failure(&all.collector, EINVAL);
    return !all.collector.failure && !all.collector.too_many_parts;
}

static int64_t in_whole_steps(int64_t ns, int64_t step) {
    return ns > 0 && step > 0 ? (ns + step / 2) / step * step : ns;
}

/* Takes out the nanoseconds that the timing module's lap_now adds, which nothing measured. */
static void round_cpu_times(lap_frame *frame, int64_t step) {
    frame->view.cpu_ns = in_whole_steps(frame->view.cpu_ns, step);
    for (size_t index = 0; index < frame->spans.count; index++)
        frame->spans.items[index].cpu_ns = in_whole_steps(frame->spans.items[index].cpu_ns, step);
}

/* Takes whole messages. This and the rest return false on damage, or past a limit. */
LAP_EXPORT(bool, feed, logged_device *device, char *bytes, size_t count) {
    lap_byte_range unread = lap_whole_buffer(bytes, count);
    lap_message *message = &device->decoder.message;
    while (!all.collector.failure && unread.length > 0) {
        if (!lap_decode_message(&device->decoder, &unread)) {
            lap_note_collector_failure(&all.collector, EINVAL);
            break;
        }
        if (message->kind == LAP_MESSAGE_FRAME)
            round_cpu_times(&message->frame, message->info.cpu_resolution_ns);
        lap_collect_message(&device->collected, message);
    }
    return flush(device);
}

/* A device whose log was cut off is not complete. With `anyway` it is a part even without frames.
 */
LAP_EXPORT(bool, endDevice, logged_device *device, bool complete, bool anyway) {
    lap_close_collected_device(&device->collected);
    if (anyway)
        lap_begin_part(&device->collected);
    device->cut_off = !complete;
    return flush(device);
}

/* Whether it has first submits that are not yet known to be one frame or many. */
LAP_EXPORT(bool, holdsPieces, logged_device *device) {
    return device->collected.pieces.held.count > 0;
}

/* Whether it has had all the frames that were asked for. */
LAP_EXPORT(bool, hasEnough, logged_device *device) {
    return device->collected.info.window_ended;
}

/* Before its end: it was still at work when gpulap stopped, so its length says nothing of it. */
LAP_EXPORT(void, cutDevice, logged_device *device) {
    device->collected.info.window_ended = true;
    device->summarised = false;
}

LAP_EXPORT(size_t, partCount, void) {
    return all.collector.part_count;
}

LAP_EXPORT(bool, holdsSource, void) {
    return all.collector.catalog.source_count > 0;
}

/* Both are 0 unless the page or the script failed. */
LAP_EXPORT(void, endRecording, int status, int signal) {
    for (size_t part = 0; part < all.collector.part_count; part++) {
        if (!all.parts[part]->cut_off)
            lap_end_part(&all.parts[part]->collected);
        flush(all.parts[part]);
    }
    lap_end_recording(&all.collector, signal   ? (lap_program_end){.how = "signal", signal}
                                      : status ? (lap_program_end){.how = "status", status}
                                               : (lap_program_end){0});
}

static bool summarise(lap_report *report) {
    if (all.collector.part_count == 0 || all.lacks_frames)
        return false;
    for (size_t part = 0; part < all.collector.part_count; part++) {
        logged_device *device = all.parts[part];
        if (!device->summarised &&
            !lap_end_report_part(all.builder, part, device->collected.program,
                                 &device->collected.info, !device->cut_off))
            return false;
        device->summarised = true;
    }
    *report = lap_built_report(all.builder);
    return true;
}

LAP_EXPORT(bool, writeSummary, void) {
    lap_report report;
    if (!summarise(&report))
        return false;
    lap_json *json = open_document();
    lap_json_report(json, &report);
    lap_json_end(json);
    return true;
}

LAP_EXPORT(bool, writePanels, bool outlines_frames, bool omits_source) {
    lap_report report;
    if (!summarise(&report))
        return false;
    report.outlines_frames = outlines_frames;
    report.omits_source = omits_source;
    lap_json *json = open_document();
    lap_json_panels(json, &report);
    lap_json_end(json);
    return true;
}

/* Its index among the parts, or -1 until it is one. */
LAP_EXPORT(int, partOf, const logged_device *device) {
    return device->collected.is_part ? (int)device->collected.events.part : -1;
}

/* One past the number of its latest frame. */
LAP_EXPORT(double, framesOf, const logged_device *device) {
    return (double)device->collected.next_frame;
}

/* Only with a window. */
LAP_EXPORT(bool, writeGlance, size_t part) {
    lap_report report;
    if (!summarise(&report))
        return false;
    lap_json *json = open_document();
    lap_json_glance(json, &report.parts[part]);
    lap_json_end(json);
    return true;
}

/* Call it straight after writePanels. While paused, `feed` writes each part's next few frames as
 * lines of JSON. */
LAP_EXPORT(void, setPaused, bool paused) {
    for (size_t part = 0; part < all.collector.part_count; part++) {
        all.parts[part]->frames_to_write = paused ? FRAMES_AFTER_PAUSE : 0;
        all.parts[part]->spans_written = 0;
    }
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
