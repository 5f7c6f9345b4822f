#include "profiler/profiler.h"

void lap_set_sink(gpulap_profiler *profiler, lap_sink sink) {
    profiler->sink = sink;
}

static void restart_sampler(gpulap_profiler *profiler, lap_window window, int64_t began_ns) {
    profiler->sampler =
        lap_sampler_start(&profiler->options, profiler->info.detail, window, began_ns);
}

void lap_drive(gpulap_profiler *profiler, lap_window window, bool in_pieces) {
    profiler->driven = true;
    profiler->piece = in_pieces ? LAP_PIECE : LAP_WHOLE;
    restart_sampler(profiler, window, 0);
    if (profiler->current) {
        profiler->current->next = profiler->free_frames;
        profiler->free_frames = profiler->current;
    }
    lap_start_frame(profiler);
}

void lap_end_set_up(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    if (profiler->sampler.frame == 0)
        restart_sampler(profiler, profiler->sampler.window,
                        lap_elapsed(profiler) - profiler->idle_ns);
    lap_unlock(&profiler->mutex);
}

void lap_end_pieces(gpulap_profiler *profiler, bool joined) {
    lap_lock(&profiler->mutex);
    profiler->piece = joined ? LAP_LAST_PIECE : LAP_WHOLE;
    /* What a budget made of the pieces does not hold for whole frames. */
    if (joined && profiler->info.fallback == GPULAP_REASON_OVER_BUDGET) {
        profiler->info.detail = profiler->info.requested;
        profiler->info.fallback = GPULAP_MEASURED;
    }
    if (joined)
        restart_sampler(profiler, profiler->sampler.window, profiler->sampler.window_began_ns);
    lap_unlock(&profiler->mutex);
}

void lap_note_idle(gpulap_profiler *profiler, int64_t since_ns) {
    lap_lock(&profiler->mutex);
    int64_t now = lap_elapsed(profiler);
    /* A frame keeps one step of a coarse clock, or a light one would seem to take no time. */
    int64_t so_far = now - profiler->idle_ns - profiler->sampler.frame_began_ns;
    int64_t idle = LAP_MIN(now - LAP_MAX(since_ns, profiler->frame_began_ns),
                           so_far - profiler->backend->now_step_ns);
    profiler->idle_ns += LAP_MAX(idle, 0);
    lap_unlock(&profiler->mutex);
}

void lap_note_unsampled(gpulap_profiler *profiler, lap_load load) {
    lap_lock(&profiler->mutex);
    profiler->load.passes += load.passes;
    profiler->load.encoders += load.encoders;
    profiler->has_passes |= load.passes > 0;
    profiler->submitted = profiler->fence.previous_unfenced = true;
    if (profiler->current)
        profiler->current->spoiled = true;
    lap_unlock(&profiler->mutex);
}

bool lap_has_submit(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    bool submitted = profiler->submitted;
    lap_unlock(&profiler->mutex);
    return submitted;
}

bool lap_is_timing(const gpulap_profiler *profiler) {
    return profiler->timing;
}

bool lap_is_fencing(const gpulap_profiler *profiler) {
    return profiler->fenced && profiler->timing;
}

void lap_close_window(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    profiler->sampler.turn = LAP_TURN_OVER;
    lap_unlock(&profiler->mutex);
}

/* Once the run may end here, and each time that its last frame has been delivered. */
static void settle_sink(gpulap_profiler *profiler) {
    if (!lap_take_role(&profiler->delivering_thread))
        return;
    lap_lock(&profiler->mutex);
    bool over = profiler->sampler.turn == LAP_TURN_OVER && !profiler->current;
    bool due = (over || profiler->exiting) && !profiler->first_ended && !profiler->settled;
    profiler->settled |= due;
    gpulap_info info = due ? lap_current_info(profiler) : (gpulap_info){0};
    lap_unlock(&profiler->mutex);
    if (due)
        profiler->sink.settle(profiler->sink.user, &info, false);
    profiler->delivering_thread = 0;
}

void lap_catch_up(gpulap_profiler *profiler) {
    /* A fence learns only from polls of its own. */
    if (profiler->fenced && lap_completion_needs_polls(profiler->completion))
        gpulap_poll(profiler);
    lap_completion_catch_up(profiler->completion);
    lap_collect(profiler, true);
    lap_deliver(profiler);
    if (!profiler->timing || profiler->exiting)
        settle_sink(profiler);
}

void lap_watch_queue(gpulap_profiler *profiler) {
    if (lap_is_fencing(profiler) && !lap_reentered(profiler))
        lap_fence_wait(profiler, gpulap_take_ticket(profiler->completion));
}

void lap_settle(gpulap_profiler *profiler, int64_t timeout_ns) {
    lap_end_frame(profiler, LAP_BY_EXIT);
    if (gpulap_flush(profiler, timeout_ns) == GPULAP_ERROR_TIMEOUT &&
        lap_take_role(&profiler->collecting_thread)) {
        lap_collect_nothing_more(profiler);
        profiler->collecting_thread = 0;
        lap_deliver(profiler);
    }
    profiler->exiting = true;
    settle_sink(profiler);
}
