#include "vulkan/overlap.h"

#include "vulkan/stretch.h"
#include "vulkan/tally.h"

enum {
    /* A stamp at the bottom may trail its work by this much, where one at the top has no lag. */
    STAMP_LAG_NS = 1000
};

/* The rows that overlap, so far. The first times them all. */
typedef struct merger {
    lap_vk_device *device;
    const lap_vk_flight *flight;
    gpulap_span *frame_spans; /* Parents count from here. */
    int32_t leader;           /* Or -1. */
    lap_vk_stretch stretch;
} merger;

static bool began_before(const lap_vk_device *device, const gpulap_span *row, uint64_t tick) {
    return row->begin_tick < tick &&
           (double)(tick - row->begin_tick) * device->frames.info.tick_ns > STAMP_LAG_NS;
}

static bool overlaps(const merger *rows, const gpulap_span *row, lap_vk_place place) {
    /* On lavapipe, each stamp has a barrier after it. */
    if (rows->leader < 0 || !place.unordered || rows->device->features.lavapipe)
        return false;
    return !place.at_top ||
           began_before(rows->device, row, rows->frame_spans[rows->leader].end_tick);
}

/* The innermost span around both. Groups around only one of them no longer hold all their work. */
static int32_t leave_groups(gpulap_span *spans, int32_t first, int32_t second) {
    while (first != second) {
        int32_t *inner = first > second ? &first : &second;
        spans[*inner].reason = GPULAP_REASON_CONCURRENT;
        *inner = spans[*inner].parent;
    }
    return first;
}

/* Only copies lack a workload because they have none. */
static void merge_workloads(const merger *rows, gpulap_span *leader, const gpulap_span *row) {
    lap_frames *frames = &rows->device->frames;
    lap_frame *frame = &rows->flight->pending.frame->frame;
    const lap_workload *more = lap_workload_of(frame, row);
    if (more && leader->workload) {
        lap_vk_join_workloads(lap_workload_of(frame, leader), more, &frames->catalog);
    } else if (more && leader->kind == GPULAP_KIND_COPY) {
        lap_workload copy = *more;
        lap_give_workload(leader, &frame->workloads, &copy, &frames->options.allocator);
    } else if (row->kind != GPULAP_KIND_COPY) {
        leader->workload = 0;
    }
}

static void merge(merger *rows, int32_t index) {
    gpulap_span *spans = rows->frame_spans, *leader = &spans[rows->leader], *row = &spans[index];
    lap_vk_add_member(&rows->stretch, row->name);
    leader->name = lap_vk_name_stretch(&rows->stretch, &rows->device->frames.names);
    merge_workloads(rows, leader, row);
    leader->kind = leader->kind == row->kind ? row->kind : GPULAP_KIND_COMPUTE;
    leader->end_tick = LAP_MAX(leader->end_tick, row->end_tick);
    leader->parent = leave_groups(spans, leader->parent, row->parent);
    row->parent = rows->leader;
    row->kind = GPULAP_KIND_DISPATCHES;
    lap_leave_untimed(row, GPULAP_REASON_CONCURRENT);
    /* The dispatches within the two have no times of their own either. */
    const lap_pending *pending = &rows->flight->pending;
    const gpulap_span *end = spans + pending->first_span + pending->span_count;
    for (gpulap_span *member = leader + 1; member < end && member->parent == rows->leader; member++)
        lap_leave_untimed(member, GPULAP_REASON_CONCURRENT);
    for (gpulap_span *member = row + 1; member < end && member->parent == index; member++)
        lap_leave_untimed(member, GPULAP_REASON_CONCURRENT);
}

/* A stamp at the top can be taken while a barrier still holds the work back. */
static void begin_no_sooner(gpulap_span *span, uint64_t tick) {
    if (span->begin_tick < tick && tick <= span->end_tick)
        span->begin_tick = tick;
}

/* A row's first dispatch shares its first stamp. */
static void begin_within(gpulap_span *dispatch, const gpulap_span *row) {
    if (row->reason == GPULAP_REASON_MISSING_STAMP && dispatch->begin_tick == row->begin_tick)
        lap_leave_untimed(dispatch, row->reason);
    else
        begin_no_sooner(dispatch, row->begin_tick);
}

/* An earlier batch's row is already timed. One that overlapped it has only the time that is left of
 * the two, and is named for both. */
static void lead(merger *rows, const lap_vk_queue *queue, gpulap_span *row, lap_vk_place place) {
    rows->stretch = (lap_vk_stretch){{row->name}, 1, false};
    if (rows->leader < 0 && place.unordered && place.at_top && queue->reached_row &&
        began_before(rows->device, row, queue->reached_tick)) {
        lap_vk_add_member(&rows->stretch, queue->reached_row);
        row->name = lap_vk_name_stretch(&rows->stretch, &rows->device->frames.names);
    }
    rows->leader = (int32_t)(row - rows->frame_spans);
}

void lap_vk_settle_overlap(lap_vk_queue *queue, const lap_vk_flight *flight, gpulap_span *spans,
                           uint64_t reached_tick) {
    size_t first = flight->pending.first_span;
    const char *last_row = NULL;
    merger rows = {queue->device, flight, spans - first, -1, {.count = 0}};
    for (size_t index = 0; index < flight->pending.span_count; index++) {
        gpulap_span *span = &spans[index];
        lap_vk_place place = flight->places.items[index];
        last_row = place.is_row ? span->name : last_row;
        if (span->source == GPULAP_SOURCE_NONE) {
            rows.leader = place.is_row ? -1 : rows.leader;
            reached_tick = place.is_row ? LAP_VK_UNKNOWN_TICK : reached_tick;
        } else if (!place.is_row) {
            if (span->kind == GPULAP_KIND_DISPATCHES)
                begin_within(span, &rows.frame_spans[span->parent]);
        } else if (place.at_top && reached_tick == LAP_VK_UNKNOWN_TICK) {
            reached_tick = span->end_tick;
            lap_leave_untimed(span, GPULAP_REASON_MISSING_STAMP);
        } else if (overlaps(&rows, span, place)) {
            reached_tick = span->end_tick;
            merge(&rows, (int32_t)(first + index));
        } else {
            lead(&rows, queue, span, place);
            if (place.at_top)
                begin_no_sooner(span, reached_tick);
            reached_tick = span->end_tick;
        }
    }
    queue->reached_row = last_row;
}
