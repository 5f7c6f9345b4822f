/* What is known of the run so far, and what the logger is told of it. */
#include "frames/frames.h"

#include <inttypes.h>

void lap_log_once(lap_frames *frames, lap_log_kind kind) {
    const gpulap_logger *logger = &frames->options.logger;
    if (frames->log_texts && logger->write &&
        !(atomic_fetch_or(&frames->logged, 1U << kind) & 1U << kind))
        logger->write(logger->user, frames->log_texts[kind]);
}

gpulap_info lap_frames_info(const lap_frames *frames) {
    gpulap_info info = frames->info;
    info.device_lost = *frames->device.lost;
    info.resolution_ns = lap_gpu_clock_resolution(&frames->timing.clock);
    info.names_merged = frames->names.merged;
    info.clock_jumps = frames->timing.clock.jumps;
    lap_sampler_describe(&frames->sampler, &info);
    return info;
}

gpulap_info lap_frames_describe(lap_frames *frames) {
    lap_lock(&frames->mutex);
    gpulap_info info = lap_frames_info(frames);
    lap_unlock(&frames->mutex);
    return info;
}

void lap_frames_use_fences(lap_frames *frames, gpulap_reason why) {
    frames->info.detail = GPULAP_DETAIL_FENCE;
    frames->info.fallback = why;
    frames->fenced = true;
    if (why != GPULAP_MEASURED)
        lap_log_once(frames, LAP_LOG_FENCE);
}

void lap_frames_skip_spans(lap_frames *frames, uint64_t count) {
    frames->info.spans_skipped += count;
    if (frames->current)
        frames->current->frame.view.reason = GPULAP_REASON_INCOMPLETE;
    lap_log_once(frames, LAP_LOG_SKIPPED);
}

const char *lap_frames_name_dispatch(lap_frames *frames, const char *pipeline,
                                     const uint32_t *workgroups) {
    pipeline = pipeline && *pipeline ? pipeline : "dispatch";
    char name[2 * LAP_MAX_NAME_BYTES];
    size_t at = lap_fit_name(name, LAP_MAX_NAME_BYTES + 1, pipeline, strlen(pipeline));
    if (workgroups)
        snprintf(name + at, sizeof name - at, " %" PRIu32 "x%" PRIu32 "x%" PRIu32, workgroups[0],
                 workgroups[1], workgroups[2]);
    else
        snprintf(name + at, sizeof name - at, " indirect");
    return lap_frames_name(frames, (lap_label){name, SIZE_MAX});
}
