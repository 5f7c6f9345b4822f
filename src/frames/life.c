#include "frames/life.h"

#include "frames/boundaries.h"
#include "job/job.h"

#include <math.h>

static void choose_detail(lap_frames *frames) {
    const lap_frames_device *device = &frames->device;
    gpulap_info *info = &frames->info;
    if (info->requested == GPULAP_DETAIL_FENCE) {
        lap_frames_use_fences(frames, GPULAP_MEASURED);
    } else if (!device->pass_stamps) {
        lap_frames_use_fences(frames, GPULAP_REASON_NO_TIMESTAMPS);
    } else if (isnan(info->tick_ns)) {
        lap_frames_use_fences(frames, GPULAP_REASON_NO_TICK_PERIOD);
    } else if (info->requested == GPULAP_DETAIL_FRAME && !device->encoder_stamps) {
        info->detail = GPULAP_DETAIL_LAPS;
        info->fallback = GPULAP_REASON_NO_ENCODER_STAMPS;
    }
    if (device->needs_both_stamps && info->detail == GPULAP_DETAIL_LAPS) {
        info->detail = GPULAP_DETAIL_SPANS;
        info->fallback = GPULAP_REASON_NO_LAPS;
    }
    frames->options.keep_detail |= device->needs_both_stamps;
}

void lap_frames_init(lap_frames *frames, const gpulap_options *options,
                     const lap_frames_device *device) {
    frames->options = *options;
    frames->device = *device;
    lap_mutex_init(&frames->mutex);
    lap_names_init(&frames->names, &frames->options.allocator);
    frames->names.one_offs.are_refused = true;
    lap_catalog_init(&frames->catalog, &frames->options.allocator);
    lap_ledger_init(&frames->ledger, &frames->names, &frames->options.allocator);
    lap_cpu_logs_init(&frames->cpu_logs);
    frames->info = (gpulap_info){
        .device = lap_intern(&frames->names, device->name, SIZE_MAX),
        .driver = lap_intern(&frames->names, device->driver, SIZE_MAX),
        .backend = lap_intern(&frames->names, device->api, SIZE_MAX),
        .software = device->software,
        .requested = options->detail,
        .detail = options->detail,
        .tick_ns = device->tick_ns > 0 && isfinite(device->tick_ns) ? device->tick_ns : NAN,
        .fence_floor = LAP_NO_TIME,
        .cpu_resolution_ns = device->now_step_ns,
        .pass_stamps = device->pass_stamps,
        .encoder_stamps = device->encoder_stamps,
        .in_pass_stamps = device->in_pass_stamps,
        .cheap_stamps = device->cheap_stamps,
        .uploads_unseen = device->uploads_unseen,
        .calibrated = device->calibrates,
        .host = GPULAP_HOST_LIBRARY,
    };
    frames->timing.clock.tick_ns = frames->info.tick_ns;
    choose_detail(frames);
    lap_frames_restart_sampler(frames, (lap_window){0}, 0);
}

void lap_frames_start(lap_frames *frames, lap_window window) {
    lap_frames_restart_sampler(frames, window, 0);
    frames->freeze_mark = lap_freeze_mark();
    frames->epoch_ns = frames->device.now();
    lap_frames_open_next(frames);
}

static void free_list(lap_unfinished_frame *first, const gpulap_allocator *allocator) {
    for (lap_unfinished_frame *frame = first, *next; frame; frame = next) {
        next = frame->next;
        lap_frame_free(&frame->frame, allocator);
        lap_free(allocator, frame);
    }
}

void lap_frames_free(lap_frames *frames) {
    const gpulap_allocator *allocator = &frames->options.allocator;
    free_list(frames->current, allocator);
    free_list(frames->first_ended, allocator);
    free_list(frames->free_frames, allocator);
    lap_free(allocator, frames->scratch.items);
    lap_free(allocator, frames->timing.held.items);
    lap_cpu_logs_free(&frames->cpu_logs, allocator);
    lap_ledger_free(&frames->ledger);
    lap_catalog_free(&frames->catalog);
    lap_names_free(&frames->names);
    lap_mutex_free(&frames->mutex);
}
