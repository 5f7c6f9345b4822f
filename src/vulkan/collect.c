#include "vulkan/collect.h"

#include "frames/fences.h"
#include "frames/timing.h"
#include "vulkan/overlap.h"

/* Returns false if it is missing. */
static bool take_tick(lap_vk_device *device, const lap_vk_flight *flight, uint32_t at,
                      uint64_t *tick) {
    if (at == LAP_VK_NO_SLOT || !flight->stamps.items[at].available)
        return false;
    *tick = lap_vk_widen_tick(device, flight->stamps.items[at].tick, flight->pending.submitted.end);
    return true;
}

static void resolve_stamps(lap_vk_queue *queue, const lap_vk_flight *flight) {
    lap_vk_device *device = queue->device;
    gpulap_span *spans = lap_pending_spans(flight->pending);
    uint64_t before = queue->reached_tick, reached = 0;
    if (!take_tick(device, flight, flight->start, &before) && flight->needs_start)
        before = LAP_VK_UNKNOWN_TICK;
    for (size_t index = 0; index < flight->pending.span_count; index++) {
        gpulap_span *span = &spans[index];
        lap_vk_place place = flight->places.items[index];
        if (span->source == GPULAP_SOURCE_NONE)
            continue;
        if (take_tick(device, flight, place.begin, &span->begin_tick) &&
            take_tick(device, flight, place.end, &span->end_tick))
            reached = LAP_MAX(reached, span->end_tick);
        else
            lap_leave_untimed(span, device->lost ? GPULAP_REASON_DEVICE_LOST : flight->fault);
    }
    lap_vk_settle_overlap(queue, flight, spans, before);
    queue->reached_tick = reached;
    lap_frames_resolve(&device->frames, flight->pending, flight->finish.end, false);
}

static void answer(lap_vk_queue *queue, lap_vk_flight *flight) {
    lap_frames *frames = &queue->device->frames;
    if (flight->parts.count > 0)
        lap_vk_calibrate(queue->device);
    lap_lock(&frames->mutex);
    if (flight->is_fence)
        lap_frames_resolve_fence(frames, flight->pending,
                                 (lap_fence_result){flight->finish, flight->start_unknown},
                                 &queue->previous_finish);
    else if (flight->parts.count > 0)
        resolve_stamps(queue, flight);
    else
        lap_frames_accept(frames, flight->pending);
    lap_unlock(&frames->mutex);
}

/* Returns whether it is answered. */
static bool try_to_answer(lap_vk_queue *queue, lap_vk_flight *flight, lap_vk_urgency urgency) {
    lap_vk_device *device = queue->device;
    if (!flight->pending.frame)
        return true;
    bool done = flight->finish.end != 0;
    bool peeks = urgency != LAP_VK_WHEN_SEEN_DONE && !flight->is_fence && !device->lost;
    if ((done || peeks) && lap_vk_read_stamps(device, flight, done)) {
        flight->finish.end = done ? flight->finish.end : lap_now();
        answer(queue, flight);
    } else if (device->lost || urgency == LAP_VK_AT_LAST) {
        lap_lock(&device->frames.mutex);
        lap_frames_fail(&device->frames, flight->pending,
                        device->lost ? GPULAP_REASON_DEVICE_LOST : GPULAP_REASON_UNFINISHED);
        lap_unlock(&device->frames.mutex);
    } else {
        return false;
    }
    flight->pending.frame = NULL;
    return true;
}

/* An answered flight stays until its work is seen done, since that may still use what it holds. */
static bool collect_queue(lap_vk_queue *queue, lap_vk_urgency urgency) {
    if (!lap_vk_poll_own_fences(queue))
        queue->device->lost = true;
    lap_vk_flight *flight = queue->first_flight;
    while (flight && try_to_answer(queue, flight, urgency)) {
        lap_vk_flight *next = flight->next;
        if (flight == queue->first_flight && flight->serial <= queue->done_serial) {
            queue->first_flight = next;
            queue->device->progress.spans -= flight->places.count;
            lap_vk_return_flight(queue->device, flight);
        }
        flight = next;
    }
    return !flight;
}

bool lap_vk_collect(lap_vk_device *device, lap_vk_urgency urgency) {
    bool all = true;
    for (uint32_t index = 0; index < device->queue_count; index++)
        all &= collect_queue(&device->queues[index], urgency);
    lap_lock(&device->frames.mutex);
    lap_frames_time_held(&device->frames, urgency == LAP_VK_AT_LAST);
    lap_unlock(&device->frames.mutex);
    return all;
}
