/* Pace: a frame loop that shares its GPU. It caps the frame rate, and takes a turn (gpulap/job.h)
 * after each 50 ms of GPU work or 0.4 s of wall time. docs/reference/pacing.md has the rules.
 *
 * One thread at a time may use a pace, and not from within its own callbacks or its profiler's.
 * Each call accepts a NULL pace, and then only draws. Nothing here needs WebGPU. */
#ifndef GPULAP_PACE_H
#define GPULAP_PACE_H

#include "job.h"
#include "profiler.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_pace gpulap_pace;

/* Stands in for the system's clock and the queue. All zeros selects those; otherwise each of the
 * four functions is needed. */
typedef struct gpulap_frame_clock {
    int64_t (*now)(void *user);
    void (*sleep)(void *user, int64_t ns);
    void (*turn)(void *user, int64_t work_ns, int64_t longest_ns);
    int64_t (*frozen)(void *user); /* As gpulap_frozen_ns. */
    void *user;
} gpulap_frame_clock;

/* Hears how a run is going. Either function may be NULL. */
typedef struct gpulap_sink {
    /* After each turn, and at the finish. The rate leaves out frozen time. */
    void (*progress)(void *user, uint64_t done, uint64_t planned, double fps);
    void (*end)(void *user, bool ok);
    void *user;
} gpulap_sink;

typedef struct gpulap_tally {
    gpulap_sink sink;
    uint64_t planned; /* Frames. Only passed on to the sink. */
} gpulap_tally;

/* Zero selects each default. With a clock of the caller's, the environment is ignored. */
typedef struct gpulap_pace_options {
    double fps;           /* The cap; none if negative or not finite. By default 60, or none under
                             PFX_UNCAPPED=1, in a browser or with a clock of the caller's. A
                             browser refuses a cap without such a clock. */
    int64_t turn_wall_ns; /* The longest time between turns. Default PFX_TURN_WALL_MS, or 0.4 s. */

    /* Borrowed. A frame's GPU time is then taken from it, when that arrives, and it is flushed
     * before the GPU is given up. End its frame before the pace's. */
    gpulap_profiler *profiler;
    gpulap_drain drain; /* Also called before the GPU is given up. */

    gpulap_tally tally;
    gpulap_frame_clock clock;
    gpulap_allocator allocator;
} gpulap_pace_options;

/* Use gpulap_pace_create. The size lets options grow between releases. */
GPULAP_API gpulap_pace *gpulap_pace_create_sized(const gpulap_pace_options *options, size_t size,
                                                 gpulap_error *error);

/* A pace for gpulap_pace_finish to free, or NULL with the cause in *error. Options and error may
 * be NULL. */
static inline gpulap_pace *gpulap_pace_create(const gpulap_pace_options *options,
                                              gpulap_error *error) {
    return gpulap_pace_create_sized(options, sizeof *options, error);
}

/* Each of these three ends a frame, and BLOCKS for any turn and until the next frame is due.
 *
 * The first times the callback, which draws and returns its GPU time or GPULAP_NO_TIME. For the
 * others, cpu_ns is what the frame took, or GPULAP_NO_TIME for all the time since the last. It
 * counts as the frame's work where there is no GPU time above 0. */
GPULAP_API void gpulap_pace_frame(gpulap_pace *pace, int64_t (*draw)(void *user), void *user);
GPULAP_API void gpulap_pace_after(gpulap_pace *pace, int64_t cpu_ns);
GPULAP_API void gpulap_pace_after_gpu(gpulap_pace *pace, int64_t cpu_ns, int64_t gpu_ns);

/* Reports the work and progress that are left, tells the sink of the end, and frees the pace.
 * BLOCKS to flush the profiler if ok, and under pgpu for a last turn. */
GPULAP_API void gpulap_pace_finish(gpulap_pace *pace, bool ok);

typedef struct gpulap_frames {
    int64_t p50_ns, p95_ns, p99_ns, max_ns;
    double fps; /* One second over p50_ns, or NaN if that is 0. */
} gpulap_frames;

/* Sorts the times in place. Percentile q is the one at index round((count - 1) * q), as pfx has
 * it, and not the nearest rank. GPULAP_ERROR_ARGUMENT if there are none, or one is negative. Any
 * thread. */
GPULAP_API gpulap_status gpulap_frames_of(int64_t *times_ns, size_t count, gpulap_frames *frames);

#ifdef __cplusplus
}
#endif
#endif
