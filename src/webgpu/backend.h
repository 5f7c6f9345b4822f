/* The backend's state, shared by the files in this folder. */
#ifndef LAP_WEBGPU_BACKEND_H
#define LAP_WEBGPU_BACKEND_H

#include "base/platform.h"
#include "profiler/backend.h"
#include "webgpu/api.h"

#define LAP_OWN_LABEL ((WGPUStringView){"gpulap", WGPU_STRLEN})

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
    gpulap_allocator allocator;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUBuffer scratch;    /* Written to for the side effects, and never read. */
    bool hears_of_destroy; /* The profiler is told before the device is destroyed. */
    int64_t created_ns;
    _Atomic(lap_llvmpipe) llvmpipe;
} lap_webgpu;

/* Error scopes belong to the device, not to a thread, so two of ours must not interleave. No call
 * made under this lock can run the program's callbacks. */
extern lap_mutex lap_error_scopes;

/* The table must outlive the backend. The adapter may be NULL. */
lap_backend *lap_webgpu_backend(const lap_api *api, WGPUAdapter adapter, WGPUDevice device,
                                gpulap_allocator allocator, gpulap_error *error);

#endif
