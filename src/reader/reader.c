#include "reader/reader.h"

#include "base/error.h"
#include "reader/frame_reader.h"
#include "reader/import.h"
#include "reader/part_reader.h"
#include "reader/plan_reader.h"

static const gpulap_allocator heap = {0};

static const char foreign_trace[] =
    "it is a trace, but not gpulap's or wgpu-profiler's, judging by its first event";

typedef struct file_reader {
    lap_recording *recording;
    lap_frame_handler handle;
    void *user;
    bool led_by_metadata; /* Some that is not gpulap's came before any header. */
    lap_frame_reader frames;
    lap_plan_reader plans;
    lap_import import; /* In use if it has a recording. */
} file_reader;

/* Until an event shows whose trace it is. */
static void read_opening_event(file_reader *reader, const lap_members *in) {
    bool metadata = lap_text_is(in->event, LAP_KEY_ph, "M");
    if (metadata && lap_text_is(in->event, LAP_KEY_name, "gpulap")) {
        lap_read_metadata(reader->recording, in, false);
    } else if (metadata) {
        reader->led_by_metadata = true;
    } else if (reader->led_by_metadata || !lap_is_importable(in->event)) {
        lap_fail(in->error, GPULAP_ERROR_FILE, "%s",
                 lap_has_member(in, LAP_KEY_ph) ? foreign_trace
                                                : "it is JSON, but not a list of trace events");
    } else if (lap_add_part(reader->recording, in)) {
        lap_begin_import(&reader->import, reader->recording, reader->handle, reader->user);
        lap_import_event(&reader->import, in->event, in->error);
    }
}

static void read_frame(file_reader *reader, const lap_members *in) {
    lap_part *part = lap_part_of_event(reader->recording, in);
    lap_read_frame(&reader->frames, in, part);
    if (!lap_reading_failed(in))
        reader->handle(reader->user, (size_t)(part - reader->recording->parts.items),
                       &reader->frames.frame);
    lap_empty_frame_reader(&reader->frames);
}

/* Other events may share a category with frames or spans, as an arrow between two spans would.
 * Either its form or its chief member marks one of gpulap's, so that damage to the other is seen.
 */
static bool is_frame(const lap_members *in) {
    return lap_text_is(in->event, LAP_KEY_cat, "frame") &&
           (lap_has_member(in, LAP_KEY_spans) || (lap_text_is(in->event, LAP_KEY_name, "frame") &&
                                                  lap_text_is(in->event, LAP_KEY_ph, "X")));
}

/* GPULAP_KIND_UNKNOWN unless it is a span of a known kind. */
static gpulap_kind span_kind_of(const lap_members *in) {
    bool may_be_span = lap_has_member(in, LAP_KEY_frame) ||
                       lap_text_is(in->event, LAP_KEY_ph, "X") ||
                       lap_text_is(in->event, LAP_KEY_ph, "i");
    for (gpulap_kind kind = 0; may_be_span && gpulap_kind_name(kind); kind++)
        if (lap_text_is(in->event, LAP_KEY_cat, gpulap_kind_name(kind)))
            return kind;
    return GPULAP_KIND_UNKNOWN;
}

static void read_metadata(file_reader *reader, const lap_members *in) {
    lap_frame_reader *frames = &reader->frames;
    if (lap_text_is(in->event, LAP_KEY_name, "gpulap_entry"))
        lap_read_entry(&frames->entries, in);
    else if (lap_text_is(in->event, LAP_KEY_name, "gpulap_memory"))
        lap_read_account(&frames->frame.accounts, frames->names, in);
    else
        lap_read_metadata(reader->recording, in, frames->frame.spans.count > 0);
}

/* It skips what it does not know, so that the format can grow and a recording can be annotated. */
static void read_recorded_event(file_reader *reader, const lap_members *in) {
    lap_frame_reader *frames = &reader->frames;
    if (lap_text_is(in->event, LAP_KEY_cat, "graph")) {
        lap_read_graph_event(&reader->plans, in->event, &frames->frame.runs,
                             lap_spans_listed(frames), in->error);
    } else if (lap_text_is(in->event, LAP_KEY_ph, "M")) {
        read_metadata(reader, in);
    } else if (is_frame(in)) {
        read_frame(reader, in);
    } else if (lap_text_is(in->event, LAP_KEY_cat, "counter")) {
        if (lap_has_member(in, LAP_KEY_value))
            lap_read_counter(frames, in);
    } else {
        gpulap_kind kind = span_kind_of(in);
        if (kind == GPULAP_KIND_UNKNOWN)
            lap_note_unknown_event(&frames->unknown, in, &frames->frame);
        else
            lap_read_span(frames, in, kind);
    }
}

static bool read_event(void *user, const lap_event *event, gpulap_error *error) {
    file_reader *reader = user;
    const lap_members in = {event, error};
    if (reader->recording->parts.count == 0)
        read_opening_event(reader, &in);
    else if (reader->import.recording)
        lap_import_event(&reader->import, event, error);
    else
        read_recorded_event(reader, &in);
    return !lap_reading_failed(&in);
}

static const char *why_no_part(const file_reader *reader, bool whole) {
    if (reader->led_by_metadata)
        return foreign_trace;
    return whole ? "its list of events is empty, as wgpu-profiler leaves it when the device lacks "
                   "timestamp features"
                 : "it is cut off before its first event";
}

lap_recording *lap_read_renamed(FILE *file, bool with_begins, lap_renames *renames,
                                lap_frame_handler handle, void *user, gpulap_error *error) {
    file_reader reader = {.handle = handle, .user = user, .frames.with_begins = with_begins};
    lap_recording *recording = lap_allocate(&heap, sizeof *recording);
    if (!recording)
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    lap_names_init(&recording->names, &heap);
    lap_apply_renames(&recording->names, renames);
    lap_names_init(&recording->device_names, &heap);
    lap_catalog_init(&recording->catalog, &heap);
    error->status = GPULAP_OK;
    reader.recording = recording;
    reader.frames.names = &recording->names;
    reader.frames.entries.catalog = &recording->catalog;
    bool whole;
    if (lap_stream_events(file, read_event, &reader, &whole, error) && recording->parts.count == 0)
        lap_fail(error, GPULAP_ERROR_FILE, "%s", why_no_part(&reader, whole));
    lap_end_import(&reader.import);
    lap_frame_reader_free(&reader.frames);
    lap_plan_reader_free(&reader.plans);
    if (error->status != GPULAP_OK) {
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
    return lap_read_renamed(file, false, NULL, handle, user, error);
}

lap_recording *lap_read_timeline(FILE *file, lap_frame_handler handle, void *user,
                                 gpulap_error *error) {
    return lap_read_renamed(file, true, NULL, handle, user, error);
}

void lap_recording_free(lap_recording *recording) {
    if (!recording)
        return;
    lap_catalog_free(&recording->catalog);
    lap_names_free(&recording->names);
    lap_names_free(&recording->device_names);
    lap_free(&heap, recording->parts.items);
    lap_free(&heap, recording);
}
