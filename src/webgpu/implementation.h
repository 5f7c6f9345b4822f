/* What webgpu.h leaves to each implementation. */
#ifndef LAP_IMPLEMENTATION_H
#define LAP_IMPLEMENTATION_H

#include "webgpu/api.h"

struct lap_webgpu;

typedef struct lap_implementation {
    /* Its own features for stamps between passes and inside them, or 0. */
    WGPUFeatureName encoder_stamps, in_pass_stamps;
    /* Changes a device request so that stamps are as good as they can be. May be NULL. */
    void (*refine_request)(WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                           gpulap_features *storage);

    /* Fills in its part of a new backend. Returns false when out of memory. */
    bool (*start)(struct lap_webgpu *gpu);
    /* Undoes that, even if it failed. May be NULL. */
    void (*stop)(struct lap_webgpu *gpu);
    /* As in lap_backend_operations. */
    bool (*poll)(struct lap_webgpu *gpu);
    bool (*alive)(struct lap_webgpu *gpu);
    /* Where a refusal is heard too late, this foresees it. Returns false for one. May be NULL. */
    bool (*before_query_set)(struct lap_webgpu *gpu);
    /* Whether a device is lost, where asking costs it nothing and needs no backend. May be NULL. */
    bool (*is_lost)(const lap_api *api, WGPUDevice device);

    /* Once a device is destroyed, mapping its buffers is an error and reading them aborts. And an
     * error scope would catch other threads' errors. */
    bool needs_guards;
} lap_implementation;

extern const lap_implementation lap_wgpu_native, lap_dawn, lap_browser;

static inline const lap_implementation *lap_implementation_of(const lap_api *api) {
#if defined(LAP_BROWSER_HEADER)
    (void)api;
    return &lap_browser;
#else
    return api->DevicePoll ? &lap_wgpu_native : &lap_dawn;
#endif
}

#endif
