#include "reader/frame_reader.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

static const gpulap_allocator heap = {0};

/* One that is unknown is taken as absent. The span's time stands. */
static gpulap_source source_of(const lap_members *in) {
    const char *name =
        lap_has_member(in, LAP_KEY_source) ? lap_text_member(in, LAP_KEY_source) : NULL;
    for (gpulap_source source = 0; name && gpulap_source_name(source); source++)
        if (strcmp(name, gpulap_source_name(source)) == 0)
            return source;
    return GPULAP_SOURCE_NONE;
}

/* Likewise. */
static gpulap_activity activity_of(const lap_members *in) {
    gpulap_activity activity =
        lap_has_member(in, LAP_KEY_activity) ? GPULAP_ACTIVITY_STALE_READ : GPULAP_ACTIVITY_OTHER;
    while (activity != GPULAP_ACTIVITY_OTHER &&
           !lap_text_is(in->event, LAP_KEY_activity, gpulap_activity_name(activity)))
        activity--;
    return activity;
}

static gpulap_clock_offset offset_of(const lap_members *in) {
    if (!lap_has_member(in, LAP_KEY_offset_ns))
        return LAP_NO_OFFSET;
    double offset = in->event->numbers[LAP_KEY_offset_ns];
    bool valid = in->event->types[LAP_KEY_offset_ns] == LAP_NUMBER && fabs(offset) <= 0x1p62;
    lap_require(in, valid, LAP_KEY_offset_ns, "must be a number, within 2^62");
    return (gpulap_clock_offset){valid ? (int64_t)offset : 0,
                                 lap_count_member(in, LAP_KEY_uncertainty_ns)};
}

static gpulap_time gpu_time_of(const lap_members *in, gpulap_reason reason) {
    int64_t ns = lap_time_member(in, LAP_KEY_gpu_ns);
    lap_require(in, reason == GPULAP_MEASURED ? ns > 0 : ns == GPULAP_NO_TIME, LAP_KEY_gpu_ns,
                "must be above 0, or else absent with a reason");
    gpulap_time time = lap_has_member(in, LAP_KEY_low_ns) || lap_has_member(in, LAP_KEY_high_ns)
                           ? lap_bounds_members(in, LAP_KEY_low_ns, LAP_KEY_high_ns)
                           : lap_exactly(ns);
    lap_require(in, ns == GPULAP_NO_TIME || (time.low_ns <= ns && ns <= time.high_ns),
                LAP_KEY_gpu_ns, "is outside its bounds");
    time.ns = ns;
    return time;
}

/* Whether a frame that holds `count` spans or counters has been given room for another. */
static bool has_room(const lap_members *in, size_t count, bool reserved) {
    if (count >= LAP_MAX_FRAME_SPANS)
        lap_fail(in->error, GPULAP_ERROR_LIMIT, "a frame has over %d spans or counters",
                 LAP_MAX_FRAME_SPANS);
    else if (!reserved)
        lap_fail(in->error, GPULAP_ERROR_MEMORY, "out of memory");
    return !lap_reading_failed(in);
}

static lap_boundary boundary_of(const lap_members *in) {
    if (!lap_has_member(in, LAP_KEY_ended_by))
        return LAP_BY_CALL;
    lap_boundary boundary = lap_boundary_named(lap_text_member(in, LAP_KEY_ended_by));
    return boundary == LAP_BOUNDARY_COUNT ? LAP_BY_UNKNOWN : boundary;
}

static const char *name_of(lap_frame_reader *reader, const lap_members *in) {
    return lap_intern(reader->names, lap_text_member(in, LAP_KEY_name), SIZE_MAX);
}

/* The first event of a frame sets its number, and the others must agree. */
static void check_frame_number(lap_frame_reader *reader, const lap_members *in, uint64_t least) {
    uint64_t number = (uint64_t)lap_count_member(in, LAP_KEY_frame);
    gpulap_frame *view = &reader->frame.view;
    lap_require(in, number >= least && (reader->frame.spans.count == 0 || number == view->number),
                LAP_KEY_frame, "is out of order: events were moved, repeated or removed");
    view->number = number;
}

static int64_t drawn_at(const lap_frame_reader *reader, const lap_members *in) {
    return reader->with_begins ? lap_begin_at(lap_microseconds(in->event, LAP_KEY_ts))
                               : LAP_NO_BEGIN;
}

/* A span is drawn on the GPU's clock if it has a source, even if it was too short to measure. */
static void read_place(lap_frame_reader *reader, const lap_members *in, gpulap_span *span) {
    if (lap_has_member(in, LAP_KEY_source) && span->reason == GPULAP_REASON_BELOW_RESOLUTION &&
        !lap_is_placed(span))
        lap_place(span, 0, 0);
    span->thread = (uint32_t)lap_count_member_or(in, LAP_KEY_thread, 0);
    span->submit = (uint32_t)lap_count_member_or(in, LAP_KEY_submit, 0);
    span->queue = (uint32_t)lap_count_member_or(in, LAP_KEY_queue, 0);
    span->gpu_begin_ns = lap_is_placed(span) ? drawn_at(reader, in) : LAP_NO_BEGIN;
    span->cpu_begin_ns = lap_is_placed(span) ? LAP_NO_BEGIN : drawn_at(reader, in);
    if (lap_has_member(in, LAP_KEY_cpu_begin_ns))
        span->cpu_begin_ns = lap_count_member(in, LAP_KEY_cpu_begin_ns);
}

/* The span's parent must be known, and checked already. */
static void check_depth(lap_frame_reader *reader, const lap_members *in, size_t index) {
    uint16_t *depths = reader->depths.items;
    int32_t parent = reader->frame.spans.items[index].parent;
    depths[index] = parent < 0 ? 0 : (uint16_t)(depths[parent] + 1);
    lap_require(in, depths[index] < LAP_MAX_SPAN_DEPTH, LAP_KEY_parent,
                "nests over 256 spans deep");
}

void lap_read_span(lap_frame_reader *reader, const lap_members *in, gpulap_kind kind) {
    lap_spans *spans = &reader->frame.spans;
    size_t index = spans->count;
    check_frame_number(reader, in, 0);
    int64_t parent = lap_count_member_or(in, LAP_KEY_parent, -1);
    lap_require(in, parent < (int64_t)lap_spans_listed(reader), LAP_KEY_parent,
                "is not an earlier span of its frame");
    if (!has_room(in, index,
                  LAP_RESERVE(&heap, *spans, index + 1) &&
                      LAP_RESERVE(&heap, reader->depths, index + 1)))
        return;
    gpulap_span *span = &spans->items[spans->count++];
    *span = (gpulap_span){.kind = kind, .parent = (int32_t)parent, .activity = activity_of(in)};
    span->name = lap_name_span(reader->names, span, lap_text_member(in, LAP_KEY_name),
                               reader->frame.view.number);
    /* After an event that may be a span, parents are not known until the frame ends. */
    if (reader->unknown.events.count == 0)
        check_depth(reader, in, index);
    span->source = source_of(in);
    span->node =
        lap_has_member(in, LAP_KEY_node) ? (uint32_t)lap_count_member(in, LAP_KEY_node) + 1 : 0;
    span->reason = lap_reason_member(in, LAP_KEY_reason);
    span->gpu = gpu_time_of(in, span->reason);
    span->cpu_ns = lap_time_member(in, LAP_KEY_cpu_ns);
    read_place(reader, in, span);
    if (lap_has_member(in, LAP_KEY_setup)) {
        lap_workload work = lap_read_workload(&reader->entries, in);
        has_room(in, index, lap_give_workload(span, &reader->frame.workloads, &work, &heap));
    }
}

void lap_read_counter(lap_frame_reader *reader, const lap_members *in) {
    lap_counters *counters = &reader->frame.counters;
    if (has_room(in, counters->count, LAP_RESERVE(&heap, *counters, counters->count + 1)))
        counters->items[counters->count++] =
            (gpulap_counter){name_of(reader, in), lap_amount_member(in, LAP_KEY_value)};
}

void lap_read_frame(lap_frame_reader *reader, const lap_members *in, lap_part *part) {
    lap_frame *frame = &reader->frame;
    gpulap_frame *view = &frame->view;
    check_frame_number(reader, in, part->next_frame);
    part->next_frame = view->number + 1;
    part->complete = false;
    frame->ended_by = boundary_of(in);
    bool depths_unchecked = reader->unknown.events.count > 0;
    lap_skip_unknown_spans(&reader->unknown, in, frame);
    for (size_t index = 0;
         depths_unchecked && !lap_reading_failed(in) && index < frame->spans.count; index++)
        check_depth(reader, in, index);
    view->span_count = frame->spans.count;
    view->counter_count = frame->counters.count;
    view->detail = lap_detail_member(in, LAP_KEY_detail);
    view->reference = lap_flag_member(in, LAP_KEY_reference);
    view->reason = lap_reason_member(in, LAP_KEY_reason);
    view->gpu = gpu_time_of(in, view->reason);
    view->max_fps = lap_max_fps(view->gpu);
    view->cpu_begin_ns = drawn_at(reader, in);
    view->cpu_ns = lap_time_member(in, LAP_KEY_cpu_ns);
    frame->rest_ns = lap_count_member_or(in, LAP_KEY_rest_ns, 0);
    frame->untimed_ns = lap_count_member_or(in, LAP_KEY_untimed_ns, 0);
    int64_t readbacks = lap_count_member_or(in, LAP_KEY_inner_readbacks, 0);
    frame->inner_readbacks = (uint32_t)LAP_MIN(readbacks, LAP_MAX_FRAME_SPANS);
    view->sum_ns = lap_time_member(in, LAP_KEY_sum_ns);
    view->busy_ns = lap_time_member(in, LAP_KEY_busy_ns);
    view->span_ns = lap_time_member(in, LAP_KEY_span_ns);
    view->longest_submit_ns = lap_time_member(in, LAP_KEY_longest_submit_ns);
    view->clock = offset_of(in);
    frame->holdings = lap_read_holdings(in);
}

void lap_empty_frame_reader(lap_frame_reader *reader) {
    reader->frame.spans.count = reader->frame.counters.count = 0;
    reader->frame.workloads.count = reader->frame.accounts.count = 0;
    lap_empty_runs(&reader->frame.runs);
}

void lap_frame_reader_free(lap_frame_reader *reader) {
    lap_frame_free(&reader->frame, &heap);
    lap_free(&heap, reader->depths.items);
    lap_entry_reader_free(&reader->entries);
    lap_unknown_spans_free(&reader->unknown);
}
