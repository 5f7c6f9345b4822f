/* Ends frames, and delivers each, in order, once it waits for nothing. */
#include "profiler/profiler.h"

#include "job/job.h"
#include "profiler/timing.h"

enum {
    MAX_ENDED_FRAMES = 1024
};

/* NULL when too many wait for delivery, or out of memory. */
static lap_pending_frame *take_frame(gpulap_profiler *profiler) {
    if (profiler->ended_count == MAX_ENDED_FRAMES)
        return NULL;
    lap_pending_frame *pending = profiler->free_frames;
    if (pending)
        profiler->free_frames = pending->next;
    else
        pending = lap_allocate(&profiler->options.allocator, sizeof *pending);
    if (!pending)
        return NULL;
    *pending = (lap_pending_frame){.frame = {.view = {.number = profiler->frame_number,
                                                      .detail = profiler->info.detail,
                                                      .cpu_begin_ns = profiler->frame_began_ns,
                                                      .clock = LAP_NO_OFFSET},
                                             .spans = pending->frame.spans,
                                             .counters = pending->frame.counters,
                                             .runs = pending->frame.runs}};
    pending->frame.spans.count = pending->frame.counters.count = 0;
    pending->freeze_mark = profiler->freeze_mark;
    return pending;
}

/* One frame in four, from the third. */
static bool is_control(const gpulap_profiler *profiler) {
    return profiler->info.detail == GPULAP_DETAIL_DISPATCHES && profiler->compared_frames > 0 &&
           lap_is_one_in(4, profiler->compared_frames);
}

void lap_start_frame(gpulap_profiler *profiler) {
    if (profiler->give_up_stamps != GPULAP_MEASURED && !profiler->clock.started)
        lap_use_fences(profiler, profiler->give_up_stamps);
    if (profiler->fenced) {
        profiler->sampler.detail = GPULAP_DETAIL_FENCE;
    } else if (profiler->sampler.detail != profiler->info.detail) {
        profiler->info.detail = profiler->sampler.detail;
        profiler->info.fallback = GPULAP_REASON_OVER_BUDGET;
    }
    profiler->timing = profiler->sampler.turn == LAP_TURN_TIMED || profiler->piece == LAP_PIECE;
    profiler->in_control_frame = is_control(profiler);
    if (profiler->timing) {
        lap_choose_reference(profiler);
        if (lap_can_bracket(profiler->backend))
            lap_choose_probe(profiler);
    }
    profiler->current = profiler->timing ? take_frame(profiler) : NULL;
}

static void queue_for_delivery(gpulap_profiler *profiler, lap_pending_frame *pending,
                               lap_boundary ended_by) {
    lap_turn turn = profiler->sampler.turn;
    pending->frame.view.cpu_ns = profiler->frame_began_ns - pending->frame.view.cpu_begin_ns;
    pending->frame.ended_by = profiler->driven ? ended_by : LAP_BY_CALL;
    pending->frame.piece = profiler->piece;
    pending->frame.unwanted = turn == LAP_TURN_EARLY || turn == LAP_TURN_OVER;
    pending->frame.unsampled = turn == LAP_TURN_UNSAMPLED || pending->spoiled;
    if (turn == LAP_TURN_TIMED && profiler->piece != LAP_PIECE)
        profiler->compared_frames += pending->has_work_spans || profiler->compared_frames > 0;
    /* What counts is how its work was encoded, which may have been in an earlier frame. */
    if (pending->has_control_work && !pending->has_work_spans)
        pending->frame.view.detail = GPULAP_DETAIL_SPANS;
    pending->frame.view.reference =
        pending->has_thinned_work && !pending->has_stamped_work && !pending->frame.unsampled;
    if (profiler->ended_count++)
        profiler->last_ended->next = pending;
    else
        profiler->first_ended = pending;
    profiler->last_ended = pending;
}

bool lap_end_frame(gpulap_profiler *profiler, lap_boundary ended_by) {
    lap_lock(&profiler->mutex);
    /* An unsampled frame takes no work, but its interval is kept. */
    bool bare = !profiler->timing && profiler->sampler.turn == LAP_TURN_UNSAMPLED &&
                ended_by != LAP_BY_EXIT;
    lap_pending_frame *pending = bare ? take_frame(profiler) : profiler->current;
    lap_cpu_logs_drain(profiler, pending ? &pending->frame : NULL);
    bool submitted = profiler->submitted;
    if (ended_by != LAP_BY_EXIT || profiler->load.passes > 0 ||
        (pending && pending->frame.spans.count + pending->frame.counters.count)) {
        profiler->freeze_mark = lap_freeze_mark();
        profiler->frame_began_ns = lap_elapsed(profiler);
        if (pending) {
            queue_for_delivery(profiler, pending, ended_by);
        } else if (profiler->timing) {
            profiler->info.frames_skipped++;
            lap_log_once(profiler, LAP_LOG_BEHIND);
        }
        /* What follows a watched program's last pass is no frame, sampled or not. */
        profiler->load.reference = pending && pending->frame.view.reference;
        if (!profiler->driven || ended_by != LAP_BY_EXIT || profiler->has_passes)
            lap_sampler_advance(&profiler->sampler, profiler->load, pending && pending->spoiled,
                                profiler->frame_began_ns - profiler->idle_ns);
        profiler->load = (lap_load){0};
        profiler->submitted = profiler->has_passes = false;
        if (profiler->piece == LAP_LAST_PIECE)
            profiler->piece = LAP_WHOLE;
        profiler->frame_number++;
        lap_start_frame(profiler);
    }
    lap_unlock(&profiler->mutex);
    lap_abandon_entries(profiler, false);
    return submitted;
}

static void publish(gpulap_profiler *profiler, lap_pending_frame *pending,
                    const gpulap_info *info) {
    lap_frame *frame = &pending->frame;
    bool bare = frame->unsampled && frame->piece == LAP_WHOLE;
    if (bare) {
        lap_drop_runs(&profiler->inspector, &frame->runs, GPULAP_REASON_NOT_SAMPLED);
        lap_strip_frame(frame);
    } else {
        if (lap_can_bracket(profiler->backend))
            lap_review_brackets(profiler, frame, pending->brackets);
        lap_frame_total(frame, !pending->resolved_early, &profiler->scratch,
                        &profiler->options.allocator);
        lap_weigh_stamps(profiler, frame);
    }
    /* Until its results were seen, its work may have shared the GPU with the next job's. */
    if (lap_frozen_since(pending->freeze_mark))
        lap_mark_frozen(frame);
    if (profiler->sink.add)
        profiler->sink.add(profiler->sink.user, frame, info);
    if (LAP_ONLY_DRIVEN || profiler->driven)
        return;
    lap_lock(&profiler->inspector.mutex);
    lap_inspector_add(profiler->inspector.core, frame);
    lap_keep_recent(profiler, &frame->view);
    lap_feed_add(profiler->feed, frame);
    lap_unlock(&profiler->inspector.mutex);
    if (profiler->writer)
        lap_writer_add(profiler->writer, frame, info);
    if (profiler->options.on_frame && !bare)
        profiler->options.on_frame(profiler->options.user, &frame->view);
}

static void recycle_first(gpulap_profiler *profiler) {
    lap_pending_frame *pending = profiler->first_ended;
    lap_empty_runs(&pending->frame.runs);
    profiler->first_ended = pending->next;
    profiler->ended_count--;
    pending->next = profiler->free_frames;
    profiler->free_frames = pending;
}

/* Frames that on_frame ends wait for the next call, so that this ends. */
uint64_t lap_deliver(gpulap_profiler *profiler) {
    bool ours = lap_take_role(&profiler->delivering_thread);
    lap_lock(&profiler->mutex);
    size_t budget = ours ? profiler->ended_count : 0;
    lap_pending_frame *pending;
    while ((pending = profiler->first_ended) && budget-- > 0 && pending->waiting == 0) {
        gpulap_info info = lap_current_info(profiler);
        lap_unlock(&profiler->mutex);
        publish(profiler, pending, &info);
        profiler->settled = false;
        lap_lock(&profiler->mutex);
        recycle_first(profiler);
    }
    uint64_t undelivered = pending ? pending->frame.view.number : profiler->frame_number;
    lap_unlock(&profiler->mutex);
    if (ours)
        profiler->delivering_thread = 0;
    return undelivered;
}

static uint64_t advance(gpulap_profiler *profiler, bool poll) {
    if (poll)
        lap_fence_polled(profiler, lap_completion_poll(profiler->completion));
    lap_collect(profiler, false);
    return lap_deliver(profiler);
}

void gpulap_end_frame(gpulap_profiler *profiler) {
    if (!LAP_OWN(profiler))
        return;
    bool polled = lap_end_frame(profiler, LAP_BY_CALL) && profiler->backend->submit_checks_device;
    advance(profiler, !polled || (profiler->fenced && profiler->timing) ||
                          lap_completion_needs_polls(profiler->completion));
}

void gpulap_poll(gpulap_profiler *profiler) {
    if (LAP_OWN(profiler))
        advance(profiler, true);
}

gpulap_status gpulap_flush(gpulap_profiler *profiler, int64_t timeout_ns) {
    return profiler ? lap_flush_until(profiler, profiler->frame_number, timeout_ns) : GPULAP_OK;
}

gpulap_status lap_flush_until(gpulap_profiler *profiler, uint64_t end, int64_t timeout_ns) {
    if (!LAP_OWN(profiler))
        return GPULAP_OK;
    if (lap_reentered(profiler))
        return GPULAP_ERROR_REENTERED;
    int64_t began = profiler->backend->now();
    while (advance(profiler, true) < end)
        if (!lap_release_held(profiler) &&
            !lap_pause(profiler->backend, began, timeout_ns, profiler->fenced))
            return lap_can_block(profiler->backend) ? GPULAP_ERROR_TIMEOUT
                                                    : GPULAP_ERROR_WOULD_BLOCK;
    return lap_completion_device_alive(profiler->completion) ? GPULAP_OK : GPULAP_ERROR_DEVICE_LOST;
}

gpulap_status lap_finish_frames(gpulap_profiler *profiler, int64_t timeout_ns) {
    lap_end_frame(profiler, LAP_BY_EXIT);
    gpulap_status status = gpulap_flush(profiler, timeout_ns);
    lap_completion_close(profiler->completion);
    /* Callbacks may have begun another frame. */
    lap_end_frame(profiler, LAP_BY_EXIT);
    lap_collect_nothing_more(profiler);
    lap_deliver(profiler);
    /* What on_frame recorded just now is let go, or there might be no end. */
    lap_collect_nothing_more(profiler);
    while (profiler->first_ended)
        recycle_first(profiler);
    lap_abandon_entries(profiler, true);
    lap_free(&profiler->options.allocator, profiler->bracketing.spare.items);
    return status;
}
