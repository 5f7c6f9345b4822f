/* Pace: a frame loop that shares its GPU. It caps the frame rate, and offers the GPU to other jobs
 * (a turn, in gpulap/job.h) after every 50 ms of GPU work or 0.4 s of wall time.
 * docs/reference/pacing.md has the rules.
 *
 * Use a pace from one thread at a time, and never from its own callbacks or its profiler's. Every
 * call accepts a NULL pace, and gpulap_pace_frame then only draws. Nothing here needs WebGPU. */
#ifndef GPULAP_PACE_H
#define GPULAP_PACE_H

#include "job.h"
#include "profiler.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_pace gpulap_pace;

/* Replaces the system's clock and the queue. A zeroed struct selects the real ones. Otherwise, set
 * all four functions. */
typedef struct gpulap_frame_clock {
    int64_t (*now)(void *user);
    void (*sleep)(void *user, int64_t ns);
    void (*turn)(void *user, int64_t work_ns, int64_t longest_ns);
    int64_t (*frozen)(void *user); /* As gpulap_frozen_ns. */
    void *user;
} gpulap_frame_clock;

/* Receives a run's progress. Either function may be NULL. */
typedef struct gpulap_sink {
    /* Called after each turn, and at the finish. The rate leaves out frozen time. */
    void (*progress)(void *user, uint64_t done, uint64_t planned, double fps);
    void (*end)(void *user, bool ok);
    void *user;
} gpulap_sink;

typedef struct gpulap_tally {
    gpulap_sink sink;
    uint64_t planned; /* Frames. Only passed on to the sink. */
} gpulap_tally;

/* Zero selects each default. If you supply a clock, environment variables are ignored. */
typedef struct gpulap_pace_options {
    /* The frame rate cap. A negative or non-finite value means no cap. The default is 60, but there
     * is no default cap under PFX_UNCAPPED=1, in a browser, or if you supply a clock. In a browser,
     * a cap is refused unless you supply a clock. */
    double fps;
    int64_t turn_wall_ns; /* The longest time between turns. Default PFX_TURN_WALL_MS, or 0.4 s. */

    /* Optional, and borrowed. The pace takes each frame's GPU time from the profiler when that time
     * arrives, and flushes the profiler before it gives up the GPU. End the profiler's frame before
     * the pace's. */
    gpulap_profiler *profiler;
    gpulap_drain drain; /* Also called before the GPU is given up. */

    gpulap_tally tally;
    gpulap_frame_clock clock;
    gpulap_allocator allocator;
} gpulap_pace_options;

/* Use gpulap_pace_create. The size lets options grow between releases. */
GPULAP_API gpulap_pace *gpulap_pace_create_sized(const gpulap_pace_options *options, size_t size,
                                                 gpulap_error *error);

/* Returns a pace, which gpulap_pace_finish frees, or NULL with the cause in *error. The options and
 * error may be NULL. */
static inline gpulap_pace *gpulap_pace_create(const gpulap_pace_options *options,
                                              gpulap_error *error) {
    return gpulap_pace_create_sized(options, sizeof *options, error);
}

/* Each of these three calls ends a frame. It BLOCKS while other jobs take their turn, and until the
 * next frame is due.
 *
 * gpulap_pace_frame times the callback, which draws the frame and returns its GPU time or
 * GPULAP_NO_TIME. For the other two, cpu_ns is how long the frame took, or GPULAP_NO_TIME for all
 * the time since the previous frame. The CPU time counts as the frame's work if there is no GPU
 * time above 0. */
GPULAP_API void gpulap_pace_frame(gpulap_pace *pace, int64_t (*draw)(void *user), void *user);
GPULAP_API void gpulap_pace_after(gpulap_pace *pace, int64_t cpu_ns);
GPULAP_API void gpulap_pace_after_gpu(gpulap_pace *pace, int64_t cpu_ns, int64_t gpu_ns);

/* Reports the remaining work and progress, calls the sink's `end`, and frees the pace. It BLOCKS to
 * flush the profiler if ok is true, and under pgpu to take a last turn. */
GPULAP_API void gpulap_pace_finish(gpulap_pace *pace, bool ok);

typedef struct gpulap_frames {
    int64_t p50_ns, p95_ns, p99_ns, max_ns;
    double fps; /* One second over p50_ns, or NaN if that is 0. */
} gpulap_frames;

/* Computes percentiles of frame times, and sorts the times in place. Percentile q is the time at
 * index round((count - 1) * q), as in pfx, and not the nearest rank. Returns GPULAP_ERROR_ARGUMENT
 * if there are no times, or if one is negative. Any thread may call it. */
GPULAP_API gpulap_status gpulap_frames_of(int64_t *times_ns, size_t count, gpulap_frames *frames);

#ifdef __cplusplus
}
#endif
#endif
