/* The profiler's calls that take no WebGPU object. Make one with gpulap_create (gpulap/webgpu.h).
 *
 * Any thread may call these functions, and none blocks unless it says so. Each accepts a NULL
 * profiler and then does nothing. In a forked child, a profiler of the parent's counts as NULL.
 * Names are UTF-8 and are copied. */
#ifndef GPULAP_PROFILER_H
#define GPULAP_PROFILER_H

#include "completion.h"
#include "findings.h"

/* The counter that hitches are explained by. */
#define GPULAP_UPLOADED_BYTES "uploaded bytes"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_profiler gpulap_profiler;

/* Zero selects each default. */
typedef struct gpulap_options {
    /* A file to create, or to replace once there is a frame. It is written by a thread of its own,
     * for one profiler at a time. */
    const char *recording;
    gpulap_detail detail;

    /* Gets each frame, in order, from inside gpulap_end_frame, gpulap_poll, gpulap_flush or
     * gpulap_destroy. The frame lasts for the call. It may call anything but those last two. */
    void (*on_frame)(void *user, const gpulap_frame *frame);
    void *user;

    uint32_t window;        /* Calls or frames behind each of gpulap_live's figures. Default 120. */
    uint32_t max_readbacks; /* Encoders awaiting results; more go untimed. Default 1,024. */
    bool fence_wait;        /* At the fence detail, each submit BLOCKS until its work is done. That
                               gives narrow bounds, and stops the CPU running ahead of the GPU. */
    gpulap_allocator allocator;
    gpulap_logger logger;

    /* Frames that these leave out take no stamps, and do not reach on_frame. Their intervals,
     * pipeline builds and uploaded bytes are kept. */
    uint32_t every; /* Times one frame, picked at random, in each run of this many. 1 also rules out
                       reference frames, so that every pass of every frame is stamped. */
    double overhead; /* A share of wall time, such as 0.01, that timing is estimated to stay within.
                        Sets `every` as the program runs, and may turn spans into laps. */
    bool keep_detail; /* Stops `overhead` from changing the detail. */

    bool split_passes; /* At the dispatches detail, splits even where there are in-pass stamps. */
} gpulap_options;

/* A begun CPU scope. A plain value: pass it to gpulap_end_cpu, or forget it. Another profiler
 * ignores it, and begin_ns means nothing outside gpulap. */
typedef struct gpulap_cpu_scope {
    const char *name;
    int64_t begin_ns;
} gpulap_cpu_scope;

/* Times code on this thread. A scope belongs to the frame in which it ends, and nests under the
 * scopes of that frame and thread that contain it. */
GPULAP_API gpulap_cpu_scope gpulap_begin_cpu(gpulap_profiler *profiler, const char *name);
GPULAP_API void gpulap_end_cpu(gpulap_profiler *profiler, gpulap_cpu_scope scope);

/* Ends a scope as gpulap_end_cpu does, and says what it did, for the findings. */
GPULAP_API void gpulap_end_activity(gpulap_profiler *profiler, gpulap_cpu_scope scope,
                                    gpulap_activity activity);

/* Adds a finite, non-negative amount to this frame's counter. A name for which there is no room is
 * refused with GPULAP_ERROR_LIMIT. */
GPULAP_API gpulap_status gpulap_count(gpulap_profiler *profiler, const char *name, double amount);

/* Ends a frame, which holds what was submitted since the last, and delivers earlier frames whose
 * results have come. May poll the device, which can run the program's own WebGPU callbacks. */
GPULAP_API void gpulap_end_frame(gpulap_profiler *profiler);

/* Polls the device and delivers the frames that are ready. A frame loop need not call it, but at
 * the fence detail each call narrows the bounds. */
GPULAP_API void gpulap_poll(gpulap_profiler *profiler);

/* Blocks until every ended frame is delivered, or for timeout_ns. In a browser it returns
 * GPULAP_ERROR_WOULD_BLOCK instead of waiting. */
GPULAP_API gpulap_status gpulap_flush(gpulap_profiler *profiler, int64_t timeout_ns);

/* Rolling statistics of the frames delivered so far. The profiler owns the summary, and the next
 * call replaces it, so call this from one thread. NULL when out of memory. */
GPULAP_API const gpulap_summary *gpulap_live(gpulap_profiler *profiler);

/* The profiler's own, borrowed. Waiting on it also narrows the fence detail's bounds. */
GPULAP_API gpulap_completion *gpulap_profiler_completion(gpulap_profiler *profiler);

/* Ends the last frame if it holds anything, blocks as gpulap_flush does, blocks until the
 * recording is written, and frees the profiler. Frames still pending are delivered as unfinished.
 * The device may be released or destroyed already. No other call may be in progress. Returns a
 * failure to write the recording, else the flush's status. */
GPULAP_API gpulap_status gpulap_destroy(gpulap_profiler *profiler, int64_t timeout_ns);

#ifdef __cplusplus
}
#endif
#endif
