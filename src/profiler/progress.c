#include "profiler/progress.h"

#include "frames/boundaries.h"
#include "frames/delivery.h"
#include "frames/timing.h"
#include "profiler/collect.h"
#include "profiler/profiler.h"

static uint64_t advance(gpulap_profiler *profiler, bool poll) {
    if (poll)
        lap_fence_polled(profiler, lap_completion_poll(profiler->completion));
    lap_collect(profiler, false);
    return lap_frames_deliver(&profiler->frames);
}

bool lap_is_fencing(const gpulap_profiler *profiler) {
    return profiler->frames.fenced && profiler->frames.timed;
}

void gpulap_end_frame(gpulap_profiler *profiler) {
    if (!LAP_OWN(profiler))
        return;
    bool polled =
        lap_frames_end(&profiler->frames, LAP_BY_CALL) && profiler->backend->submit_checks_device;
    lap_abandon_entries(profiler, false);
    advance(profiler, !polled || lap_is_fencing(profiler) ||
                          lap_completion_needs_polls(profiler->completion));
}

void gpulap_poll(gpulap_profiler *profiler) {
    if (LAP_OWN(profiler))
        advance(profiler, true);
}

gpulap_status gpulap_flush(gpulap_profiler *profiler, int64_t timeout_ns) {
    return profiler ? lap_flush_until(profiler, profiler->frames.frame_number, timeout_ns)
                    : GPULAP_OK;
}

static bool release_held(lap_frames *frames) {
    lap_lock(&frames->mutex);
    bool released = lap_frames_release_held(frames);
    lap_unlock(&frames->mutex);
    return released;
}

gpulap_status lap_flush_until(gpulap_profiler *profiler, uint64_t end, int64_t timeout_ns) {
    if (!LAP_OWN(profiler))
        return GPULAP_OK;
    if (lap_reentered(profiler))
        return GPULAP_ERROR_REENTERED;
    int64_t began = profiler->backend->now();
    while (advance(profiler, true) < end)
        if (!release_held(&profiler->frames) &&
            !lap_pause(profiler->backend, began, timeout_ns, profiler->frames.fenced))
            return lap_can_block(profiler->backend) ? GPULAP_ERROR_TIMEOUT
                                                    : GPULAP_ERROR_WOULD_BLOCK;
    return lap_completion_device_alive(profiler->completion) ? GPULAP_OK : GPULAP_ERROR_DEVICE_LOST;
}

void lap_catch_up(gpulap_profiler *profiler) {
    lap_abandon_entries(profiler, false);
    /* A fence learns only from polls of its own. */
    if (profiler->frames.fenced && lap_completion_needs_polls(profiler->completion))
        gpulap_poll(profiler);
    lap_completion_catch_up(profiler->completion);
    lap_collect(profiler, true);
    lap_frames_deliver(&profiler->frames);
    lap_frames_settle(&profiler->frames);
}

void lap_watch_queue(gpulap_profiler *profiler) {
    if (lap_is_fencing(profiler) && !lap_reentered(profiler))
        lap_fence_wait(profiler, gpulap_take_ticket(profiler->completion));
}

void lap_settle_for_exit(gpulap_profiler *profiler, int64_t timeout_ns) {
    lap_frames_end(&profiler->frames, LAP_BY_EXIT);
    if (gpulap_flush(profiler, timeout_ns) == GPULAP_ERROR_TIMEOUT &&
        lap_take_role(&profiler->collecting_thread)) {
        lap_collect_nothing_more(profiler);
        profiler->collecting_thread = 0;
        lap_frames_deliver(&profiler->frames);
    }
    profiler->frames.exiting = true;
    lap_frames_settle(&profiler->frames);
}
