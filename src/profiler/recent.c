#include "profiler/recent.h"

static void keep_frame(void *user, const lap_frame *frame, const gpulap_info *info) {
    (void)info;
    lap_recent *recent = user;
    const gpulap_frame *view = &frame->view;
    /* A fence gives no sum. */
    int64_t work_ns = view->sum_ns > 0 ? view->sum_ns : view->gpu.ns;
    lap_lock(&recent->mutex);
    recent->frames[view->number % LAP_RECENT_FRAMES] = (lap_recent_frame){view->number, work_ns};
    lap_unlock(&recent->mutex);
}

lap_sink lap_recent_sink(lap_recent *recent) {
    return (lap_sink){.add = keep_frame, .user = recent};
}

int64_t lap_recent_work(lap_recent *recent, lap_frame_range frames) {
    int64_t sum_ns = frames.begin < frames.end ? 0 : GPULAP_NO_TIME;
    lap_lock(&recent->mutex);
    for (uint64_t number = frames.begin; number < frames.end && sum_ns >= 0; number++) {
        lap_recent_frame kept = recent->frames[number % LAP_RECENT_FRAMES];
        sum_ns = kept.number == number && kept.work_ns > 0 ? sum_ns + kept.work_ns : GPULAP_NO_TIME;
    }
    lap_unlock(&recent->mutex);
    return sum_ns;
}
