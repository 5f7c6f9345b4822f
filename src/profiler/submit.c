/* A submit moves its encoders' spans into the current frame, and asks for their results. */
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

void lap_skip_spans(gpulap_profiler *profiler, uint64_t count) {
    profiler->info.spans_skipped += count;
    if (profiler->current)
        profiler->current->frame.view.reason = GPULAP_REASON_INCOMPLETE;
    lap_log_once(profiler, LAP_LOG_SKIPPED);
}

static void take_batches(gpulap_profiler *profiler, submission *submit, size_t count,
                         const void *commands) {
    lap_batch **link = &submit->batches;
    for (size_t index = 0; commands && index < count; index++) {
        void *handle;
        memcpy(&handle, (const char *)commands + index * sizeof handle, sizeof handle);
        lap_entry *entry = lap_find_entry(profiler, LAP_COMMANDS, handle);
        if (entry) {
            *link = lap_remove_entry(profiler, entry);
            link = &(*link)->next;
        } else {
            /* Each pass and copy of a watched program is seen, so this one holds neither. */
            submit->holds_unseen |= !profiler->driven || profiler->lost_track;
        }
    }
}

static lap_bracket_use bracket_use_of(const gpulap_profiler *profiler, const submission *submit) {
    const lap_backend *backend = profiler->backend;
    if (!lap_can_bracket(backend) || profiler->fenced || !profiler->timing)
        return LAP_NO_BRACKET;
    for (const lap_batch *batch = submit->batches; batch; batch = batch->next)
        if (batch->thinning.on)
            return backend->encoder_stamps || submit->holds_unseen ||
                           profiler->bracketing.suspicion > 0
                       ? LAP_BRACKET_FOR_REFERENCE
                       : LAP_NO_BRACKET;
    if (submit->holds_unseen)
        return LAP_BRACKET_FOR_UNSEEN;
    return submit->batches && profiler->bracketing.probes ? LAP_BRACKET_TO_PROBE : LAP_NO_BRACKET;
}

static bool make_room(gpulap_profiler *profiler, size_t count) {
    lap_spans *spans = &profiler->current->frame.spans;
    if (spans->count + count <= LAP_MAX_FRAME_SPANS &&
        LAP_RESERVE(&profiler->options.allocator, *spans, spans->count + count))
        return true;
    lap_skip_spans(profiler, count);
    return false;
}

static void put_in_flight(gpulap_profiler *profiler, lap_batch *batch, const submission *submit,
                          lap_stage stage) {
    batch->stage = stage;
    batch->frame = profiler->current;
    batch->submitted = submit->called;
    batch->start_unknown = submit->raced || profiler->fence.previous_unfenced;
    batch->ticket = submit->ticket;
    batch->next = NULL;
    batch->frame->waiting++;
    if (profiler->first_in_flight)
        profiler->last_in_flight->next = batch;
    else
        profiler->first_in_flight = batch;
    profiler->last_in_flight = batch;
}

static const char *name_submit(gpulap_profiler *profiler, const submission *submit) {
    for (const lap_batch *batch = submit->batches; batch; batch = batch->next)
        if (batch->label)
            return batch->label;
    return lap_intern(&profiler->names, lap_name_submit(profiler->current->submits).text, SIZE_MAX);
}

/* Returns the index of the submit's own span, or -1. */
static int32_t add_fence(gpulap_profiler *profiler, const submission *submit) {
    lap_batch *batch = submit->ticket && make_room(profiler, 1) ? lap_batch_take(profiler) : NULL;
    lap_frame *frame = &profiler->current->frame;
    if (!batch) {
        frame->view.reason = GPULAP_REASON_INCOMPLETE;
        return -1;
    }
    batch->first_span = frame->spans.count;
    frame->spans.items[frame->spans.count++] = (gpulap_span){
        .name = name_submit(profiler, submit),
        .kind = GPULAP_KIND_SUBMIT,
        .parent = -1,
        .thread = lap_thread_number(),
        .submit = profiler->current->submits,
        .source = GPULAP_SOURCE_FENCE,
        .reason = GPULAP_REASON_UNFINISHED,
        .gpu = LAP_NO_TIME,
        .cpu_begin_ns = submit->called.begin - profiler->epoch_ns,
        .cpu_ns = submit->called.end - submit->called.begin,
    };
    put_in_flight(profiler, batch, submit, LAP_AWAITING_FENCE);
    return (int32_t)batch->first_span;
}

static void move_spans(lap_batch *batch, lap_pending_frame *to, int32_t root) {
    lap_spans *spans = &to->frame.spans;
    batch->first_span = spans->count;
    to->has_work_spans |= batch->has_work_spans;
    to->has_control_work |=
        batch->detail == GPULAP_DETAIL_SPANS && to->frame.view.detail == GPULAP_DETAIL_DISPATCHES;
    for (size_t index = 0; index < batch->spans.count; index++) {
        gpulap_span *span = &spans->items[spans->count++];
        *span = batch->spans.items[index];
        span->parent = span->parent < 0 ? root : span->parent + (int32_t)batch->first_span;
        span->submit = to->submits;
        /* An unrecorded pass may have been in any group. */
        if (batch->unrecorded && span->reason == GPULAP_REASON_NO_WORK)
            span->reason = GPULAP_REASON_INCOMPLETE;
    }
}

/* Without room for them, the graphs' figures miss these runs, and the spans stand. */
static void move_runs(lap_batch *batch, lap_graph_runs *to, const gpulap_allocator *allocator) {
    if (!LAP_RESERVE(allocator, *to, to->count + batch->runs.count))
        return;
    for (size_t index = 0; index < batch->runs.count; index++) {
        to->items[to->count] = batch->runs.items[index];
        to->items[to->count++].span += (uint32_t)batch->first_span;
    }
    batch->runs.count = 0;
}

static bool was_refused_buffers(const lap_batch *batch) {
    return !batch->readback && batch->pages.count > 0;
}

static void add_batch(gpulap_profiler *profiler, lap_batch *batch, const submission *submit,
                      int32_t root) {
    profiler->load.passes += batch->passes;
    profiler->load.encoders++;
    profiler->has_passes |= batch->thinning.passes > 0;
    if (profiler->current && batch->unstamped == GPULAP_REASON_NOT_SAMPLED)
        profiler->current->spoiled = true;
    if (batch->unrecorded)
        lap_skip_spans(profiler, batch->unrecorded);
    if (batch->unstamped == GPULAP_REASON_DROPPED)
        lap_log_once(profiler, LAP_LOG_BEHIND);
    bool lost = lap_completion_device_lost(profiler->completion);
    if (lost) {
        lap_give_up(batch->spans.items, batch->spans.count, GPULAP_REASON_DEVICE_LOST);
    } else if (profiler->current && was_refused_buffers(batch)) {
        lap_give_up(batch->spans.items, batch->spans.count, GPULAP_REASON_READBACK_FAILED);
        lap_note_barren_frame(profiler, profiler->current, GPULAP_REASON_READBACK_FAILED);
    }
    bool kept = profiler->current && make_room(profiler, batch->spans.count);
    if (kept) {
        move_spans(batch, profiler->current, root);
        move_runs(batch, &profiler->current->frame.runs, &profiler->options.allocator);
    }
    batch->number = ++profiler->batches_numbered;
    if (!kept || lost || !batch->readback) {
        lap_leave_unread(profiler, batch);
        lap_batch_return(profiler, batch);
    } else if (batch->late) {
        put_in_flight(profiler, batch, submit, LAP_AWAITING_WORK);
    } else {
        /* Its resolve is now ahead of any later use of its slots. */
        lap_batch_return_pages(profiler, batch);
        profiler->current->resolved_early = true;
        put_in_flight(profiler, batch, submit, LAP_AWAITING_STAMPS);
        lap_batch_map(profiler->backend, batch);
    }
}

/* Leaves the current frame without a total, unless stamps enclose all of the submit's work. */
static void check_enclosure(gpulap_profiler *profiler, const submission *submit) {
    lap_pending_frame *pending = profiler->current;
    bool ends_stamped = lap_learn_shapes(profiler, submit->batches);
    for (const lap_batch *batch = submit->batches; batch; batch = batch->next) {
        pending->has_thinned_work |= batch->thinning.on;
        pending->has_stamped_work |= !batch->thinning.on;
        pending->frame.inner_readbacks += batch->next && batch->readback && !batch->late;
    }
    if (submit->bracket)
        pending->brackets = LAP_MAX(pending->brackets, submit->use);
    else if (submit->holds_unseen)
        pending->frame.view.reason = GPULAP_REASON_UNTIMED_WORK;
    else if (submit->use == LAP_BRACKET_FOR_REFERENCE)
        pending->frame.view.reason = GPULAP_REASON_DROPPED;
    else if (!ends_stamped)
        pending->frame.view.reason = GPULAP_REASON_REFERENCE;
}

static void add_submission(gpulap_profiler *profiler, const submission *submit) {
    int32_t root = -1;
    lap_lock(&profiler->mutex);
    profiler->submitted = true;
    if (profiler->current) {
        profiler->current->submits++;
        if (profiler->fenced)
            root = add_fence(profiler, submit);
        else
            check_enclosure(profiler, submit);
    }
    if (submit->bracket)
        add_batch(profiler, submit->bracket, submit, root);
    profiler->fence.previous_unfenced = root < 0;
    for (lap_batch *batch = submit->batches, *next; batch; batch = next) {
        next = batch->next;
        add_batch(profiler, batch, submit, root);
    }
    lap_unlock(&profiler->mutex);
}

void lap_submit(gpulap_profiler *profiler, void *queue, size_t count, const void *commands,
                uint64_t *index) {
    lap_backend *backend = profiler->backend;
    submission submit = {0};
    take_batches(profiler, &submit, count, commands);
    bool fenced = profiler->fenced && profiler->timing, needs_ticket = fenced;
    lap_bracket bracket;
    submit.use = bracket_use_of(profiler, &submit);
    if (submit.use != LAP_NO_BRACKET &&
        lap_make_bracket(profiler, &bracket, count, commands, submit.holds_unseen)) {
        submit.bracket = bracket.batch;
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
    if (fenced && profiler->options.fence_wait) {
        lap_fence_wait(profiler, submit.ticket);
        lap_collect(profiler, false);
    }
}
