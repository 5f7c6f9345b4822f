#include "profiler/recent.h"

#include "profiler/profiler.h"

void lap_keep_recent(gpulap_profiler *profiler, const gpulap_frame *frame) {
    /* A fence gives no sum. */
    int64_t work_ns = frame->sum_ns > 0 ? frame->sum_ns : frame->gpu.ns;
    profiler->recent[frame->number % LAP_RECENT_FRAMES] =
        (lap_recent_frame){frame->number, work_ns};
}

uint64_t lap_frames_ended(const gpulap_profiler *profiler) {
    return profiler->frame_number;
}

bool lap_frames_settled(gpulap_profiler *profiler, uint64_t end) {
    if (!LAP_OWN(profiler))
        return true;
    lap_lock(&profiler->mutex);
    bool settled = !profiler->first_ended || profiler->first_ended->frame.view.number >= end;
    lap_unlock(&profiler->mutex);
    return settled;
}

int64_t lap_recent_work(gpulap_profiler *profiler, lap_frame_range frames) {
    if (!LAP_OWN(profiler))
        return GPULAP_NO_TIME;
    int64_t sum_ns = frames.begin < frames.end ? 0 : GPULAP_NO_TIME;
    lap_lock(&profiler->inspector.mutex);
    for (uint64_t number = frames.begin; number < frames.end && sum_ns >= 0; number++) {
        lap_recent_frame kept = profiler->recent[number % LAP_RECENT_FRAMES];
        sum_ns = kept.number == number && kept.work_ns > 0 ? sum_ns + kept.work_ns : GPULAP_NO_TIME;
    }
    lap_unlock(&profiler->inspector.mutex);
    return sum_ns;
}
