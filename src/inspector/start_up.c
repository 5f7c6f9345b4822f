#include "inspector/start_up.h"

static void add_time(int64_t *total, int64_t ns) {
    *total = *total == GPULAP_NO_TIME || ns == GPULAP_NO_TIME || ns > INT64_MAX - *total
                 ? GPULAP_NO_TIME
                 : *total + ns;
}

void lap_watch_start_up(lap_start_up_watch *watch, const lap_frame *frame,
                        const lap_activities *activities) {
    lap_start_up *so_far = &watch->so_far;
    /* A recording that begins later, or lacks a frame, does not show the start. */
    if (watch->over || (watch->over = frame->view.number != so_far->frames))
        return;
    bool idle = frame->view.reason == GPULAP_REASON_NO_WORK;
    so_far->frames++;
    so_far->pipeline_count += activities->pipelines;
    add_time(&so_far->ns, lap_awake_ns(frame));
    add_time(&so_far->pipeline_ns, activities->ns[GPULAP_ACTIVITY_PIPELINE]);
    add_time(&so_far->gpu_ns, idle ? 0 : frame->view.gpu.ns);
    if (activities->pipelines)
        watch->ends[watch->quiet_frames = 0] = *so_far;
    else if (!idle && !(watch->over = watch->quiet_frames == LAP_FRAMES_AFTER_BUILD))
        watch->ends[++watch->quiet_frames] = *so_far;
}

lap_start_up lap_start_up_of(const lap_start_up_watch *watch, uint64_t frames, double long_ns) {
    const lap_start_up *ends = watch->ends;
    size_t last = watch->quiet_frames;
    while (last > 0 && (ends[last].frames > ends->frames + LAP_FRAMES_AFTER_BUILD ||
                        (double)(ends[last].ns - ends[last - 1].ns) <= long_ns))
        last--;
    return ends->frames && 2 * ends->frames <= frames ? ends[last] : (lap_start_up){0};
}
