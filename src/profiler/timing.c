#include "profiler/timing.h"

#include "profiler/profiler.h"

enum {
    /* Frames without one good stamp, resolved late, before stamps are given up for fences. */
    BARREN_FRAMES = 8,
    /* Well under the number of frames that may wait for delivery. */
    MOST_HELD_FRAMES = 512,
    /* A program that submits nothing for this long may be waiting for its results. */
    QUIET_NS = 250 * GPULAP_MILLISECOND
};
static const int64_t longest_hold_ns = 5 * GPULAP_SECOND;

/* How far apart the bounds of a period may be, for it to be used. */
static const double patient_ratio = 1.02, hurried_ratio = 1.1;

gpulap_span *lap_spans_of(const lap_batch *batch) {
    return batch->frame->frame.spans.items + batch->first_span;
}

static bool is_read(const lap_batch *batch) {
    return batch->stage == LAP_AWAITING_PERIOD || batch->stage == LAP_AWAITING_TURN;
}

lap_batch *lap_first_unread(const gpulap_profiler *profiler) {
    lap_batch *batch = profiler->first_in_flight;
    while (batch && is_read(batch))
        batch = batch->next;
    return batch;
}

static lap_interval when_it_ran(const gpulap_profiler *profiler, const lap_batch *batch) {
    return (lap_interval){batch->submitted.begin - profiler->epoch_ns,
                          batch->seen_done_ns - profiler->epoch_ns};
}

void lap_note_barren_frame(gpulap_profiler *profiler, const lap_pending_frame *pending,
                           gpulap_reason fault) {
    uint64_t frame = pending->frame.view.number + 1;
    if (profiler->clock.started || frame <= profiler->last_barren_frame)
        return;
    profiler->last_barren_frame = frame;
    if (++profiler->barren_frames >= BARREN_FRAMES)
        profiler->give_up_stamps = fault;
}

/* If stamps are no good even when they are waited for, fences are. */
static void review_method(gpulap_profiler *profiler, const lap_batch *batch) {
    gpulap_reason fault = GPULAP_MEASURED;
    for (size_t index = 0; index < batch->spans.count; index++) {
        gpulap_reason reason = lap_spans_of(batch)[index].reason;
        if (reason == GPULAP_REASON_ZERO_STAMPS || reason == GPULAP_REASON_STALE ||
            reason == GPULAP_REASON_MISSING_STAMP || reason == GPULAP_REASON_IMPLAUSIBLE ||
            reason == GPULAP_REASON_BACKWARDS)
            fault = reason;
    }
    if (fault != GPULAP_MEASURED && !batch->too_soon)
        lap_note_barren_frame(profiler, batch->frame, fault);
}

static void correlate(gpulap_profiler *profiler, const lap_batch *batch, lap_interval cpu) {
    lap_interval gpu = {INT64_MAX, INT64_MIN};
    const gpulap_span *spans = lap_spans_of(batch);
    for (const gpulap_span *span = spans; span < spans + batch->spans.count; span++)
        if (lap_is_placed(span))
            gpu = (lap_interval){LAP_MIN(gpu.begin, span->gpu_begin_ns),
                                 LAP_MAX(gpu.end, span->gpu_begin_ns + span->gpu.high_ns)};
    gpulap_clock_offset offset =
        gpu.begin <= gpu.end ? lap_correlate(&profiler->correlation, cpu, gpu) : LAP_NO_OFFSET;
    if (offset.uncertainty_ns != GPULAP_NO_TIME)
        batch->frame->frame.view.clock = offset;
}

static void time_batch(gpulap_profiler *profiler, const lap_batch *batch) {
    lap_interval ran = when_it_ran(profiler, batch);
    bool jumped =
        lap_gpu_clock_time(&profiler->clock, lap_spans_of(batch), batch->spans.count, ran);
    profiler->info.begins_together = profiler->clock.begins.found;
    lap_note_landmark(profiler, batch, lap_spans_of(batch));
    profiler->correlation.stored &= !jumped;
    correlate(profiler, batch, ran);
    if (jumped && batch->frame->has_stamps)
        batch->frame->frame.view.reason = GPULAP_REASON_IMPLAUSIBLE;
    batch->frame->has_stamps = true;
    review_method(profiler, batch);
}

void lap_await_period(gpulap_profiler *profiler, lap_batch *batch) {
    batch->stage = LAP_AWAITING_PERIOD;
    if (!lap_gpu_clock_watch(&profiler->clock, lap_spans_of(batch), batch->spans.count,
                             when_it_ran(profiler, batch))) {
        time_batch(profiler, batch); /* Which only gives each span its reason. */
        batch->stage = LAP_AWAITING_TURN;
    }
}

/* Replaces a period that is disproved, if the true one is known well enough. */
static lap_period_verdict settle_period(gpulap_profiler *profiler, bool hurry) {
    lap_gpu_clock *clock = &profiler->clock;
    lap_period_verdict verdict = lap_period_judge(&clock->period, clock->tick_ns);
    double tick_ns = verdict == LAP_PERIOD_DISPROVED
                         ? lap_period_estimate(&clock->period, clock->tick_ns,
                                               hurry ? hurried_ratio : patient_ratio)
                         : 0;
    if (tick_ns == 0)
        return verdict;
    lap_gpu_clock_correct(clock, tick_ns);
    profiler->correlation.stored = false;
    profiler->info.stated_tick_ns = profiler->backend->tick_ns;
    profiler->info.tick_ns = tick_ns;
    return LAP_PERIOD_CONFIRMED;
}

static bool is_worth_holding(gpulap_profiler *profiler) {
    const lap_backend *backend = profiler->backend;
    lap_period_verdict verdict = settle_period(profiler, false);
    bool in_doubt = backend->period_from_driver || backend->tick_ns != 1;
    if (verdict == LAP_PERIOD_CONFIRMED || (verdict == LAP_PERIOD_UNTESTED && !in_doubt))
        return false;
    int64_t now = backend->now();
    bool quiet =
        !lap_first_unread(profiler) && now - LAP_MAX(profiler->last_in_flight->submitted.end,
                                                     profiler->last_in_flight->seen_done_ns) >
                                           QUIET_NS;
    return !(verdict == LAP_PERIOD_UNTESTED && quiet) &&
           now - profiler->first_in_flight->seen_done_ns < longest_hold_ns &&
           profiler->ended_count < MOST_HELD_FRAMES;
}

void lap_retire_batches(gpulap_profiler *profiler, bool hurry) {
    lap_batch *batch;
    while ((batch = profiler->first_in_flight) && is_read(batch)) {
        if (batch->stage == LAP_AWAITING_PERIOD) {
            if (!hurry && !profiler->exiting && is_worth_holding(profiler))
                return;
            if (settle_period(profiler, true) == LAP_PERIOD_DISPROVED)
                lap_give_up(lap_spans_of(batch), batch->spans.count, GPULAP_REASON_NO_TICK_PERIOD);
            else
                time_batch(profiler, batch);
        }
        profiler->first_in_flight = batch->next;
        batch->frame->waiting--;
        lap_batch_return(profiler, batch);
    }
}

bool lap_release_held(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    const lap_batch *first = profiler->first_in_flight, *unread = lap_first_unread(profiler);
    bool due = first != unread && (!unread || unread->frame == profiler->current);
    if (due)
        lap_retire_batches(profiler, true);
    lap_unlock(&profiler->mutex);
    return due;
}
