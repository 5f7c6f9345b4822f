#include "profiler/profiler.h"

void lap_set_sink(gpulap_profiler *profiler, lap_sink sink) {
    profiler->sink = sink;
}

static void restart_sampler(gpulap_profiler *profiler, lap_window window) {
    profiler->sampler = lap_sampler_start(&profiler->options, profiler->info.detail, window, 0);
}

void lap_drive(gpulap_profiler *profiler, lap_window window, bool in_pieces) {
    profiler->driven = true;
    profiler->piece = in_pieces ? LAP_PIECE : LAP_WHOLE;
    restart_sampler(profiler, window);
    if (profiler->current) {
        profiler->current->next = profiler->free_frames;
        profiler->free_frames = profiler->current;
    }
    lap_start_frame(profiler);
}

void lap_end_pieces(gpulap_profiler *profiler, bool joined) {
    lap_lock(&profiler->mutex);
    profiler->piece = joined ? LAP_LAST_PIECE : LAP_WHOLE;
    if (joined)
        restart_sampler(profiler, profiler->sampler.window);
    lap_unlock(&profiler->mutex);
}

bool lap_is_timing(const gpulap_profiler *profiler) {
    return profiler->timing;
}

void lap_close_window(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    profiler->sampler.turn = LAP_TURN_OVER;
    lap_unlock(&profiler->mutex);
}

/* Unless `always`, only once: when a window is over and its last frame has been delivered. */
static void settle_sink(gpulap_profiler *profiler, bool always) {
    if (!lap_take_role(&profiler->delivering_thread))
        return;
    lap_lock(&profiler->mutex);
    bool over = profiler->sampler.turn == LAP_TURN_OVER && !profiler->current;
    bool due = !profiler->first_ended && (always || (over && !profiler->window_settled));
    profiler->window_settled |= due && over;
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
    if (!profiler->timing)
        settle_sink(profiler, false);
}

void lap_watch_queue(gpulap_profiler *profiler) {
    if (profiler->fenced && profiler->timing && !lap_reentered(profiler))
        lap_fence_wait(profiler, gpulap_take_ticket(profiler->completion));
}

void lap_settle(gpulap_profiler *profiler, int64_t timeout_ns) {
    lap_end_frame(profiler, LAP_BY_EXIT);
    gpulap_flush(profiler, timeout_ns);
    settle_sink(profiler, true);
}
