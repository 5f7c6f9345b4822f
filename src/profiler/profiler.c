/* A profiler's life: creation, choice of method, and destruction. */
#include "profiler/profiler.h"

#include "base/error.h"
#include "base/lives.h"
#include "job/job.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_WINDOW = 120,
    MAX_WINDOW = 1 << 16,
    DEFAULT_READBACKS = 1024,
    MAX_READBACKS = 1 << 16
};

void lap_log_once(gpulap_profiler *profiler, lap_log_kind kind) {
    static const char *const messages[] = {
        [LAP_LOG_FENCE] = "no usable timestamps, so each submit is timed with a fence",
        [LAP_LOG_LATE] = "stamps came back zero or stale, so they are now fetched after their work",
        [LAP_LOG_SLOTS] = "out of query slots, so some passes go untimed",
        [LAP_LOG_SKIPPED] = "some spans go unrecorded: past a limit, or out of memory",
        [LAP_LOG_BEHIND] = "results have fallen behind, so some frames go untimed",
        [LAP_LOG_ABANDONED] = "an encoder was neither submitted nor discarded through gpulap",
        [LAP_LOG_UNBALANCED] = "a scope was left open, ended unopened, or begun outside its pass",
    };
    const gpulap_logger *logger = &profiler->options.logger;
    if (!LAP_ONLY_DRIVEN && logger->write &&
        !(atomic_fetch_or(&profiler->logged, 1U << kind) & 1U << kind))
        logger->write(logger->user, messages[kind]);
}

void lap_use_fences(gpulap_profiler *profiler, gpulap_reason why) {
    profiler->info.detail = GPULAP_DETAIL_FENCE;
    profiler->info.fallback = why;
    profiler->fenced = true;
    if (why != GPULAP_MEASURED)
        lap_log_once(profiler, LAP_LOG_FENCE);
}

gpulap_info lap_current_info(const gpulap_profiler *profiler) {
    gpulap_info info = profiler->info;
    info.device_lost = lap_completion_device_lost(profiler->completion);
    info.resolution_ns = lap_gpu_clock_resolution(&profiler->clock);
    info.names_merged = profiler->names.merged;
    info.clock_jumps = profiler->clock.jumps;
    lap_sampler_describe(&profiler->sampler, &info);
    return info;
}

static void choose_method(gpulap_profiler *profiler) {
    const lap_backend *backend = profiler->backend;
    bool has_period = backend->tick_ns > 0 && isfinite(backend->tick_ns);
    gpulap_info *info = &profiler->info;
    *info = (gpulap_info){
        .device = lap_name(profiler, (lap_label){backend->device, SIZE_MAX}),
        .driver = lap_name(profiler, (lap_label){backend->driver, SIZE_MAX}),
        .backend = lap_name(profiler, (lap_label){backend->api, SIZE_MAX}),
        .software = backend->software,
        .requested = profiler->options.detail,
        .detail = profiler->options.detail,
        .tick_ns = has_period ? backend->tick_ns : NAN,
        .fence_floor = LAP_NO_TIME,
        .cpu_resolution_ns = backend->now_step_ns,
        .pass_stamps = backend->pass_stamps,
        .encoder_stamps = backend->encoder_stamps,
        .in_pass_stamps = backend->in_pass_stamps,
    };
    profiler->clock.tick_ns = info->tick_ns;
    if (info->requested == GPULAP_DETAIL_FENCE) {
        lap_use_fences(profiler, GPULAP_MEASURED);
    } else if (!backend->pass_stamps) {
        lap_use_fences(profiler, GPULAP_REASON_NO_TIMESTAMPS);
    } else if (!has_period) {
        lap_use_fences(profiler, GPULAP_REASON_NO_TICK_PERIOD);
    } else if (!lap_pool_has_page(&profiler->pool)) {
        lap_use_fences(profiler, GPULAP_REASON_NO_SLOTS);
    } else if (info->requested == GPULAP_DETAIL_FRAME && !backend->encoder_stamps) {
        info->detail = GPULAP_DETAIL_LAPS;
        info->fallback = GPULAP_REASON_NO_ENCODER_STAMPS;
    }
    if (backend->needs_both_stamps && info->detail == GPULAP_DETAIL_LAPS) {
        info->detail = GPULAP_DETAIL_SPANS;
        info->fallback = GPULAP_REASON_NO_LAPS;
    }
    profiler->options.keep_detail |= backend->needs_both_stamps;
}

static void free_profiler(gpulap_profiler *profiler) {
    gpulap_allocator allocator = profiler->options.allocator;
    lap_end_life(profiler, LAP_PROFILER_LIFE);
    lap_end_life(&profiler->inspector, LAP_INSPECTOR_LIFE);
    if (profiler->current) {
        profiler->current->next = profiler->free_frames;
        profiler->free_frames = profiler->current;
    }
    for (lap_pending_frame *frame = profiler->free_frames, *next; frame; frame = next) {
        next = frame->next;
        lap_frame_free(&frame->frame, &allocator);
        lap_free(&allocator, frame);
    }
    for (lap_batch *batch = profiler->free_batches, *next; batch; batch = next) {
        next = batch->next;
        lap_batch_free(profiler, batch);
    }
    lap_pool_free(&profiler->pool);
    lap_completion_lend(profiler->completion, false);
    gpulap_completion_destroy(profiler->completion);
    if (!LAP_ONLY_DRIVEN) {
        lap_feed_free(profiler->feed);
        lap_inspector_destroy(profiler->inspector.core);
    }
    lap_free(&allocator, profiler->scratch.items);
    lap_cpu_logs_free(profiler);
    lap_encoders_free(&profiler->encoders);
    lap_names_free(&profiler->names);
    lap_mutex_free(&profiler->inspector.mutex);
    lap_mutex_free(&profiler->mutex);
    lap_free(&allocator, profiler);
}

static bool settle_options(gpulap_options *options, const lap_backend *backend,
                           gpulap_error *error) {
    options->window = options->window ? options->window : DEFAULT_WINDOW;
    options->max_readbacks = options->max_readbacks ? options->max_readbacks : DEFAULT_READBACKS;
    if (!gpulap_detail_name(options->detail))
        lap_fail(error, GPULAP_ERROR_ARGUMENT, "%d is not a gpulap_detail", options->detail);
    else if (options->window > MAX_WINDOW)
        lap_fail(error, GPULAP_ERROR_LIMIT, "window is above %d", MAX_WINDOW);
    else if (options->max_readbacks > MAX_READBACKS)
        lap_fail(error, GPULAP_ERROR_LIMIT, "max_readbacks is above %d", MAX_READBACKS);
    else if (!(options->overhead >= 0 && options->overhead <= 1))
        lap_fail(error, GPULAP_ERROR_ARGUMENT, "overhead must be from 0 to 1: 0.01 is one percent");
    else if (options->fence_wait && !lap_can_block(backend))
        lap_fail(error, GPULAP_ERROR_WOULD_BLOCK, "fence_wait blocks, which a browser cannot");
    else if (options->overhead > 0 && options->detail == GPULAP_DETAIL_DISPATCHES)
        lap_fail(error, GPULAP_ERROR_ARGUMENT,
                 "overhead cannot price the dispatches detail: use every");
    else
        return true;
    return false;
}

static gpulap_info describe(gpulap_profiler *profiler) {
    lap_lock(&profiler->mutex);
    gpulap_info info = lap_current_info(profiler);
    lap_unlock(&profiler->mutex);
    return info;
}

static bool start(gpulap_profiler *profiler, gpulap_error *error) {
    const gpulap_options *options = &profiler->options;
    lap_mutex_init(&profiler->mutex);
    profiler->inspector = (gpulap_inspector){.generation = lap_generation,
                                             .names = &profiler->names,
                                             .profiler = profiler,
                                             .describe = describe,
                                             .count_peak = lap_count_peak};
    lap_mutex_init(&profiler->inspector.mutex);
    lap_names_init(&profiler->names, &options->allocator);
    lap_encoders_init(&profiler->encoders);
    lap_cpu_logs_init(profiler);
    if (!LAP_ONLY_DRIVEN)
        profiler->inspector.core = lap_inspector_create(options->window, &options->allocator);
    if (!lap_pool_init(&profiler->pool, profiler->backend, &options->allocator,
                       options->max_readbacks) ||
        (!LAP_ONLY_DRIVEN && !profiler->inspector.core)) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
        return false;
    }
    choose_method(profiler);
    profiler->sampler = lap_sampler_start(options, profiler->info.detail, (lap_window){0}, 0);
    if (!LAP_ONLY_DRIVEN && options->recording) {
        gpulap_info info = lap_current_info(profiler);
        profiler->writer = lap_writer_open(options->recording, &info, &options->allocator, error);
        if (!profiler->writer)
            return false;
    }
    profiler->freeze_mark = lap_freeze_mark();
    profiler->epoch_ns = profiler->backend->now();
    lap_start_frame(profiler);
    return true;
}

gpulap_profiler *lap_profiler_create(lap_backend *backend, gpulap_options options,
                                     gpulap_error *error) {
    gpulap_completion *completion = lap_completion_create(
        backend, (gpulap_completion_options){.allocator = options.allocator}, error);
    if (!completion || !settle_options(&options, backend, error)) {
        gpulap_completion_destroy(completion);
        return NULL;
    }
    gpulap_profiler *profiler = lap_allocate(&options.allocator, sizeof *profiler);
    if (!profiler) {
        gpulap_completion_destroy(completion);
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    }
    profiler->generation = lap_generation;
    profiler->backend = backend;
    profiler->completion = completion;
    profiler->options = options;
    lap_completion_lend(completion, true);
    lap_begin_life(profiler, LAP_PROFILER_LIFE);
    lap_begin_life(&profiler->inspector, LAP_INSPECTOR_LIFE);
    if (start(profiler, error))
        return profiler;
    free_profiler(profiler);
    return NULL;
}

gpulap_completion *gpulap_profiler_completion(gpulap_profiler *profiler) {
    return LAP_OWN(profiler) ? profiler->completion : NULL;
}

gpulap_inspector *gpulap_profiler_inspector(gpulap_profiler *profiler) {
    return LAP_OWN(profiler) ? &profiler->inspector : NULL;
}

const gpulap_summary *gpulap_live(gpulap_profiler *profiler) {
    return LAP_OWN(profiler) ? lap_summarise_shared(&profiler->inspector, NULL) : NULL;
}

gpulap_status gpulap_destroy(gpulap_profiler *profiler, int64_t timeout_ns) {
    if (!LAP_OWN(profiler))
        return GPULAP_OK;
    if (lap_reentered(profiler))
        return GPULAP_ERROR_REENTERED;
    gpulap_status status = lap_finish_frames(profiler, timeout_ns);
    gpulap_info info = lap_current_info(profiler);
    if (profiler->sink.settle)
        profiler->sink.settle(profiler->sink.user, &info, true);
    if (!LAP_ONLY_DRIVEN && profiler->writer) {
        gpulap_error outcome = lap_writer_close(profiler->writer, &info);
        if (*outcome.message && profiler->options.logger.write)
            profiler->options.logger.write(profiler->options.logger.user, outcome.message);
        status = outcome.status ? outcome.status : status;
    }
    free_profiler(profiler);
    return status;
}
