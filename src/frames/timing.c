#include "frames/timing.h"

#include <string.h>

enum {
    /* Frames without one good stamp, resolved late, before stamps are given up for fences. */
    BARREN_FRAMES = 8,
    /* Well under the number of frames that may wait for delivery. */
    MOST_HELD_FRAMES = 512,
    /* A program that submits nothing for this long may be waiting for its results. */
    QUIET_NS = 250 * GPULAP_MILLISECOND,
    /* Clocks drift apart by about a microsecond in this time. */
    CALIBRATION_NS = 50 * GPULAP_MILLISECOND
};
static const int64_t longest_hold_ns = 5 * GPULAP_SECOND;

/* How far apart the bounds of a period may be, for it to be used. */
static const double patient_ratio = 1.02, hurried_ratio = 1.1;

/* Counts toward giving stamps up for fences, unless some stamp has been good. */
static void note_barren_frame(lap_timing *timing, lap_pending pending, gpulap_reason fault) {
    uint64_t frame = pending.frame->frame.view.number + 1;
    if (timing->clock.started || frame <= timing->last_barren_frame)
        return;
    timing->last_barren_frame = frame;
    if (++timing->barren_frames >= BARREN_FRAMES)
        timing->give_up_stamps = fault;
}

void lap_frames_accept(lap_frames *frames, lap_pending pending) {
    pending.frame->unanswered--;
    frames->timing.unanswered--;
}

void lap_frames_fail(lap_frames *frames, lap_pending pending, gpulap_reason reason) {
    lap_give_up(lap_pending_spans(pending), pending.span_count, reason);
    if (reason == GPULAP_REASON_READBACK_FAILED)
        note_barren_frame(&frames->timing, pending, reason);
    lap_frames_accept(frames, pending);
}

static lap_interval when_it_ran(const lap_frames *frames, const lap_held_ticks *ticks) {
    return (lap_interval){ticks->pending.submitted.begin - frames->epoch_ns,
                          ticks->seen_done_ns - frames->epoch_ns};
}

/* If stamps are no good even when they are waited for, fences are. */
static void review_stamps(lap_timing *timing, lap_pending pending) {
    gpulap_reason fault = GPULAP_MEASURED;
    for (size_t index = 0; index < pending.span_count; index++) {
        gpulap_reason reason = lap_pending_spans(pending)[index].reason;
        if (reason == GPULAP_REASON_ZERO_STAMPS || reason == GPULAP_REASON_STALE ||
            reason == GPULAP_REASON_MISSING_STAMP || reason == GPULAP_REASON_IMPLAUSIBLE ||
            reason == GPULAP_REASON_BACKWARDS)
            fault = reason;
    }
    if (fault != GPULAP_MEASURED)
        note_barren_frame(timing, pending, fault);
}

void lap_frames_calibrate(lap_frames *frames, uint64_t tick, int64_t cpu_ns, int64_t deviation_ns) {
    frames->timing.calibrated_ns = cpu_ns;
    lap_add_calibration(&frames->timing.calibrations,
                        (lap_calibration){tick, cpu_ns - frames->epoch_ns, deviation_ns});
}

bool lap_frames_calibration_is_due(const lap_frames *frames) {
    /* Early on, the bound on drift is still loose, so work needs a reading nearer to it. */
    int64_t now = frames->device.now();
    int64_t interval_ns = LAP_MIN(CALIBRATION_NS, (now - frames->epoch_ns) / 32);
    return frames->timing.calibrations.count == 0 ||
           now - frames->timing.calibrated_ns >= LAP_MAX(interval_ns, GPULAP_MILLISECOND);
}

/* A calibration counts only as far as it agrees with what the submits showed. */
static gpulap_clock_offset narrow(gpulap_clock_offset offset, lap_interval calibrated) {
    int64_t half = (int64_t)(((uint64_t)calibrated.end - (uint64_t)calibrated.begin + 1) / 2);
    bool agrees = calibrated.begin <= offset.offset_ns + offset.uncertainty_ns &&
                  calibrated.end >= offset.offset_ns - offset.uncertainty_ns;
    return agrees && calibrated.begin != INT64_MIN && half < offset.uncertainty_ns
               ? (gpulap_clock_offset){calibrated.end - half, half}
               : offset;
}

static void correlate(lap_timing *timing, lap_pending pending, lap_interval cpu) {
    lap_interval gpu = {INT64_MAX, INT64_MIN}, *whole = &pending.frame->stamped;
    const gpulap_span *spans = lap_pending_spans(pending);
    for (const gpulap_span *span = spans; span < spans + pending.span_count; span++)
        if (lap_is_placed(span))
            gpu = (lap_interval){LAP_MIN(gpu.begin, span->gpu_begin_ns),
                                 LAP_MAX(gpu.end, span->gpu_begin_ns + span->gpu.high_ns)};
    gpulap_clock_offset offset =
        gpu.begin <= gpu.end ? lap_correlate(&timing->correlation, cpu, gpu) : LAP_NO_OFFSET;
    if (offset.uncertainty_ns == GPULAP_NO_TIME)
        return;
    *whole = (lap_interval){LAP_MIN(whole->begin, gpu.begin), LAP_MAX(whole->end, gpu.end)};
    if (!LAP_IN_BROWSER && timing->calibrations.count > 0)
        offset =
            narrow(offset, lap_calibrated_offset(&timing->calibrations, &timing->clock, *whole));
    pending.frame->frame.view.clock = offset;
}

static void time_spans(lap_frames *frames, const lap_held_ticks *ticks) {
    lap_timing *timing = &frames->timing;
    lap_pending pending = ticks->pending;
    lap_interval ran = when_it_ran(frames, ticks);
    bool jumped =
        lap_gpu_clock_time(&timing->clock, lap_pending_spans(pending), pending.span_count, ran);
    frames->info.begins_together = timing->clock.begins.found;
    timing->correlation.stored &= !jumped;
    correlate(timing, pending, ran);
    if (jumped && pending.frame->has_stamps)
        pending.frame->frame.view.reason = GPULAP_REASON_IMPLAUSIBLE;
    pending.frame->has_stamps = true;
    if (!ticks->too_soon)
        review_stamps(timing, pending);
}

/* Replaces a period that is disproved, if the true one is known well enough. */
static lap_period_verdict settle_period(lap_frames *frames, bool hurry) {
    lap_gpu_clock *clock = &frames->timing.clock;
    lap_period_verdict verdict = lap_period_judge(&clock->period, clock->tick_ns);
    double tick_ns = verdict == LAP_PERIOD_DISPROVED
                         ? lap_period_estimate(&clock->period, clock->tick_ns,
                                               hurry ? hurried_ratio : patient_ratio)
                         : 0;
    if (tick_ns == 0)
        return verdict;
    lap_gpu_clock_correct(clock, tick_ns);
    frames->timing.correlation.stored = false;
    frames->info.stated_tick_ns = frames->device.tick_ns;
    frames->info.tick_ns = tick_ns;
    return LAP_PERIOD_CONFIRMED;
}

static bool is_worth_holding(lap_frames *frames, const lap_held_ticks *ticks) {
    const lap_frames_device *device = &frames->device;
    if (frames->exiting)
        return false;
    lap_period_verdict verdict = settle_period(frames, false);
    bool in_doubt = device->period_from_driver || device->tick_ns != 1;
    if (verdict == LAP_PERIOD_CONFIRMED || (verdict == LAP_PERIOD_UNTESTED && !in_doubt))
        return false;
    int64_t now = device->now();
    bool quiet = frames->timing.unanswered == 0 && now - frames->timing.latest_ns > QUIET_NS;
    return !(verdict == LAP_PERIOD_UNTESTED && quiet) &&
           now - ticks->seen_done_ns < longest_hold_ns && frames->ended_count < MOST_HELD_FRAMES;
}

static void time_or_withhold(lap_frames *frames, const lap_held_ticks *ticks) {
    if (settle_period(frames, true) == LAP_PERIOD_DISPROVED)
        lap_give_up(lap_pending_spans(ticks->pending), ticks->pending.span_count,
                    GPULAP_REASON_NO_TICK_PERIOD);
    else
        time_spans(frames, ticks);
}

void lap_frames_time_held(lap_frames *frames, bool hurry) {
    lap_held_ticks *held = frames->timing.held.items;
    size_t done = 0, count = frames->timing.held.count;
    for (; done < count && (hurry || !is_worth_holding(frames, &held[done])); done++) {
        time_or_withhold(frames, &held[done]);
        held[done].pending.frame->held--;
    }
    if (done > 0)
        memmove(held, held + done, (count - done) * sizeof *held);
    frames->timing.held.count -= done;
}

/* Returns false if they are to be timed now. */
static bool hold(lap_frames *frames, const lap_held_ticks *ticks) {
    lap_frames_time_held(frames, false);
    if (frames->timing.held.count == 0 && !is_worth_holding(frames, ticks))
        return false;
    lap_held_ticks *kept = LAP_PUSH(&frames->options.allocator, frames->timing.held);
    if (kept) {
        *kept = *ticks;
        ticks->pending.frame->held++;
    } else {
        lap_give_up(lap_pending_spans(ticks->pending), ticks->pending.span_count,
                    GPULAP_REASON_DROPPED);
    }
    return true;
}

int32_t lap_frames_resolve(lap_frames *frames, lap_pending pending, int64_t seen_done_ns,
                           bool too_soon) {
    lap_timing *timing = &frames->timing;
    lap_held_ticks ticks = {pending, seen_done_ns, too_soon};
    const gpulap_span *spans = lap_pending_spans(pending);
    lap_frames_accept(frames, pending);
    timing->latest_ns = LAP_MAX(timing->latest_ns, seen_done_ns);
    if (!lap_gpu_clock_watch(&timing->clock, spans, pending.span_count,
                             when_it_ran(frames, &ticks)))
        time_spans(frames, &ticks); /* Which only gives each span its reason. */
    else if (!hold(frames, &ticks))
        time_or_withhold(frames, &ticks);
    for (size_t index = 0; index < pending.span_count; index++)
        if (lap_is_placed(&spans[index]))
            return (int32_t)index;
    return -1;
}

bool lap_frames_release_held(lap_frames *frames) {
    size_t in_open_frame = frames->current ? frames->current->unanswered : 0;
    bool due = frames->timing.held.count > 0 && frames->timing.unanswered == in_open_frame;
    if (due)
        lap_frames_time_held(frames, true);
    return due;
}
