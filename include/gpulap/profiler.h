/* The profiler's calls that take no WebGPU object. Make one with gpulap_create (gpulap/webgpu.h).
 *
 * Any thread may call these functions, and none blocks unless it says so. Each accepts a NULL
 * profiler and then does nothing. In a forked child, a profiler of the parent's counts as NULL.
 * Names are UTF-8 and are copied. */
#ifndef GPULAP_PROFILER_H
#define GPULAP_PROFILER_H

#include "completion.h"
#include "findings.h"

/* Count your uploads under this name, and gpulap can attribute hitches to them. */
#define GPULAP_UPLOADED_BYTES "uploaded bytes"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gpulap_profiler gpulap_profiler;

/* Zero selects each default. */
typedef struct gpulap_options {
    /* The path of the recording. An earlier file there is replaced once there is a frame. A
     * separate thread writes the file, and only one profiler at a time may use a path. */
    const char *recording;
    gpulap_detail detail;

    /* Receives each frame, in order, from inside gpulap_end_frame, gpulap_poll, gpulap_flush or
     * gpulap_destroy. The frame is valid only during the call. The callback may call anything
     * except gpulap_flush and gpulap_destroy. */
    void (*on_frame)(void *user, const gpulap_frame *frame);
    void *user;

    uint32_t window;        /* How many calls or frames gpulap_live covers. Default 120. */
    uint32_t max_readbacks; /* Encoders awaiting results; more go untimed. Default 1,024. */
    bool fence_wait;        /* At the fence detail, each submit BLOCKS until its work is done. That
                               gives narrow bounds, and stops the CPU running ahead of the GPU. */
    gpulap_allocator allocator;
    gpulap_logger logger;

    /* The next three options time only some frames. The other frames get no timestamps and do not
     * reach on_frame, but their lengths, pipeline builds and uploaded bytes are kept. */
    /* Times one frame, picked at random, out of this many. 1 also turns off reference frames, so
     * that every pass of every frame is timed. */
    uint32_t every;
    /* A budget for the estimated overhead, as a fraction of wall time, such as 0.01. gpulap chooses
     * `every` as the program runs, and may change the detail from spans to laps. */
    double overhead;
    bool keep_detail; /* Stops `overhead` from changing the detail. */

    /* At the dispatches detail, splits passes even if the device has in-pass timestamps. */
    bool split_passes;
} gpulap_options;

/* A CPU scope in progress. It is a plain value: pass it to gpulap_end_cpu, or just drop it. Other
 * profilers ignore it, and begin_ns has no meaning outside gpulap. */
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

/* Adds a finite, non-negative amount to this frame's counter. Returns GPULAP_ERROR_LIMIT if there
 * is no room for another name. */
GPULAP_API gpulap_status gpulap_count(gpulap_profiler *profiler, const char *name, double amount);

/* Ends a frame, which holds the work submitted since the previous call, and delivers earlier frames
 * whose results have arrived. It may poll the device, which can run the program's own WebGPU
 * callbacks. */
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

/* Returns the profiler's completion, borrowed. Waiting on it also narrows the bounds of times at
 * the fence detail. */
GPULAP_API gpulap_completion *gpulap_profiler_completion(gpulap_profiler *profiler);

/* Ends the last frame if it holds anything, blocks as gpulap_flush does, blocks until the recording
 * is written, and frees the profiler. Frames that are still pending are delivered as unfinished.
 * The device may already be released or destroyed. No other call may be in progress. Returns an
 * error if the recording could not be written, and otherwise the status of the flush. */
GPULAP_API gpulap_status gpulap_destroy(gpulap_profiler *profiler, int64_t timeout_ns);

#ifdef __cplusplus
}
#endif
#endif
