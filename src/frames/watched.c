#include "frames/watched.h"

#include "frames/boundaries.h"
#include "frames/life.h"

void lap_frames_start_watched(lap_frames *frames, lap_window window, bool in_pieces) {
    frames->watched = true;
    frames->info.host = GPULAP_HOST_UNMODIFIED;
    frames->piece = in_pieces ? LAP_PIECE : LAP_WHOLE;
    lap_frames_start(frames, window);
}

void lap_frames_end_set_up(lap_frames *frames) {
    lap_lock(&frames->mutex);
    if (frames->sampler.frame == 0)
        lap_frames_restart_sampler(frames, frames->sampler.window,
                                   lap_frames_elapsed(frames) - frames->idle_ns);
    lap_unlock(&frames->mutex);
}

void lap_frames_end_pieces(lap_frames *frames, bool joined) {
    lap_lock(&frames->mutex);
    frames->piece = joined ? LAP_LAST_PIECE : LAP_WHOLE;
    /* What a budget made of the pieces does not hold for whole frames. */
    if (joined && frames->info.fallback == GPULAP_REASON_OVER_BUDGET) {
        frames->info.detail = frames->info.requested;
        frames->info.fallback = GPULAP_MEASURED;
    }
    if (joined)
        lap_frames_restart_sampler(frames, frames->sampler.window, frames->sampler.window_began_ns);
    lap_unlock(&frames->mutex);
}

void lap_frames_note_idle(lap_frames *frames, int64_t since_ns) {
    lap_lock(&frames->mutex);
    int64_t now = lap_frames_elapsed(frames);
    /* A frame keeps one step of a coarse clock, or a light one would seem to take no time. */
    int64_t so_far = now - frames->idle_ns - frames->sampler.frame_began_ns;
    int64_t idle = LAP_MIN(now - LAP_MAX(since_ns, frames->frame_began_ns),
                           so_far - frames->device.now_step_ns);
    frames->idle_ns += LAP_MAX(idle, 0);
    lap_unlock(&frames->mutex);
}

bool lap_frames_has_submit(lap_frames *frames) {
    lap_lock(&frames->mutex);
    bool submitted = frames->submitted;
    lap_unlock(&frames->mutex);
    return submitted;
}

void lap_frames_close_window(lap_frames *frames) {
    lap_lock(&frames->mutex);
    frames->sampler.turn = LAP_TURN_OVER;
    lap_unlock(&frames->mutex);
}
