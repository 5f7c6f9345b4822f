/* The backend's state, shared by the files in this folder. */
#ifndef LAP_WEBGPU_BACKEND_H
#define LAP_WEBGPU_BACKEND_H

#include "base/platform.h"
#include "frames/adoption.h"
#include "profiler/backend.h"
#include "profiler/hooks.h"
#include "webgpu/implementation.h"

#define LAP_OWN_LABEL LAP_STRING("gpulap")

enum {
    LAP_SCRATCH_BYTES = 4,
    LAP_CANARIES = 4
};

typedef enum lap_llvmpipe {
    LAP_NOT_LLVMPIPE,
    LAP_MAYBE_LLVMPIPE,
    LAP_IS_LLVMPIPE
} lap_llvmpipe;

/* A buffer that is mapped only to learn whether the device will allow it. */
typedef struct lap_canary {
    WGPUBuffer buffer;
    lap_signals *signals;
} lap_canary;

typedef struct lap_webgpu {
    lap_backend base;
    const lap_api *api;
    const lap_implementation *implementation;
    gpulap_allocator allocator;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUBuffer scratch; /* Written to for the side effects, and never read. */
    int64_t created_ns;
    _Atomic(lap_llvmpipe) llvmpipe;
    /* Capture's, or NULL. Called just before and just after a query set of the pool is made. */
    void (*making_query_set)(bool begins);
    lap_informant informant; /* The library's, under gpulap record. */

    /* wgpu-native's. The next is unmapped, and has no map pending. */
    lap_mutex canary_mutex;
    lap_canary canaries[LAP_CANARIES];
    unsigned next_canary;

    WGPUInstance instance; /* Dawn's. */
    /* Where a poll does not say whether the queue is empty, a work-done request finds out. */
    lap_signals *probe;
    _Atomic bool probing;
    double probed_submits;
} lap_webgpu;

/* The table must outlive the backend. The adapter may be NULL. Capture's device is new, and it
 * hears of its destruction. */
lap_backend *lap_webgpu_backend(const lap_api *api, WGPUAdapter adapter, WGPUDevice device,
                                bool for_capture, gpulap_allocator allocator, gpulap_error *error);

#endif
