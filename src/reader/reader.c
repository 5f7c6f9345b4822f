#include "reader/reader.h"

#include "base/error.h"
#include "reader/import.h"
#include "reader/plan_reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const gpulap_allocator heap = {0};

typedef struct reading {
    lap_recording *recording;
    lap_frame_handler handle;
    void *user;
    bool with_begins;
    lap_frame frame;
    LAP_ARRAY(uint16_t) depths;
    lap_plan_reader plans;
    lap_import import; /* In use if it has a recording. */
    /* The event in hand. The first fault in it is kept, and later reads give harmless values. */
    const lap_event *event;
    gpulap_error *error;
} reading;

int64_t lap_begin_at(double microseconds) {
    /* Any two can be subtracted, and a clock that counts from 1970 still fits. */
    return fabs(microseconds) < 4e15 ? llround(microseconds * 1000) : LAP_NO_BEGIN;
}

static bool failed(const reading *reader) {
    return reader->error->status != GPULAP_OK;
}

static void require(reading *reader, bool holds, lap_key key, const char *fault) {
    if (!holds && !failed(reader))
        lap_fail(reader->error, GPULAP_ERROR_FILE, "\"%s\" %s", lap_key_name(key), fault);
}

static bool has(const reading *reader, lap_key key) {
    return reader->event->types[key] != LAP_ABSENT;
}

static const char *text_of(reading *reader, lap_key key) {
    bool valid = reader->event->types[key] == LAP_TEXT;
    require(reader, valid, key, has(reader, key) ? "must be a string" : "is missing");
    return valid ? reader->event->texts[key] : "";
}

static bool flag_of(reading *reader, lap_key key) {
    bool valid = reader->event->types[key] == LAP_FLAG;
    require(reader, valid || !has(reader, key), key, "must be true or false");
    return valid && reader->event->numbers[key] != 0;
}

static double amount_of(reading *reader, lap_key key) {
    double number = reader->event->numbers[key];
    bool valid = reader->event->types[key] == LAP_NUMBER && isfinite(number) && number >= 0;
    require(reader, valid, key, has(reader, key) ? "must be a number, 0 or more" : "is missing");
    return valid ? number : 0;
}

static int64_t count_of(reading *reader, lap_key key) {
    double number = amount_of(reader, key);
    bool valid = number <= 0x1p62 && number == (double)(int64_t)number;
    require(reader, valid, key, "must be a whole number, up to 2^62");
    return valid ? (int64_t)number : 0;
}

static int64_t time_of(reading *reader, lap_key key) {
    return has(reader, key) ? count_of(reader, key) : GPULAP_NO_TIME;
}

static gpulap_time bounds_of(reading *reader, lap_key low_key, lap_key high_key) {
    int64_t low = count_of(reader, low_key), high = count_of(reader, high_key);
    require(reader, low <= high, low_key, "is above its upper bound");
    return lap_between(low, high);
}

static gpulap_reason reason_of(reading *reader, lap_key key) {
    if (!has(reader, key))
        return GPULAP_MEASURED;
    const char *name = text_of(reader, key);
    gpulap_reason reason = GPULAP_MEASURED;
    while ((int)reason != LAP_REASON_UNKNOWN && strcmp(name, gpulap_reason_name(reason)) != 0)
        reason++;
    return reason;
}

static gpulap_detail detail_of(reading *reader, lap_key key) {
    gpulap_detail detail = GPULAP_DETAIL_SPANS;
    require(reader, gpulap_detail_from_name(text_of(reader, key), &detail), key,
            "is unknown to this gpulap");
    return detail;
}

static gpulap_source source_of(reading *reader) {
    if (!has(reader, LAP_KEY_source))
        return GPULAP_SOURCE_NONE;
    for (gpulap_source source = 0; gpulap_source_name(source); source++)
        if (lap_text_is(reader->event, LAP_KEY_source, gpulap_source_name(source)))
            return source;
    require(reader, false, LAP_KEY_source, "is unknown to this gpulap");
    return GPULAP_SOURCE_NONE;
}

/* One that is unknown explains nothing, and does no harm. */
static gpulap_activity activity_of(const reading *reader) {
    gpulap_activity activity =
        has(reader, LAP_KEY_activity) ? GPULAP_ACTIVITY_STALE_READ : GPULAP_ACTIVITY_OTHER;
    while (activity != GPULAP_ACTIVITY_OTHER &&
           !lap_text_is(reader->event, LAP_KEY_activity, gpulap_activity_name(activity)))
        activity--;
    return activity;
}

static gpulap_clock_offset offset_of(reading *reader) {
    if (!has(reader, LAP_KEY_offset_ns))
        return LAP_NO_OFFSET;
    double offset = reader->event->numbers[LAP_KEY_offset_ns];
    bool valid = reader->event->types[LAP_KEY_offset_ns] == LAP_NUMBER && fabs(offset) <= 0x1p62;
    require(reader, valid, LAP_KEY_offset_ns, "must be a number, within 2^62");
    return (gpulap_clock_offset){valid ? (int64_t)offset : 0,
                                 count_of(reader, LAP_KEY_uncertainty_ns)};
}

static gpulap_time gpu_time_of(reading *reader, gpulap_reason reason) {
    int64_t ns = time_of(reader, LAP_KEY_gpu_ns);
    require(reader, reason == GPULAP_MEASURED ? ns > 0 : ns == GPULAP_NO_TIME, LAP_KEY_gpu_ns,
            "must be above 0, or else absent with a reason");
    gpulap_time time = has(reader, LAP_KEY_low_ns) || has(reader, LAP_KEY_high_ns)
                           ? bounds_of(reader, LAP_KEY_low_ns, LAP_KEY_high_ns)
                           : lap_exactly(ns);
    require(reader, ns == GPULAP_NO_TIME || (time.low_ns <= ns && ns <= time.high_ns),
            LAP_KEY_gpu_ns, "is outside its bounds");
    time.ns = ns;
    return time;
}

static double amount_or(reading *reader, lap_key key, double otherwise) {
    return has(reader, key) ? amount_of(reader, key) : otherwise;
}

static lap_part *part_of(reading *reader) {
    size_t part = (size_t)count_of(reader, LAP_KEY_pid) / 2;
    bool known = part < reader->recording->parts.count;
    require(reader, known, LAP_KEY_pid, "has had no gpulap header");
    return &reader->recording->parts.items[known ? part : 0];
}

/* NULL if it is absent. */
static const char *kept_text_of(reading *reader, lap_key key) {
    return has(reader, key)
               ? lap_intern(&reader->recording->device_names, text_of(reader, key), SIZE_MAX)
               : NULL;
}

static void read_sharing(reading *reader, gpulap_info *info) {
    info->sharing = GPULAP_SHARING_SHARED;
    while (info->sharing != GPULAP_SHARING_UNCHECKED &&
           !lap_text_is(reader->event, LAP_KEY_sharing, gpulap_sharing_name(info->sharing)))
        info->sharing--;
    info->shared_fraction = fmin(amount_or(reader, LAP_KEY_shared_fraction, 0), 1);
    info->rivals = kept_text_of(reader, LAP_KEY_rivals);
}

static void read_errors(reading *reader, gpulap_info *info) {
    info->errors_watched = has(reader, LAP_KEY_validation_errors);
    if (!info->errors_watched)
        return;
    info->validation_errors = (uint64_t)count_of(reader, LAP_KEY_validation_errors);
    info->memory_errors = (uint64_t)count_of(reader, LAP_KEY_memory_errors);
    info->first_error = kept_text_of(reader, LAP_KEY_first_error);
}

static void read_state(reading *reader, gpulap_info *info) {
    read_sharing(reader, info);
    read_errors(reader, info);
    info->tick_ns = amount_or(reader, LAP_KEY_tick_ns, info->tick_ns);
    info->stated_tick_ns = amount_or(reader, LAP_KEY_stated_tick_ns, 0);
    info->window_ended = flag_of(reader, LAP_KEY_window_ended);
    info->begins_together = flag_of(reader, LAP_KEY_begins_together);
    info->every = (uint32_t)count_of(reader, LAP_KEY_every);
    info->overhead_low = amount_or(reader, LAP_KEY_overhead_low, NAN);
    info->overhead_high = amount_or(reader, LAP_KEY_overhead_high, NAN);
    info->detail = detail_of(reader, LAP_KEY_detail);
    info->fallback = reason_of(reader, LAP_KEY_fallback);
    info->late_resolve = flag_of(reader, LAP_KEY_late_resolve);
    info->device_lost = flag_of(reader, LAP_KEY_device_lost);
    info->resolution_ns = time_of(reader, LAP_KEY_resolution_ns);
    info->fence_floor = has(reader, LAP_KEY_floor_high_ns)
                            ? bounds_of(reader, LAP_KEY_floor_low_ns, LAP_KEY_floor_high_ns)
                            : LAP_NO_TIME;
#define READ_COUNT(field) info->field = (uint64_t)count_of(reader, LAP_KEY_##field);
    LAP_LOSS_COUNTS(READ_COUNT)
}

static lap_part *add_part(reading *reader) {
    size_t count = reader->recording->parts.count;
    if (failed(reader))
        return NULL;
    if ((uint64_t)count_of(reader, LAP_KEY_pid) != LAP_CPU_PROCESS(count) && count > 0)
        return lap_fail(reader->error, GPULAP_ERROR_FILE,
                        "a second recording begins; keep one in each file");
    if (count == LAP_MAX_PARTS)
        return lap_fail(reader->error, GPULAP_ERROR_LIMIT, "it has over %d parts", LAP_MAX_PARTS);
    lap_part *part = LAP_PUSH(&heap, reader->recording->parts);
    if (!part)
        return lap_fail(reader->error, GPULAP_ERROR_MEMORY, "out of memory");
    *part = (lap_part){0};
    return part;
}

static void read_header(reading *reader) {
    int64_t version = count_of(reader, LAP_KEY_version);
    require(reader, version > 0, LAP_KEY_version, "must be above 0");
    if (version > LAP_FORMAT_VERSION)
        lap_fail(reader->error, GPULAP_ERROR_FILE,
                 "its format is version %" PRId64 ", and this gpulap reads up to version %d; use a "
                 "newer gpulap",
                 version, LAP_FORMAT_VERSION);
    lap_part *part = add_part(reader);
    if (!part)
        return;
    gpulap_info *info = &part->info;
    lap_names *names = &reader->recording->device_names;
    part->program = lap_intern(
        names, has(reader, LAP_KEY_program) ? text_of(reader, LAP_KEY_program) : "", SIZE_MAX);
    info->overhead_budget = amount_or(reader, LAP_KEY_overhead_budget, 0);
    info->device = lap_intern(names, text_of(reader, LAP_KEY_device), SIZE_MAX);
    info->driver = lap_intern(names, text_of(reader, LAP_KEY_driver), SIZE_MAX);
    info->backend = lap_intern(names, text_of(reader, LAP_KEY_backend), SIZE_MAX);
    info->software = flag_of(reader, LAP_KEY_software);
    info->pass_stamps = flag_of(reader, LAP_KEY_pass_stamps);
    info->encoder_stamps = flag_of(reader, LAP_KEY_encoder_stamps);
    info->in_pass_stamps = flag_of(reader, LAP_KEY_in_pass_stamps);
    info->calibrated = flag_of(reader, LAP_KEY_calibrated);
    info->tick_ns = NAN;
    info->cpu_resolution_ns = LAP_MAX(0, time_of(reader, LAP_KEY_cpu_resolution_ns));
    info->requested = detail_of(reader, LAP_KEY_requested);
    read_state(reader, info);
}

static const char *name_of(reading *reader) {
    return lap_intern(&reader->recording->names, text_of(reader, LAP_KEY_name), SIZE_MAX);
}

/* Whether a frame that holds `count` spans or counters has been given room for another. */
static bool has_room(reading *reader, size_t count, bool reserved) {
    if (count >= LAP_MAX_FRAME_SPANS)
        lap_fail(reader->error, GPULAP_ERROR_LIMIT, "a frame has over %d spans or counters",
                 LAP_MAX_FRAME_SPANS);
    else if (!reserved)
        lap_fail(reader->error, GPULAP_ERROR_MEMORY, "out of memory");
    return !failed(reader);
}

/* The first event of a frame sets its number, and the others must agree. */
static void check_frame_number(reading *reader, uint64_t least) {
    uint64_t number = (uint64_t)count_of(reader, LAP_KEY_frame);
    gpulap_frame *view = &reader->frame.view;
    require(reader, number >= least && (reader->frame.spans.count == 0 || number == view->number),
            LAP_KEY_frame, "is out of order: events were moved, repeated or removed");
    view->number = number;
}

static int64_t drawn_at(const reading *reader) {
    return reader->with_begins ? lap_begin_at(lap_microseconds(reader->event, LAP_KEY_ts))
                               : LAP_NO_BEGIN;
}

/* A span is drawn on the GPU's clock if it has a source, even if it was too short to measure. */
static void read_place(reading *reader, gpulap_span *span) {
    if (span->source != GPULAP_SOURCE_NONE && span->reason == GPULAP_REASON_BELOW_RESOLUTION &&
        !lap_is_placed(span))
        lap_place(span, 0, 0);
    span->thread = (uint32_t)LAP_MAX(time_of(reader, LAP_KEY_thread), 0);
    span->submit = (uint32_t)LAP_MAX(time_of(reader, LAP_KEY_submit), 0);
    span->queue = (uint32_t)LAP_MAX(time_of(reader, LAP_KEY_queue), 0);
    span->gpu_begin_ns = lap_is_placed(span) ? drawn_at(reader) : LAP_NO_BEGIN;
    span->cpu_begin_ns = lap_is_placed(span) ? LAP_NO_BEGIN : drawn_at(reader);
    if (has(reader, LAP_KEY_cpu_begin_ns))
        span->cpu_begin_ns = count_of(reader, LAP_KEY_cpu_begin_ns);
}

static void read_span(reading *reader, gpulap_kind kind) {
    lap_spans *spans = &reader->frame.spans;
    size_t index = spans->count;
    check_frame_number(reader, 0);
    int64_t parent = has(reader, LAP_KEY_parent) ? count_of(reader, LAP_KEY_parent) : -1;
    require(reader, parent < (int64_t)index, LAP_KEY_parent, "is not an earlier span of its frame");
    if (!has_room(reader, index,
                  LAP_RESERVE(&heap, *spans, index + 1) &&
                      LAP_RESERVE(&heap, reader->depths, index + 1)))
        return;
    uint16_t *depths = reader->depths.items;
    depths[index] = parent < 0 ? 0 : (uint16_t)(depths[parent] + 1);
    require(reader, depths[index] < LAP_MAX_SPAN_DEPTH, LAP_KEY_parent,
            "nests over 256 spans deep");
    gpulap_span *span = &spans->items[spans->count++];
    *span = (gpulap_span){.name = name_of(reader), .kind = kind, .parent = (int32_t)parent};
    span->source = source_of(reader);
    span->activity = activity_of(reader);
    span->node = has(reader, LAP_KEY_node) ? (uint32_t)count_of(reader, LAP_KEY_node) + 1 : 0;
    span->reason = reason_of(reader, LAP_KEY_reason);
    span->gpu = gpu_time_of(reader, span->reason);
    span->cpu_ns = time_of(reader, LAP_KEY_cpu_ns);
    read_place(reader, span);
}

static void read_counter(reading *reader) {
    lap_counters *counters = &reader->frame.counters;
    if (has_room(reader, counters->count, LAP_RESERVE(&heap, *counters, counters->count + 1)))
        counters->items[counters->count++] =
            (gpulap_counter){name_of(reader), amount_of(reader, LAP_KEY_value)};
}

static void read_frame(reading *reader) {
    lap_frame *frame = &reader->frame;
    gpulap_frame *view = &frame->view;
    lap_part *part = part_of(reader);
    check_frame_number(reader, part->next_frame);
    part->next_frame = view->number + 1;
    part->complete = false;
    frame->ended_by = has(reader, LAP_KEY_ended_by)
                          ? lap_boundary_named(text_of(reader, LAP_KEY_ended_by))
                          : LAP_BY_CALL;
    require(reader, frame->ended_by != LAP_BOUNDARY_COUNT, LAP_KEY_ended_by,
            "is unknown to this gpulap");
    view->span_count = frame->spans.count;
    view->counter_count = frame->counters.count;
    require(reader, count_of(reader, LAP_KEY_spans) == (int64_t)view->span_count, LAP_KEY_spans,
            "is not the number of spans before it: events were moved, repeated or removed");
    view->detail = detail_of(reader, LAP_KEY_detail);
    view->reference = flag_of(reader, LAP_KEY_reference);
    view->reason = reason_of(reader, LAP_KEY_reason);
    view->gpu = gpu_time_of(reader, view->reason);
    view->max_fps = lap_max_fps(view->gpu);
    view->cpu_begin_ns = drawn_at(reader);
    view->cpu_ns = time_of(reader, LAP_KEY_cpu_ns);
    frame->rest_ns = has(reader, LAP_KEY_rest_ns) ? count_of(reader, LAP_KEY_rest_ns) : 0;
    frame->untimed_ns = LAP_MAX(time_of(reader, LAP_KEY_untimed_ns), 0);
    int64_t readbacks = LAP_MAX(time_of(reader, LAP_KEY_inner_readbacks), 0);
    frame->inner_readbacks = (uint32_t)LAP_MIN(readbacks, LAP_MAX_FRAME_SPANS);
    view->sum_ns = time_of(reader, LAP_KEY_sum_ns);
    view->busy_ns = time_of(reader, LAP_KEY_busy_ns);
    view->span_ns = time_of(reader, LAP_KEY_span_ns);
    view->longest_submit_ns = time_of(reader, LAP_KEY_longest_submit_ns);
    view->clock = offset_of(reader);
    if (!failed(reader))
        reader->handle(reader->user, (size_t)(part - reader->recording->parts.items), frame);
    frame->spans.count = frame->counters.count = 0;
    lap_empty_runs(&frame->runs);
}

static void read_metadata(reading *reader) {
    bool end = lap_text_is(reader->event, LAP_KEY_name, "gpulap_end");
    if (end || lap_text_is(reader->event, LAP_KEY_name, "gpulap_state")) {
        lap_part *part = part_of(reader);
        read_state(reader, &part->info);
        part->complete = end && reader->frame.spans.count == 0;
    } else if (lap_text_is(reader->event, LAP_KEY_name, "gpulap")) {
        read_header(reader);
    } else if (lap_text_is(reader->event, LAP_KEY_name, "gpulap_exit")) {
        reader->recording->exit_status = LAP_MAX(time_of(reader, LAP_KEY_status), 0);
        reader->recording->exit_signal = LAP_MAX(time_of(reader, LAP_KEY_signal), 0);
        for (size_t part = 0; part < reader->recording->parts.count; part++)
            reader->recording->parts.items[part].info.devices_missing =
                flag_of(reader, LAP_KEY_devices_missing);
    }
}

static void begin_import(reading *reader) {
    if (!add_part(reader))
        return;
    lap_begin_import(&reader->import, reader->recording, reader->handle, reader->user);
    lap_import_event(&reader->import, reader->event, reader->error);
}

/* Events that are not gpulap's pass unread, so a recording can be annotated. */
static bool read_event(void *user, const lap_event *event, gpulap_error *error) {
    reading *reader = user;
    reader->event = event;
    bool metadata = lap_text_is(event, LAP_KEY_ph, "M");
    if (reader->recording->parts.count == 0) {
        if (metadata && lap_text_is(event, LAP_KEY_name, "gpulap"))
            read_header(reader);
        else if (lap_is_importable(event))
            begin_import(reader);
        else
            lap_fail(error, GPULAP_ERROR_FILE, "%s",
                     has(reader, LAP_KEY_ph) ? "it is a trace, but not gpulap's or "
                                               "wgpu-profiler's: its first event is neither's"
                                             : "it is JSON, but not a list of trace events");
    } else if (reader->import.recording) {
        lap_import_event(&reader->import, event, error);
    } else if (lap_text_is(event, LAP_KEY_cat, "graph")) {
        lap_read_graph_event(&reader->plans, event, &reader->frame, error);
    } else if (metadata) {
        read_metadata(reader);
    } else if (lap_text_is(event, LAP_KEY_cat, "frame")) {
        read_frame(reader);
    } else if (lap_text_is(event, LAP_KEY_cat, "counter")) {
        read_counter(reader);
    } else {
        gpulap_kind kind = 0;
        while (gpulap_kind_name(kind) && !lap_text_is(event, LAP_KEY_cat, gpulap_kind_name(kind)))
            kind++;
        if (gpulap_kind_name(kind) && kind != GPULAP_KIND_UNKNOWN)
            read_span(reader, kind);
    }
    return !failed(reader);
}

static lap_recording *read_all(FILE *file, reading reader) {
    gpulap_error *error = reader.error;
    lap_recording *recording = lap_allocate(&heap, sizeof *recording);
    if (!recording)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    lap_names_init(&recording->names, &heap);
    lap_names_init(&recording->device_names, &heap);
    error->status = GPULAP_OK;
    reader.recording = recording;
    bool whole;
    if (lap_stream_events(file, read_event, &reader, &whole, error) && recording->parts.count == 0)
        lap_fail(error, GPULAP_ERROR_FILE, "%s",
                 whole ? "its list of events is empty, as wgpu-profiler leaves it when the device "
                         "lacks timestamp features"
                       : "it is cut off before its first event");
    lap_end_import(&reader.import);
    lap_frame_free(&reader.frame, &heap);
    lap_free(&heap, reader.depths.items);
    lap_plan_reader_free(&reader.plans);
    if (failed(&reader)) {
        lap_recording_free(recording);
        return NULL;
    }
    for (size_t index = 0; index < recording->parts.count; index++) {
        lap_part *part = &recording->parts.items[index];
        part->complete &= whole && !part->info.devices_missing;
        part->info.names_merged = LAP_MAX(part->info.names_merged, recording->names.merged);
    }
    return recording;
}

lap_recording *lap_read_recording(FILE *file, lap_frame_handler handle, void *user,
                                  gpulap_error *error) {
    return read_all(file, (reading){.handle = handle, .user = user, .error = error});
}

lap_recording *lap_read_timeline(FILE *file, lap_frame_handler handle, void *user,
                                 gpulap_error *error) {
    return read_all(file,
                    (reading){.handle = handle, .user = user, .with_begins = true, .error = error});
}

void lap_recording_free(lap_recording *recording) {
    if (!recording)
        return;
    lap_names_free(&recording->names);
    lap_names_free(&recording->device_names);
    lap_free(&heap, recording->parts.items);
    lap_free(&heap, recording);
}
