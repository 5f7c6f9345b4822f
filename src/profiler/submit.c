/* A submit hands its encoders' spans to the open frame, and asks for their results. */
#include "frames/timing.h"
#include "profiler/collect.h"
#include "profiler/profiler.h"

#include <string.h>

typedef struct submission {
    lap_batch *batches; /* In the order submitted. */
    bool holds_unseen;  /* Some command buffer may hold work that has no span. */
    lap_bracket_use use;
    lap_batch *bracket; /* NULL if there was no use for one, or none to be had. */
    lap_interval called;
    bool raced;
    gpulap_ticket ticket;
} submission;

static void take_batches(gpulap_profiler *profiler, submission *submit, size_t count,
                         const void *commands) {
    lap_batch **link = &submit->batches;
    for (size_t index = 0; commands && index < count; index++) {
        void *handle;
        memcpy(&handle, (const char *)commands + index * sizeof handle, sizeof handle);
        lap_encoder_entry *entry = lap_find_entry(profiler, LAP_COMMANDS, handle);
        if (entry) {
            *link = lap_remove_entry(profiler, entry);
            link = &(*link)->next;
        } else {
            /* Each pass and copy of a watched program is seen, so this one holds neither. */
            submit->holds_unseen |= !profiler->frames.watched || profiler->lost_track;
        }
    }
}

static lap_bracket_use bracket_use_of(const gpulap_profiler *profiler, const submission *submit) {
    const lap_backend *backend = profiler->backend;
    if (!lap_can_bracket(&profiler->frames) || profiler->frames.fenced || !profiler->frames.timed)
        return LAP_NO_BRACKET;
    for (const lap_batch *batch = submit->batches; batch; batch = batch->next)
        if (batch->encoded.thinning.on)
            return backend->encoder_stamps || submit->holds_unseen ||
                           profiler->frames.probes.suspicion > 0
                       ? LAP_BRACKET_FOR_REFERENCE
                       : LAP_NO_BRACKET;
    if (submit->holds_unseen)
        return LAP_BRACKET_FOR_UNSEEN;
    return submit->batches && profiler->frames.probes.due ? LAP_BRACKET_TO_PROBE : LAP_NO_BRACKET;
}

static void put_in_flight(gpulap_profiler *profiler, lap_batch *batch, const submission *submit,
                          lap_stage stage) {
    batch->stage = stage;
    batch->start_unknown = submit->raced || profiler->fence.previous_unfenced;
    batch->ticket = submit->ticket;
    batch->next = NULL;
    if (profiler->first_in_flight)
        profiler->last_in_flight->next = batch;
    else
        profiler->first_in_flight = batch;
    profiler->last_in_flight = batch;
}

static const char *label_of(const submission *submit) {
    for (const lap_batch *batch = submit->batches; batch; batch = batch->next)
        if (batch->label)
            return batch->label;
    return NULL;
}

/* Returns the index of the submit's own span, or -1. */
static int32_t add_fence(gpulap_profiler *profiler, const submission *submit) {
    lap_batch *batch = submit->ticket ? lap_batch_take(profiler) : NULL;
    if (!batch) {
        lap_frames_withhold(&profiler->frames, GPULAP_REASON_INCOMPLETE);
        return -1;
    }
    batch->pending = lap_frames_submit_fence(&profiler->frames, label_of(submit), submit->called);
    if (!batch->pending.frame) {
        lap_batch_return(profiler, batch);
        return -1;
    }
    put_in_flight(profiler, batch, submit, LAP_AWAITING_FENCE);
    return (int32_t)batch->pending.first_span;
}

static bool was_refused_buffers(const lap_batch *batch) {
    return !batch->readback && batch->pages.count > 0;
}

static void add_batch(gpulap_profiler *profiler, lap_batch *batch, const submission *submit,
                      int32_t root) {
    lap_frames *frames = &profiler->frames;
    bool lost = lap_completion_device_lost(profiler->completion);
    batch->encoded.resolves_early = batch->readback && !batch->late && !lost;
    batch->encoded.inner_readback = batch->encoded.resolves_early && batch->next;
    batch->pending = lap_frames_submit(frames, &batch->encoded, root, submit->called);
    batch->number = ++profiler->batches_numbered;
    if (batch->pending.frame && !lost && batch->readback) {
        put_in_flight(profiler, batch, submit,
                      batch->late ? LAP_AWAITING_WORK : LAP_AWAITING_STAMPS);
        if (batch->late)
            return;
        /* Its resolve is now ahead of any later use of its slots. */
        lap_batch_return_pages(profiler, batch);
        lap_batch_map(profiler->backend, batch);
        return;
    }
    if (batch->pending.frame && (lost || was_refused_buffers(batch)))
        lap_frames_fail(frames, batch->pending,
                        lost ? GPULAP_REASON_DEVICE_LOST : GPULAP_REASON_READBACK_FAILED);
    else if (batch->pending.frame)
        lap_frames_accept(frames, batch->pending);
    lap_leave_unread(profiler, batch);
    lap_batch_return(profiler, batch);
}

/* For later reference frames. Returns false if the submit's first or last pass lacks stamps. */
static bool learn_shapes(lap_references *references, const lap_batch *batches) {
    const lap_batch *first = NULL, *last = NULL;
    for (const lap_batch *batch = batches; batch; batch = batch->next) {
        if (batch->encoded.thinning.passes > 0) {
            first = first ? first : batch;
            last = batch;
        }
    }
    for (const lap_batch *batch = batches; batch; batch = batch->next) {
        const lap_thinning *thinning = &batch->encoded.thinning;
        if (batch->encoded.unstamped != GPULAP_REASON_NOT_SAMPLED)
            lap_learn_shape(references, thinning->ordinal,
                            (lap_encoder_shape){thinning->passes, batch == first, batch == last});
    }
    if (!first)
        return true;
    lap_thinning opening = first->encoded.thinning;
    opening.passes = 1;
    return !lap_is_inner_pass(&opening) && !lap_is_inner_pass(&last->encoded.thinning);
}

/* Leaves the open frame without a total, unless stamps enclose all of the submit's work. */
static void check_enclosure(lap_frames *frames, const submission *submit) {
    bool ends_stamped = learn_shapes(&frames->references, submit->batches);
    if (submit->bracket)
        return;
    if (submit->holds_unseen)
        lap_frames_withhold(frames, GPULAP_REASON_UNTIMED_WORK);
    else if (submit->use == LAP_BRACKET_FOR_REFERENCE)
        lap_frames_withhold(frames, GPULAP_REASON_DROPPED);
    else if (!ends_stamped)
        lap_frames_withhold(frames, GPULAP_REASON_REFERENCE);
}

static void add_submission(gpulap_profiler *profiler, const submission *submit) {
    lap_frames *frames = &profiler->frames;
    int32_t root = -1;
    lap_lock(&frames->mutex);
    lap_frames_begin_submit(frames);
    if (frames->current && frames->fenced)
        root = add_fence(profiler, submit);
    else if (frames->current)
        check_enclosure(frames, submit);
    if (submit->bracket)
        add_batch(profiler, submit->bracket, submit, root);
    profiler->fence.previous_unfenced = root < 0;
    for (lap_batch *batch = submit->batches, *next; batch; batch = next) {
        next = batch->next;
        add_batch(profiler, batch, submit, root);
    }
    lap_unlock(&frames->mutex);
}

void lap_submit_unsampled(gpulap_profiler *profiler, lap_load load) {
    lap_lock(&profiler->frames.mutex);
    lap_frames_submit_unsampled(&profiler->frames, load);
    profiler->fence.previous_unfenced = true;
    lap_unlock(&profiler->frames.mutex);
}

void lap_submit(gpulap_profiler *profiler, void *queue, size_t count, const void *commands,
                uint64_t *index) {
    lap_backend *backend = profiler->backend;
    submission submit = {0};
    take_batches(profiler, &submit, count, commands);
    bool fenced = profiler->frames.fenced && profiler->frames.timed, needs_ticket = fenced;
    lap_bracket bracket;
    submit.use = bracket_use_of(profiler, &submit);
    if (submit.use != LAP_NO_BRACKET &&
        lap_make_bracket(profiler, &bracket, count, commands, submit.holds_unseen)) {
        submit.bracket = bracket.batch;
        bracket.batch->encoded.bracket = submit.use;
        needs_ticket |= bracket.batch->late;
        count = bracket.commands.count;
        commands = bracket.commands.items;
    }
    for (lap_batch *batch = submit.batches; batch; batch = batch->next) {
        needs_ticket |= batch->late;
        /* A refusal may be the first sign of loss. */
        if (was_refused_buffers(batch))
            lap_completion_device_alive(profiler->completion);
    }
    /* Its poll can run a callback that destroys the device. The submit would then abort the
     * program, though without gpulap it would have come first. */
    bool overtaken = fenced && lap_completion_device_alive(profiler->completion);
    if (fenced)
        lap_fence_before_submit(profiler);
    overtaken = overtaken && !lap_completion_device_alive(profiler->completion);

    uint32_t ended = profiler->submits_ended;
    profiler->submits_begun++;
    submit.called.begin = backend->now();
    if (!overtaken)
        backend->call->submit(backend, queue, count, commands, index);
    submit.called.end = backend->now();
    if (submit.bracket)
        lap_release_bracket(profiler, &bracket);
    if (needs_ticket)
        submit.ticket = gpulap_take_ticket(profiler->completion);
    submit.raced = profiler->submits_begun != ended + 1;
    add_submission(profiler, &submit);
    profiler->submits_ended++;

    if (needs_ticket && backend->submit_checks_device)
        lap_completion_catch_up(profiler->completion);
    lap_collect(profiler, backend->submit_checks_device);
    if (!LAP_IN_BROWSER && fenced && profiler->frames.options.fence_wait) {
        lap_fence_wait(profiler, submit.ticket);
        lap_collect(profiler, false);
    }
}
