#include "watch/watcher.h"

#include "frames/watched.h"

gpulap_cpu_scope lap_watcher_begin_call(lap_watcher *watcher, const char *name,
                                        gpulap_activity activity) {
    lap_frames *frames = watcher->framing.frames;
    lap_framing_end_if_read_back(&watcher->framing);
    return frames->timed || lap_is_always_kept(activity) ? lap_begin_cpu_scope(frames, name)
                                                         : (gpulap_cpu_scope){0};
}

void lap_watcher_count(lap_watcher *watcher, const char *name, double amount) {
    if (amount > 0)
        lap_count_amount(watcher->framing.frames, name, amount);
}

bool lap_watcher_count_work(lap_watcher *watcher, lap_work_counts counts) {
    bool first =
        counts.passes && !watcher->has_passes && !atomic_exchange(&watcher->has_passes, true);
    if (first)
        lap_frames_end_set_up(watcher->framing.frames);
    lap_watcher_count(watcher, "dispatches", counts.dispatches);
    lap_watcher_count(watcher, "draws", counts.draws);
    lap_watcher_count(watcher, "uncounted draws", counts.uncounted_draws);
    return first;
}
