/* The backend's state, shared by the files in this folder. */
#ifndef LAP_WEBGPU_BACKEND_H
#define LAP_WEBGPU_BACKEND_H

#include "base/platform.h"
#include "profiler/backend.h"
#include "webgpu/implementation.h"

#define LAP_OWN_LABEL LAP_STRING("gpulap")

enum {
    LAP_SCRATCH_BYTES = 4
};

typedef enum lap_llvmpipe {
    LAP_NOT_LLVMPIPE,
    LAP_MAYBE_LLVMPIPE,
    LAP_IS_LLVMPIPE
} lap_llvmpipe;

typedef struct lap_webgpu {
    lap_backend base;
    const lap_api *api;
    const lap_implementation *implementation;
    gpulap_allocator allocator;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUBuffer scratch;    /* Written to for the side effects, and never read. */
    bool hears_of_destroy; /* The profiler is told before the device is destroyed. */
    int64_t created_ns;
    _Atomic(lap_llvmpipe) llvmpipe;

    WGPUInstance instance; /* Dawn's. */
    /* Where a poll does not say whether the queue is empty, a work-done request finds out. */
    lap_signals *probe;
    _Atomic bool probing;
    double probed_submits;
} lap_webgpu;

/* Returns false when out of memory. */
bool lap_start_probing(lap_webgpu *gpu);
/* Returns false, having done nothing, while the last probe is unanswered. */
bool lap_probe_queue(lap_webgpu *gpu);

static inline lap_answer lap_probe_answer(const lap_webgpu *gpu) {
    return gpu->probe->items->answer;
}

/* The table must outlive the backend. The adapter may be NULL. */
lap_backend *lap_webgpu_backend(const lap_api *api, WGPUAdapter adapter, WGPUDevice device,
                                gpulap_allocator allocator, gpulap_error *error);

#endif
