#include "library/profiler.h"

#include "base/error.h"
#include "base/lives.h"
#include "frames/delivery.h"
#include "frames/life.h"

/* Under one lock, so that the panels' frames and their summary agree. */
static void inspect_frame(void *user, const lap_frame *frame, const gpulap_info *info) {
    (void)info;
    lap_library_profiler *library = user;
    lap_lock(&library->inspector.mutex);
    lap_inspector_add(library->inspector.core, frame);
    lap_feed_add(library->feed, library->inspector.core, frame);
    lap_unlock(&library->inspector.mutex);
}

static void drop_runs(void *user, const lap_graph_runs *runs, gpulap_reason reason) {
    lap_library_profiler *library = user;
    lap_lock(&library->inspector.mutex);
    lap_give_up_runs(&library->inspector.core->graphs, runs, reason);
    lap_unlock(&library->inspector.mutex);
}

static void record_frame(void *writer, const lap_frame *frame, const gpulap_info *info) {
    lap_writer_add(writer, frame, info);
}

static bool add_sinks(lap_library_profiler *library, gpulap_error *error) {
    lap_frames *frames = &library->bare.frames;
    const gpulap_options *options = &frames->options;
    library->inspector = (gpulap_inspector){
        .generation = lap_generation,
        .core = lap_inspector_create(options->window, &options->allocator),
        .names = &frames->names,
        .frames = frames,
    };
    lap_mutex_init(&library->inspector.mutex);
    lap_begin_life(&library->inspector, LAP_INSPECTOR_LIFE);
    if (!library->inspector.core) {
        lap_fail(error, GPULAP_ERROR_MEMORY, "out of memory");
        return false;
    }
    lap_frames_add_sink(frames, lap_recent_sink(&library->bare.recent));
    lap_frames_add_sink(frames,
                        (lap_sink){.add = inspect_frame, .drop_runs = drop_runs, .user = library});
    if (!options->recording)
        return true;
    gpulap_info info = lap_frames_describe(frames);
    library->writer = lap_writer_open(options->recording, &info, &options->allocator, error);
    if (library->writer)
        lap_frames_add_sink(frames, (lap_sink){.add = record_frame, .user = library->writer});
    return library->writer != NULL;
}

static void start_logging(lap_frames *frames) {
    static const char *const texts[] = {
        [LAP_LOG_FENCE] =
            "the device has no usable timestamps, so each submit is timed with a fence",
        [LAP_LOG_LATE] = "timestamps were zero or stale, so they are now resolved after the work",
        [LAP_LOG_SLOTS] = "no timestamp queries are free, so some passes go untimed",
        [LAP_LOG_SKIPPED] =
            "some spans go unrecorded, because a frame reached a limit or memory ran out",
        [LAP_LOG_BEHIND] = "results have fallen behind, so some frames go untimed",
        [LAP_LOG_ABANDONED] = "an encoder was neither submitted nor discarded through gpulap",
        [LAP_LOG_UNBALANCED] =
            "a scope was left open, ended without being begun, or begun outside its pass",
    };
    frames->log_texts = texts;
    if (frames->fenced && frames->info.fallback != GPULAP_MEASURED)
        lap_log_once(frames, LAP_LOG_FENCE);
}

static void free_library(lap_library_profiler *library) {
    lap_end_life(&library->inspector, LAP_INSPECTOR_LIFE);
    lap_feed_free(library->feed);
    lap_inspector_destroy(library->inspector.core);
    lap_mutex_free(&library->inspector.mutex);
    lap_profiler_free(&library->bare);
}

gpulap_profiler *lap_library_create(lap_backend *backend, gpulap_options options,
                                    gpulap_error *error) {
    lap_library_profiler *library =
        lap_library_of(lap_profiler_create(backend, options, sizeof *library, error));
    if (!library)
        return NULL;
    start_logging(&library->bare.frames);
    if (!add_sinks(library, error)) {
        free_library(library);
        return NULL;
    }
    lap_frames_start(&library->bare.frames, (lap_window){0});
    return &library->bare;
}

gpulap_inspector *gpulap_profiler_inspector(gpulap_profiler *profiler) {
    lap_library_profiler *library = lap_library_of(profiler);
    return library ? &library->inspector : NULL;
}

const gpulap_summary *gpulap_live(gpulap_profiler *profiler) {
    lap_library_profiler *library = lap_library_of(profiler);
    return library ? lap_summarise_shared(&library->inspector, NULL) : NULL;
}

gpulap_status gpulap_destroy(gpulap_profiler *profiler, int64_t timeout_ns) {
    lap_library_profiler *library = lap_library_of(profiler);
    if (!library)
        return GPULAP_OK;
    if (lap_reentered(profiler))
        return GPULAP_ERROR_REENTERED;
    gpulap_status status = lap_profiler_close(profiler, timeout_ns);
    if (library->writer) {
        const gpulap_logger *logger = &profiler->frames.options.logger;
        gpulap_info info = lap_frames_describe(&profiler->frames);
        gpulap_error outcome = lap_writer_close(library->writer, &info);
        if (*outcome.message && logger->write)
            logger->write(logger->user, outcome.message);
        status = outcome.status ? outcome.status : status;
    }
    free_library(library);
    return status;
}
