#include "timeline/frame.h"

#include <gpulap/profiler.h>
#include <math.h>
#include <string.h>

const gpulap_span *gpulap_frame_span(const gpulap_frame *frame, size_t index) {
    return frame && index < frame->span_count ? &((const lap_frame *)frame)->spans.items[index]
                                              : NULL;
}

const gpulap_counter *gpulap_frame_counter(const gpulap_frame *frame, size_t index) {
    return frame && index < frame->counter_count
               ? &((const lap_frame *)frame)->counters.items[index]
               : NULL;
}

bool lap_give_workload(gpulap_span *span, lap_workloads *list, const lap_workload *work,
                       const gpulap_allocator *allocator) {
    lap_workload *copy = work ? LAP_PUSH(allocator, *list) : NULL;
    if (copy)
        *copy = *work;
    span->workload = copy ? (uint32_t)list->count : 0;
    return copy != NULL;
}

static bool is_upload(const gpulap_counter *counter) {
    return strcmp(counter->name, GPULAP_UPLOADED_BYTES) == 0;
}

static bool is_mapping(const gpulap_counter *counter) {
    return strcmp(counter->name, LAP_MAPPED_BYTES) == 0;
}

/* An overflow must not go unseen for want of sampling. */
static bool is_always_counted(const gpulap_counter *counter) {
    const char *slash = strrchr(counter->name, '/'), *name = slash ? slash + 1 : counter->name;
    return is_upload(counter) || is_mapping(counter) || strcmp(name, "overflow") == 0 ||
           strcmp(name, "demand") == 0;
}

void lap_leave_frame_untimed(gpulap_frame *view, gpulap_reason reason) {
    view->reason = reason;
    view->gpu = LAP_NO_TIME;
    view->sum_ns = view->busy_ns = view->span_ns = view->longest_submit_ns = GPULAP_NO_TIME;
    view->max_fps = NAN;
    view->clock = LAP_NO_OFFSET;
}

void lap_strip_frame(lap_frame *frame) {
    gpulap_frame *view = &frame->view;
    lap_empty_runs(&frame->runs);
    view->span_count = view->counter_count = frame->workloads.count = 0;
    for (size_t index = 0; index < frame->spans.count; index++) {
        gpulap_span span = frame->spans.items[index];
        span.parent = -1;
        span.workload = 0;
        if (lap_is_always_kept(span.activity))
            frame->spans.items[view->span_count++] = span;
    }
    for (size_t index = 0; index < frame->counters.count; index++)
        if (is_always_counted(&frame->counters.items[index]))
            frame->counters.items[view->counter_count++] = frame->counters.items[index];
    frame->spans.count = view->span_count;
    frame->counters.count = view->counter_count;
    lap_leave_frame_untimed(view, GPULAP_REASON_NOT_SAMPLED);
}

void lap_give_up(gpulap_span *spans, size_t count, gpulap_reason reason) {
    for (size_t index = 0; index < count; index++)
        if (spans[index].source != GPULAP_SOURCE_NONE)
            lap_leave_untimed(&spans[index], reason);
}

void lap_mark_frozen(lap_frame *frame) {
    for (size_t index = 0; index < frame->spans.count; index++) {
        gpulap_span *span = &frame->spans.items[index];
        span->cpu_ns = GPULAP_NO_TIME;
        if (span->reason != GPULAP_REASON_CPU_ONLY)
            lap_leave_untimed(span, GPULAP_REASON_FROZEN);
    }
    frame->view.cpu_ns = GPULAP_NO_TIME;
    if (frame->view.reason != GPULAP_REASON_NOT_SAMPLED)
        lap_leave_frame_untimed(&frame->view, GPULAP_REASON_FROZEN);
}

lap_activities lap_activities_of(const lap_frame *frame) {
    lap_activities all = {.ns[GPULAP_ACTIVITY_WAIT] = frame->view.cpu_ns - lap_awake_ns(frame)};
    const gpulap_span *spans = frame->spans.items;
    for (size_t index = 0; index < frame->spans.count; index++) {
        const gpulap_span *span = &spans[index];
        if (span->activity == GPULAP_ACTIVITY_OTHER || lap_is_remark(span->activity))
            continue;
        all.pipelines += span->activity == GPULAP_ACTIVITY_PIPELINE;
        /* Several threads can build at once, but no more than the frame's length is lost to them.
         */
        int64_t *total = &all.ns[span->activity == GPULAP_ACTIVITY_SHADER ? GPULAP_ACTIVITY_PIPELINE
                                                                          : span->activity];
        if (span->parent < 0 || spans[span->parent].activity == GPULAP_ACTIVITY_OTHER)
            *total += LAP_MAX(0, LAP_MIN(span->cpu_ns, frame->view.cpu_ns - *total));
    }
    for (size_t index = 0; index < frame->counters.count; index++) {
        if (is_upload(&frame->counters.items[index]))
            all.uploaded_bytes = frame->counters.items[index].value;
        if (is_mapping(&frame->counters.items[index]))
            all.mapped_bytes = frame->counters.items[index].value;
    }
    return all;
}

bool lap_is_tail(const lap_frame *frame) {
    if (frame->view.reason == GPULAP_REASON_NO_FRAMES)
        return true;
    bool tail = frame->ended_by == LAP_BY_EXIT;
    for (size_t index = 0; tail && index < frame->spans.count; index++)
        tail = frame->spans.items[index].kind != GPULAP_KIND_COMPUTE &&
               frame->spans.items[index].kind != GPULAP_KIND_RENDER;
    return tail;
}

double lap_max_fps(gpulap_time frame_time) {
    return frame_time.ns > 0 ? (double)GPULAP_SECOND / (double)frame_time.high_ns : NAN;
}

void lap_frame_free(lap_frame *frame, const gpulap_allocator *allocator) {
    lap_free(allocator, frame->spans.items);
    lap_free(allocator, frame->counters.items);
    lap_free(allocator, frame->workloads.items);
    lap_free(allocator, frame->accounts.items);
    lap_empty_runs(&frame->runs);
    lap_free(allocator, frame->runs.items);
}
