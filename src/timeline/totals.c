/* Groups and whole frames, from their spans. A total with a hole in it is not given at all. */
#include "timeline/frame.h"

#include "timeline/sort.h"

bool lap_leaves_hole(const gpulap_span *span, bool zeros_are_empty) {
    switch (span->reason) {
    case GPULAP_REASON_DETAIL:            /* Its encoder or submit has the time. */
    case GPULAP_REASON_NO_ENCODER_STAMPS: /* No copy on this device is ever counted. */
    case GPULAP_REASON_OVERLAPPED:        /* An earlier lap has the time. */
    case GPULAP_REASON_CONCURRENT:        /* The span around it has the time. */
    case GPULAP_REASON_NO_WORK:
        return false;
    case GPULAP_REASON_ZERO_STAMPS:
        return !zeros_are_empty;
    default:
        return !lap_is_placed(span);
    }
}

static lap_interval interval_of(const gpulap_span *span) {
    return (lap_interval){span->gpu_begin_ns, span->gpu_begin_ns + span->gpu.high_ns};
}

static lap_interval hull(lap_interval a, lap_interval b) {
    return (lap_interval){LAP_MIN(a.begin, b.begin), LAP_MAX(a.end, b.end)};
}

static void add_to_group(gpulap_span *group, const gpulap_span *child, bool zeros_are_empty) {
    if (group->reason == GPULAP_REASON_UNCLOSED)
        return;
    bool first = group->reason == GPULAP_REASON_NO_WORK;
    if (lap_leaves_hole(group, zeros_are_empty) || lap_leaves_hole(child, zeros_are_empty)) {
        bool alike =
            (first || group->reason == child->reason) && child->reason != GPULAP_REASON_UNCLOSED;
        if (child->reason == GPULAP_REASON_REFERENCE || group->reason == GPULAP_REASON_REFERENCE)
            lap_leave_untimed(group, GPULAP_REASON_REFERENCE);
        else if (child->reason != GPULAP_REASON_NO_WORK)
            lap_leave_untimed(group, alike ? child->reason : GPULAP_REASON_INCOMPLETE);
    } else if (lap_is_placed(child)) {
        lap_interval all = interval_of(child);
        if (lap_is_placed(group))
            all = hull(all, interval_of(group));
        group->source = GPULAP_SOURCE_CHILDREN;
        lap_place(group, all.begin, all.end - all.begin);
    } else if (first) {
        group->reason = child->reason;
    }
}

static void total_groups(lap_frame *frame, bool zeros_are_empty) {
    gpulap_span *spans = frame->spans.items;
    for (size_t index = frame->spans.count; index-- > 0;) {
        int32_t parent = spans[index].parent;
        /* Some of such a group's work is timed outside it, so its children count further out. */
        while (parent >= 0 && spans[parent].kind == GPULAP_KIND_GROUP &&
               spans[parent].reason == GPULAP_REASON_CONCURRENT)
            parent = spans[parent].parent;
        if (parent >= 0 && spans[parent].kind == GPULAP_KIND_GROUP &&
            spans[index].reason != GPULAP_REASON_CONCURRENT)
            add_to_group(&spans[parent], &spans[index], zeros_are_empty);
    }
}

static bool gives_frame_time(const lap_frame *frame, const gpulap_span *span) {
    return lap_counts_toward(&frame->view, span) || lap_is_bracket(&frame->view, span);
}

static gpulap_reason why_untimed(const lap_frame *frame, bool zeros_are_empty) {
    gpulap_reason reason = GPULAP_REASON_NO_WORK, hole = GPULAP_MEASURED;
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        if (!gives_frame_time(frame, span) || span->reason == GPULAP_REASON_DETAIL ||
            span->reason == GPULAP_REASON_REFERENCE)
            continue;
        if (lap_leaves_hole(span, zeros_are_empty) &&
            (hole == GPULAP_MEASURED || span->reason == GPULAP_REASON_DROPPED))
            hole = span->reason;
        if (reason != GPULAP_MEASURED && !lap_is_too_short(reason))
            reason = span->reason;
        if (span->reason == GPULAP_MEASURED)
            reason = GPULAP_MEASURED;
    }
    return hole != GPULAP_MEASURED ? hole : reason;
}

static bool begins_before(const void *a, const void *b) {
    return ((const lap_interval *)a)->begin < ((const lap_interval *)b)->begin;
}

static int64_t union_length(lap_intervals *intervals) {
    lap_sort(intervals->items, intervals->count, sizeof *intervals->items, begins_before);
    int64_t length = 0, reached = INT64_MIN;
    for (size_t index = 0; index < intervals->count; index++) {
        lap_interval next = intervals->items[index];
        if (next.end > reached) {
            length += next.end - LAP_MAX(next.begin, reached);
            reached = next.end;
        }
    }
    return length;
}

/* One interval for each counted span or, by_submit, for each submit. */
static void gather(const lap_frame *frame, bool by_submit, lap_intervals *intervals) {
    uint32_t submit = 0;
    intervals->count = 0;
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        if (!gives_frame_time(frame, span) || !lap_is_placed(span))
            continue;
        if (by_submit && span->submit == submit) {
            lap_interval *last = &intervals->items[intervals->count - 1];
            *last = hull(*last, interval_of(span));
        } else {
            intervals->items[intervals->count++] = interval_of(span);
        }
        submit = span->submit;
    }
}

bool lap_holds_references(const lap_frame *frame) {
    for (size_t index = 0; index < frame->spans.count; index++)
        if (frame->spans.items[index].reason == GPULAP_REASON_REFERENCE)
            return true;
    return frame->view.reference;
}

static bool times_every_pass(const lap_frame *frame) {
    for (size_t index = 0; index < frame->spans.count; index++)
        if (lap_is_bracket(&frame->view, &frame->spans.items[index]))
            return false;
    return !lap_holds_references(frame);
}

static void total_stamps(lap_frame *frame, lap_intervals *scratch) {
    gpulap_frame *view = &frame->view;
    gather(frame, false, scratch);
    lap_interval all = scratch->items[0];
    view->sum_ns = 0;
    for (size_t index = 0; index < scratch->count; index++) {
        view->sum_ns += scratch->items[index].end - scratch->items[index].begin;
        all = hull(all, scratch->items[index]);
    }
    view->span_ns = all.end - all.begin;
    view->busy_ns = union_length(scratch);
    if (view->sum_ns == 0 || !times_every_pass(frame))
        view->sum_ns = view->busy_ns = GPULAP_NO_TIME;
    gather(frame, true, scratch);
    view->gpu = lap_exactly(union_length(scratch));
}

/* One queue's submits run one after another, so their least times add up. Their greatest times can
 * overlap, and so can queues. */
static void total_fences(lap_frame *frame, lap_intervals *scratch) {
    int64_t low = 0, by_queue[64] = {0};
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &frame->spans.items[index];
        if (span->kind != GPULAP_KIND_SUBMIT)
            continue;
        int64_t least = span->gpu.low_ns;
        if (span->queue < LAP_COUNT(by_queue))
            least = by_queue[span->queue] += least;
        low = LAP_MAX(low, least);
    }
    gather(frame, false, scratch);
    frame->view.gpu = lap_between(low, union_length(scratch));
}

/* Even a frame with a hole in it shows this much. */
static int64_t longest_submit(const lap_frame *frame, lap_intervals *scratch) {
    int64_t longest = GPULAP_NO_TIME;
    if (frame->view.detail == GPULAP_DETAIL_FENCE) {
        for (size_t index = 0; index < frame->spans.count; index++)
            if (frame->spans.items[index].kind == GPULAP_KIND_SUBMIT)
                longest = LAP_MAX(longest, frame->spans.items[index].gpu.low_ns);
    } else {
        gather(frame, true, scratch);
        for (size_t index = 0; index < scratch->count; index++)
            longest = LAP_MAX(longest, scratch->items[index].end - scratch->items[index].begin);
    }
    return longest > 0 ? longest : GPULAP_NO_TIME;
}

void lap_frame_total(lap_frame *frame, bool zeros_are_empty, lap_intervals *scratch,
                     const gpulap_allocator *allocator) {
    gpulap_frame *view = &frame->view;
    view->span_count = frame->spans.count;
    view->counter_count = frame->counters.count;
    view->gpu = LAP_NO_TIME;
    view->sum_ns = view->busy_ns = view->span_ns = GPULAP_NO_TIME;
    total_groups(frame, zeros_are_empty);
    if (view->reason == GPULAP_MEASURED)
        view->reason = why_untimed(frame, zeros_are_empty);
    bool has_room = LAP_RESERVE(allocator, *scratch, frame->spans.count);
    view->longest_submit_ns = has_room ? longest_submit(frame, scratch) : GPULAP_NO_TIME;
    /* A coarse clock can step between passes that each read zero. */
    if (view->reason == GPULAP_REASON_BELOW_RESOLUTION && view->longest_submit_ns > 0)
        view->reason = GPULAP_MEASURED;
    if (view->reason == GPULAP_MEASURED) {
        if (!has_room)
            view->reason = GPULAP_REASON_INCOMPLETE;
        else if (view->detail == GPULAP_DETAIL_FENCE)
            total_fences(frame, scratch);
        else
            total_stamps(frame, scratch);
    }
    view->max_fps = lap_max_fps(view->gpu);
}
