/* The WebGPU front end's state, shared by its parts.
 *
 * recorder.c records spans into an encoder's batch. submit.c hands them to the frames, and
 * collect.c fetches their ticks.
 *
 * Locks are taken in this order: an encoder's entry, the frames', then a CPU log or the completion.
 * None is held while the program's callbacks can run. */
#ifndef LAP_PROFILER_H
#define LAP_PROFILER_H

#include "base/forks.h"
#include "frames/frames.h"
#include "profiler/brackets.h"
#include "profiler/completion.h"
#include "profiler/encoders.h"
#include "profiler/fence.h"
#include "profiler/freshness.h"
#include "profiler/recent.h"

struct gpulap_profiler {
    uint32_t generation;
    lap_backend *backend;
    gpulap_completion *completion;
    _Atomic uint32_t submits_begun, submits_ended;
    _Atomic uint32_t collecting_thread; /* One at a time. Others, and callbacks, pass by. */
    _Atomic bool lost_track;            /* Of some encoder, which may yet be submitted. */

    /* The frames' lock guards the fields down to the next blank line. */
    lap_pool pool;
    lap_fence fence;
    uint64_t batches_numbered;
    lap_landmark landmark;
    lap_batch *first_in_flight, *last_in_flight, *free_batches;
    lap_commands spare_commands; /* For the next bracket. */

    lap_frames frames; /* Ahead of the large tables: WebAssembly spells a small offset shorter. */
    lap_recent recent;
    lap_encoders encoders;
};

/* Whether this is a callback from the very work that a flush would wait for. */
static inline bool lap_reentered(const gpulap_profiler *profiler) {
    uint32_t thread = lap_thread_number();
    return profiler->collecting_thread == thread || profiler->frames.delivering_thread == thread;
}

/* Owns the backend from here on, even on failure. Its `size` is at least a profiler's, and the rest
 * is zeroed, for the caller. Add sinks to its frames next, and then start those. */
gpulap_profiler *lap_profiler_create(lap_backend *backend, gpulap_options options, size_t size,
                                     gpulap_error *error);

/* Ends the last frame, flushes, delivers whatever is left, and settles the sinks. Blocks as
 * gpulap_flush does. It must not be reentered. */
gpulap_status lap_profiler_close(gpulap_profiler *profiler, int64_t timeout_ns);

/* For one that is closed, or was never started. */
void lap_profiler_free(gpulap_profiler *profiler);

#endif
