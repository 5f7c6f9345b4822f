/* Under gpulap record the bytes come from a page, so they are checked. */
#include "web/log.h"

#include <string.h>

static const gpulap_allocator heap = {0};

static bool take(lap_log_reader *reader, void *to, size_t count) {
    if (count > (size_t)(reader->end - reader->at))
        return false;
    memcpy(to, reader->at, count);
    reader->at += count;
    return true;
}

static bool take_name(lap_log_reader *reader, const char **name) {
    const char *end = memchr(reader->at, '\0', (size_t)(reader->end - reader->at));
    if (!end)
        return false;
    *name = lap_intern(reader->names, reader->at, (size_t)(end - reader->at));
    reader->at = end + 1;
    return true;
}

static bool take_items(lap_log_reader *reader, lap_frame *frame) {
    bool whole = true;
    for (size_t index = 0; whole && index < frame->spans.count; index++) {
        gpulap_span *span = &frame->spans.items[index];
        whole = take(reader, span, sizeof *span) && take_name(reader, &span->name) &&
                lap_is_sound_span(span, index);
    }
    for (size_t index = 0; whole && index < frame->counters.count; index++) {
        gpulap_counter *counter = &frame->counters.items[index];
        whole = take(reader, counter, sizeof *counter) && take_name(reader, &counter->name);
    }
    return whole;
}

bool lap_read_log_entry(lap_log_reader *reader) {
    lap_log_entry sent, *entry = &reader->entry;
    if (!take(reader, &sent, sizeof sent) || !take_name(reader, &sent.info.device) ||
        !take_name(reader, &sent.info.driver) || !take_name(reader, &sent.info.backend) ||
        !take_name(reader, &sent.info.first_error))
        return false;
    size_t spans = sent.frame.spans.count, counters = sent.frame.counters.count;
    if (!lap_is_sound_frame(&sent.frame, &sent.info) || spans > LAP_MAX_FRAME_SPANS ||
        counters > LAP_MAX_FRAME_SPANS || !LAP_RESERVE(&heap, entry->frame.spans, spans) ||
        !LAP_RESERVE(&heap, entry->frame.counters, counters))
        return false;
    sent.frame.spans = entry->frame.spans;
    sent.frame.counters = entry->frame.counters;
    sent.frame.runs = (lap_graph_runs){0};
    sent.frame.view.span_count = sent.frame.spans.count = spans;
    sent.frame.view.counter_count = sent.frame.counters.count = counters;
    sent.info.rivals = NULL;
    if (!*sent.info.first_error)
        sent.info.first_error = NULL;
    *entry = sent;
    return take_items(reader, &entry->frame);
}
