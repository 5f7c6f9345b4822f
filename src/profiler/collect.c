#include "profiler/collect.h"

#include "frames/timing.h"
#include "profiler/profiler.h"

enum {
    /* How long a map may trail a later one before it is taken for lost. */
    STRAGGLER_NS = GPULAP_SECOND,
    /* One to resolve and one to copy. Their callbacks can submit more work, without end. */
    SUBMITS_PER_COLLECTION = 2
};

static void retire_first(gpulap_profiler *profiler) {
    lap_batch *first = profiler->first_in_flight;
    profiler->first_in_flight = first->next;
    lap_batch_return(profiler, first);
}

/* Its readback may yet be written or mapped, and so serves no other. */
static void fail_first(gpulap_profiler *profiler, gpulap_reason reason) {
    lap_frames_fail(&profiler->frames, profiler->first_in_flight->pending, reason);
    profiler->first_in_flight->readback = NULL;
    retire_first(profiler);
}

static void take_stamps(gpulap_profiler *profiler, const lap_batch *batch, const void *ticks) {
    lap_frames *frames = &profiler->frames;
    bool written = lap_take_ticks(profiler, batch, lap_pending_spans(batch->pending), ticks);
    /* Some drivers resolve a stamp before they have written it, or copy it before they have
     * resolved it. Waiting for each step cures that. */
    bool too_soon = !written && !batch->late;
    if (too_soon) {
        frames->info.late_resolve = true;
        lap_log_once(frames, LAP_LOG_LATE);
    }
    int32_t believed =
        lap_frames_resolve(frames, batch->pending, batch->readback->signal->answered_ns, too_soon);
    if (believed >= 0)
        lap_note_landmark(profiler, batch, believed);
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
        take_stamps(profiler, batch, ticks);
        backend->call->unmap(backend, readback->map_buffer);
    } else {
        lap_frames_fail(&profiler->frames, batch->pending, GPULAP_REASON_READBACK_FAILED);
        lap_leave_unread(profiler, batch);
    }
    /* A signal that may yet be answered serves no other. */
    if (answer == LAP_WAITING)
        batch->readback = NULL;
}

static bool is_mapped(const lap_batch *batch) {
    return batch->stage == LAP_AWAITING_STAMPS && batch->readback->signal->answer != LAP_WAITING;
}

static bool is_straggler(const gpulap_profiler *profiler, const lap_batch *batch) {
    int64_t long_ago = profiler->backend->now() - STRAGGLER_NS;
    if (batch->pending.submitted.end > long_ago)
        return false;
    for (const lap_batch *later = batch->next; later; later = later->next)
        if (is_mapped(later) && later->readback->signal->answer == LAP_SUCCEEDED)
            return later->readback->signal->answered_ns < long_ago;
    return false;
}

/* Whether the submit that it waits for at this stage is done. */
static bool is_ready(gpulap_profiler *profiler, const lap_batch *batch, lap_stage stage) {
    return batch && batch->stage == stage &&
           lap_completion_peek(profiler->completion, batch->ticket, NULL) == GPULAP_WORK_DONE;
}

/* The oldest batch that can be copied, or else the oldest that can be resolved. */
static lap_batch *next_to_fetch(gpulap_profiler *profiler) {
    const lap_stage stages[] = {LAP_AWAITING_RESOLVE, LAP_AWAITING_WORK};
    for (size_t index = 0; profiler->frames.info.late_resolve && index < LAP_COUNT(stages);
         index++) {
        lap_batch *batch = profiler->first_in_flight;
        while (batch && batch->stage != stages[index])
            batch = batch->next;
        if (is_ready(profiler, batch, stages[index]))
            return batch;
    }
    return NULL;
}

/* Resolves or copies, in one submit, for this batch and for those after it that are as ready.
 * Called with the lock, which it gives up for the submit. */
static void fetch_late(gpulap_profiler *profiler, lap_batch *first) {
    lap_backend *backend = profiler->backend;
    bool resolving = first->stage == LAP_AWAITING_WORK;
    void *encoder = backend->call->create(backend, LAP_ENCODER, 0);
    if (!encoder) {
        lap_signal_arm(first->readback->signal);
        lap_signal_answer(first->readback->signal, false, 0);
        lap_batch_return_pages(profiler, first);
        first->stage = LAP_AWAITING_STAMPS;
        return;
    }
    size_t count = 0;
    lap_batch *batch = first;
    do {
        (resolving ? lap_batch_resolve_slots : lap_batch_copy)(backend, batch, encoder);
        count++;
        batch = batch->next;
    } while (is_ready(profiler, batch, first->stage));
    lap_unlock(&profiler->frames.mutex);
    lap_submit_own(backend, encoder);
    gpulap_ticket ticket = resolving ? gpulap_take_ticket(profiler->completion) : 0;
    lap_lock(&profiler->frames.mutex);
    for (batch = first; count-- > 0; batch = batch->next) {
        lap_batch_return_pages(profiler, batch);
        batch->ticket = ticket;
        batch->stage = resolving ? LAP_AWAITING_RESOLVE : LAP_AWAITING_STAMPS;
        if (!resolving)
            lap_batch_map(backend, batch);
    }
}

static bool read_fence(gpulap_profiler *profiler, lap_batch *batch) {
    lap_interval finish;
    gpulap_work work = lap_completion_peek(profiler->completion, batch->ticket, &finish);
    if (work == GPULAP_WORK_DONE)
        lap_fence_time(profiler, batch, finish);
    else if (work != GPULAP_WORK_PENDING)
        lap_frames_fail(&profiler->frames, batch->pending, GPULAP_REASON_DEVICE_LOST);
    return work != GPULAP_WORK_PENDING;
}

/* Does one thing, and returns whether there may be another. Called with the lock. */
static bool step(gpulap_profiler *profiler, bool *alive, int *submits_left) {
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
        fail_first(profiler, GPULAP_REASON_DEVICE_LOST);
        return true;
    }
    bool readable =
        is_mapped(first) || (first->stage == LAP_AWAITING_STAMPS && is_straggler(profiler, first));
    lap_batch *unfetched = readable || *submits_left == 0 ? NULL : next_to_fetch(profiler);
    if (!readable && !unfetched)
        return false;
    if (!*alive) {
        /* Reading a buffer of a destroyed device, or submitting to one, can abort the program. */
        lap_unlock(&profiler->frames.mutex);
        *alive = lap_completion_device_alive(profiler->completion);
        lap_lock(&profiler->frames.mutex);
    } else if (readable) {
        read_stamps(profiler, first);
        retire_first(profiler);
    } else {
        fetch_late(profiler, unfetched);
        --*submits_left;
        *alive = false; /* Its submit ran callbacks, which may have destroyed the device. */
    }
    return true;
}

void lap_collect(gpulap_profiler *profiler, bool alive) {
    if (!lap_take_role(&profiler->collecting_thread))
        return;
    alive &= !profiler->backend->destroyed_unnoticed;
    lap_lock(&profiler->frames.mutex);
    int submits_left = SUBMITS_PER_COLLECTION;
    while (step(profiler, &alive, &submits_left)) {
    }
    lap_frames_time_held(&profiler->frames, false);
    lap_unlock(&profiler->frames.mutex);
    profiler->collecting_thread = 0;
}

void lap_collect_nothing_more(gpulap_profiler *profiler) {
    lap_lock(&profiler->frames.mutex);
    while (profiler->first_in_flight)
        fail_first(profiler, GPULAP_REASON_UNFINISHED);
    lap_frames_time_held(&profiler->frames, true);
    lap_unlock(&profiler->frames.mutex);
}
