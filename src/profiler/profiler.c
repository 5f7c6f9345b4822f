/* A profiler's creation and destruction. */
#include "profiler/profiler.h"

#include "base/error.h"
#include "base/lives.h"
#include "frames/boundaries.h"
#include "frames/delivery.h"
#include "frames/life.h"
#include "profiler/collect.h"

enum {
    DEFAULT_WINDOW = 120,
    MAX_WINDOW = 1 << 16,
    DEFAULT_READBACKS = 1024,
    MAX_READBACKS = 1 << 16
};

static bool settle_options(gpulap_options *options, const lap_backend *backend,
                           gpulap_error *error) {
    options->window = options->window ? options->window : DEFAULT_WINDOW;
    options->max_readbacks = options->max_readbacks ? options->max_readbacks : DEFAULT_READBACKS;
    if (!gpulap_detail_name(options->detail) || options->detail == LAP_DETAIL_UNKNOWN)
        lap_fail(error, GPULAP_ERROR_ARGUMENT, "%d is not a gpulap_detail", options->detail);
    else if (options->window > MAX_WINDOW)
        lap_fail(error, GPULAP_ERROR_LIMIT, "window is above %d", MAX_WINDOW);
    else if (options->max_readbacks > MAX_READBACKS)
        lap_fail(error, GPULAP_ERROR_LIMIT, "max_readbacks is above %d", MAX_READBACKS);
    else if (!(options->overhead >= 0 && options->overhead <= 1))
        lap_fail(error, GPULAP_ERROR_ARGUMENT, "overhead must be from 0 to 1: 0.01 is one percent");
    else if (options->fence_wait && !lap_can_block(backend))
        lap_fail(error, GPULAP_ERROR_WOULD_BLOCK, "fence_wait blocks, which a browser cannot do");
    else if (options->overhead > 0 && options->detail == GPULAP_DETAIL_DISPATCHES)
        lap_fail(
            error, GPULAP_ERROR_ARGUMENT,
            "overhead cannot estimate the cost of the dispatches detail: use the option every");
    else
        return true;
    return false;
}

static lap_frames_device describe_device(const gpulap_profiler *profiler) {
    const lap_backend *backend = profiler->backend;
    return (lap_frames_device){
        .name = backend->device,
        .driver = backend->driver,
        .api = backend->api,
        .software = backend->software,
        .now = backend->now,
        .now_step_ns = backend->now_step_ns,
        .tick_ns = backend->tick_ns,
        .period_from_driver = backend->period_from_driver,
        .pass_stamps = backend->pass_stamps,
        .encoder_stamps = backend->encoder_stamps,
        .in_pass_stamps = backend->in_pass_stamps,
        .needs_both_stamps = backend->needs_both_stamps,
        .can_bracket = backend->encoder_stamps || backend->stamps_by_empty_pass,
        .lost = lap_completion_lost_flag(profiler->completion),
    };
}

/* Leaves nothing to free if it fails. */
static bool make_pool(gpulap_profiler *profiler, lap_backend *backend,
                      const gpulap_options *options) {
    gpulap_allocator *allocator = &profiler->frames.options.allocator;
    *allocator = options->allocator;
    if (lap_pool_init(&profiler->pool, backend, allocator, options->max_readbacks))
        return true;
    lap_pool_free(&profiler->pool);
    return false;
}

gpulap_profiler *lap_profiler_create(lap_backend *backend, gpulap_options options, size_t size,
                                     gpulap_error *error) {
    gpulap_completion *completion = lap_completion_create(
        backend, (gpulap_completion_options){.allocator = options.allocator}, error);
    if (!completion || !settle_options(&options, backend, error)) {
        gpulap_completion_destroy(completion);
        return NULL;
    }
    gpulap_profiler *profiler = lap_allocate(&options.allocator, size);
    if (!profiler || !make_pool(profiler, backend, &options)) {
        lap_free(&options.allocator, profiler);
        gpulap_completion_destroy(completion);
        return lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
    }
    profiler->generation = lap_generation;
    profiler->backend = backend;
    profiler->completion = completion;
    lap_completion_lend(completion, true);
    lap_begin_life(profiler, LAP_PROFILER_LIFE);
    lap_encoders_init(&profiler->encoders);
    lap_mutex_init(&profiler->recent.mutex);
    lap_frames *frames = &profiler->frames;
    lap_frames_device device = describe_device(profiler);
    lap_frames_init(frames, &options, &device);
    if (!frames->fenced && !lap_pool_has_page(&profiler->pool))
        lap_frames_use_fences(frames, GPULAP_REASON_NO_SLOTS);
    return profiler;
}

gpulap_status lap_profiler_close(gpulap_profiler *profiler, int64_t timeout_ns) {
    lap_frames *frames = &profiler->frames;
    lap_frames_end(frames, LAP_BY_EXIT);
    gpulap_status status = gpulap_flush(profiler, timeout_ns);
    lap_completion_close(profiler->completion);
    /* Callbacks may have begun another frame. */
    lap_frames_end(frames, LAP_BY_EXIT);
    lap_collect_nothing_more(profiler);
    lap_frames_deliver(frames);
    /* What on_frame recorded just now is let go, or there might be no end. */
    lap_collect_nothing_more(profiler);
    lap_abandon_entries(profiler, true);
    lap_frames_close_sinks(frames);
    return status;
}

void lap_profiler_free(gpulap_profiler *profiler) {
    gpulap_allocator allocator = profiler->frames.options.allocator;
    lap_end_life(profiler, LAP_PROFILER_LIFE);
    for (lap_batch *batch = profiler->free_batches, *next; batch; batch = next) {
        next = batch->next;
        lap_batch_free(profiler, batch);
    }
    lap_free(&allocator, profiler->spare_commands.items);
    lap_pool_free(&profiler->pool);
    lap_completion_lend(profiler->completion, false);
    gpulap_completion_destroy(profiler->completion);
    lap_encoders_free(&profiler->encoders);
    lap_mutex_free(&profiler->recent.mutex);
    lap_frames_free(&profiler->frames);
    lap_free(&allocator, profiler);
}

gpulap_completion *gpulap_profiler_completion(gpulap_profiler *profiler) {
    return LAP_OWN(profiler) ? profiler->completion : NULL;
}
