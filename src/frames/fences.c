#include "frames/fences.h"

#include "frames/timing.h"

static gpulap_time time_between(lap_interval start, lap_interval finish) {
    int64_t high = LAP_MAX(0, finish.end - start.begin);
    return lap_between(LAP_MIN(LAP_MAX(0, finish.begin - start.end), high), high);
}

void lap_frames_note_fence_floor(lap_frames *frames, lap_interval submitted, lap_interval finish) {
    gpulap_time *floor = &frames->info.fence_floor;
    gpulap_time probe = time_between(submitted, finish);
    if (finish.end && (floor->ns == GPULAP_NO_TIME || probe.high_ns < floor->high_ns))
        *floor = probe;
}

void lap_frames_resolve_fence(lap_frames *frames, lap_pending pending, lap_fence_result result,
                              lap_interval *previous) {
    lap_interval finish = result.finish, submitted = pending.submitted;
    if (!finish.end) {
        previous->end = frames->device.now();
        lap_frames_fail(frames, pending, GPULAP_REASON_DROPPED);
        return;
    }
    lap_interval start = {LAP_MAX(submitted.begin, previous->begin),
                          LAP_MAX(submitted.end, previous->end)};
    if (result.start_unknown)
        start = (lap_interval){submitted.begin, finish.end};
    *previous =
        (lap_interval){LAP_MAX(previous->begin, finish.begin), LAP_MAX(previous->end, finish.end)};

    /* Real work that came back sooner than the floor shows that the probes were held up. */
    gpulap_time *floor = &frames->info.fence_floor;
    int64_t round_trip = finish.end - submitted.begin;
    if (round_trip < floor->high_ns)
        *floor = lap_between(round_trip < floor->low_ns ? 0 : floor->low_ns, round_trip);

    gpulap_span *span = lap_pending_spans(pending);
    span->gpu_begin_ns = start.begin - frames->epoch_ns;
    span->gpu = time_between(start, finish);
    span->reason = GPULAP_MEASURED;
    if (span->gpu.ns == 0 || span->gpu.high_ns < 2 * floor->low_ns) {
        span->gpu = (gpulap_time){GPULAP_NO_TIME, 0, span->gpu.high_ns};
        span->reason = GPULAP_REASON_BELOW_FENCE_FLOOR;
    }
    lap_frames_accept(frames, pending);
}
