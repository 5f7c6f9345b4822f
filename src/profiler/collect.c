/* Turns the device's answers into times, in the order of submission. */
#include "profiler/profiler.h"

enum {
    /* Frames without one good stamp, resolved late, before stamps are given up for fences. */
    BARREN_FRAMES = 8,
    /* How long a map may trail a later one before it is taken for lost. */
    STRAGGLER_NS = GPULAP_SECOND
};

static gpulap_span *spans_of(const lap_batch *batch) {
    return batch->frame->frame.spans.items + batch->first_span;
}

static void fail(const lap_batch *batch, gpulap_reason reason) {
    lap_give_up(spans_of(batch), batch->stage == LAP_AWAITING_FENCE ? 1 : batch->spans.count,
                reason);
}

static void retire_first(gpulap_profiler *profiler) {
    lap_batch *batch = profiler->first_in_flight;
    profiler->first_in_flight = batch->next;
    batch->frame->waiting--;
    lap_batch_return(profiler, batch);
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

/* Some drivers resolve a stamp before they have written it. Waiting for the work cures that; if
 * the stamps are no good even then, fences are. */
static void review_method(gpulap_profiler *profiler, const lap_batch *batch) {
    gpulap_reason fault = GPULAP_MEASURED;
    bool unwritten = false;
    for (size_t index = 0; index < batch->spans.count; index++) {
        gpulap_reason reason = spans_of(batch)[index].reason;
        bool blank = reason == GPULAP_REASON_ZERO_STAMPS || reason == GPULAP_REASON_STALE ||
                     reason == GPULAP_REASON_MISSING_STAMP;
        unwritten |= blank;
        if (blank || reason == GPULAP_REASON_IMPLAUSIBLE || reason == GPULAP_REASON_BACKWARDS ||
            reason == GPULAP_REASON_READBACK_FAILED)
            fault = reason;
    }
    if (unwritten && !batch->late) {
        profiler->info.late_resolve = true;
        lap_log_once(profiler, LAP_LOG_LATE);
    } else if (fault != GPULAP_MEASURED) {
        lap_note_barren_frame(profiler, batch->frame, fault);
    }
}

static void correlate(gpulap_profiler *profiler, const lap_batch *batch, lap_interval cpu) {
    lap_interval gpu = {INT64_MAX, INT64_MIN};
    for (const gpulap_span *span = spans_of(batch); span < spans_of(batch) + batch->spans.count;
         span++)
        if (lap_is_placed(span))
            gpu = (lap_interval){LAP_MIN(gpu.begin, span->gpu_begin_ns),
                                 LAP_MAX(gpu.end, span->gpu_begin_ns + span->gpu.high_ns)};
    gpulap_clock_offset offset =
        gpu.begin <= gpu.end ? lap_correlate(&profiler->correlation, cpu, gpu) : LAP_NO_OFFSET;
    if (offset.uncertainty_ns != GPULAP_NO_TIME)
        batch->frame->frame.view.clock = offset;
}

static void read_stamps(gpulap_profiler *profiler, lap_batch *batch) {
    lap_backend *backend = profiler->backend;
    lap_readback *readback = batch->readback;
    lap_answer answer = readback->signal->answer;
    const void *ticks = answer == LAP_SUCCEEDED
                            ? backend->call->mapped(backend, readback->map_buffer,
                                                    lap_batch_extent(batch) * sizeof(uint64_t))
                            : NULL;
    if (ticks) {
        lap_take_ticks(profiler, batch, spans_of(batch), ticks);
        backend->call->unmap(backend, readback->map_buffer);
        lap_interval ran = {batch->submitted.begin - profiler->epoch_ns,
                            readback->signal->answered_ns - profiler->epoch_ns};
        bool jumped =
            lap_gpu_clock_time(&profiler->clock, spans_of(batch), batch->spans.count, ran);
        lap_note_landmark(profiler, batch, spans_of(batch));
        profiler->correlation.stored &= !jumped;
        correlate(profiler, batch, ran);
        if (jumped && batch->frame->has_stamps)
            batch->frame->frame.view.reason = GPULAP_REASON_IMPLAUSIBLE;
        batch->frame->has_stamps = true;
    } else {
        fail(batch, GPULAP_REASON_READBACK_FAILED);
        lap_leave_unread(profiler, batch);
        if (answer == LAP_WAITING)
            batch->readback = NULL; /* Its signal may yet be answered, so it serves no other. */
    }
    review_method(profiler, batch);
}

static bool is_mapped(const lap_batch *batch) {
    return batch->stage == LAP_AWAITING_STAMPS && batch->readback->signal->answer != LAP_WAITING;
}

static bool is_straggler(const gpulap_profiler *profiler, const lap_batch *batch) {
    int64_t long_ago = profiler->backend->now() - STRAGGLER_NS;
    if (batch->submitted.end > long_ago)
        return false;
    for (const lap_batch *later = batch->next; later; later = later->next)
        if (is_mapped(later) && later->readback->signal->answer == LAP_SUCCEEDED)
            return later->readback->signal->answered_ns < long_ago;
    return false;
}

/* The oldest batch whose work is done but whose stamps have not been asked for. */
static lap_batch *next_to_resolve(gpulap_profiler *profiler) {
    lap_batch *batch = profiler->info.late_resolve ? profiler->first_in_flight : NULL;
    while (batch && batch->stage != LAP_AWAITING_WORK)
        batch = batch->next;
    return batch && lap_completion_peek(profiler->completion, batch->ticket, NULL) ==
                        GPULAP_WORK_DONE
               ? batch
               : NULL;
}

/* Called with the lock, which it gives up for the submit. */
static void resolve_late(gpulap_profiler *profiler, lap_batch *batch) {
    lap_backend *backend = profiler->backend;
    void *encoder = backend->call->create(backend, LAP_ENCODER, 0);
    if (encoder) {
        lap_unlock(&profiler->mutex);
        lap_batch_resolve(backend, batch, encoder);
        lap_submit_own(backend, encoder);
        lap_lock(&profiler->mutex);
        lap_batch_map(backend, batch);
    } else {
        lap_signal_arm(batch->readback->signal);
        lap_signal_answer(batch->readback->signal, false, 0);
    }
    lap_batch_return_pages(profiler, batch);
    batch->stage = LAP_AWAITING_STAMPS;
}

static bool read_fence(gpulap_profiler *profiler, const lap_batch *batch) {
    lap_interval finish;
    gpulap_work work = lap_completion_peek(profiler->completion, batch->ticket, &finish);
    if (work == GPULAP_WORK_DONE)
        lap_fence_time(profiler, batch, finish, spans_of(batch));
    else if (work != GPULAP_WORK_PENDING)
        fail(batch, GPULAP_REASON_DEVICE_LOST);
    return work != GPULAP_WORK_PENDING;
}

/* Does one thing, and returns whether there may be another. Called with the lock. */
static bool step(gpulap_profiler *profiler, bool *alive) {
    lap_batch *first = profiler->first_in_flight;
    if (!first)
        return false;
    if (first->stage == LAP_AWAITING_FENCE) {
        if (!read_fence(profiler, first))
            return false;
        retire_first(profiler);
        return true;
    }
    if (lap_completion_device_lost(profiler->completion)) {
        fail(first, GPULAP_REASON_DEVICE_LOST);
        first->readback = NULL;
        retire_first(profiler);
        return true;
    }
    bool readable =
        is_mapped(first) || (first->stage == LAP_AWAITING_STAMPS && is_straggler(profiler, first));
    lap_batch *unresolved = readable ? NULL : next_to_resolve(profiler);
    if (!readable && !unresolved)
        return false;
    if (!*alive) {
        /* Reading a buffer of a destroyed device, or submitting to one, can abort the program. */
        lap_unlock(&profiler->mutex);
        *alive = lap_completion_device_alive(profiler->completion);
        lap_lock(&profiler->mutex);
    } else if (readable) {
        read_stamps(profiler, first);
        retire_first(profiler);
    } else {
        resolve_late(profiler, unresolved);
        *alive = false; /* Its submit ran callbacks, which may have destroyed the device. */
    }
    return true;
}

void lap_collect(gpulap_profiler *profiler, bool alive) {
    if (!lap_take_role(&profiler->collecting_thread))
        return;
    lap_lock(&profiler->mutex);
    while (step(profiler, &alive)) {
    }
    lap_unlock(&profiler->mutex);
    profiler->collecting_thread = 0;
}

void lap_collect_nothing_more(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    while (profiler->first_in_flight) {
        fail(profiler->first_in_flight, GPULAP_REASON_UNFINISHED);
        profiler->first_in_flight->readback = NULL;
        retire_first(profiler);
    }
    lap_unlock(&profiler->mutex);
}
