/* Opens a WebGPU device for the examples, tests and benchmarks. */
#ifndef EXAMPLE_DEVICE_H
#define EXAMPLE_DEVICE_H

#include "spelling.h"

typedef struct example_device {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    char name[256];
    bool software;
    _Atomic unsigned errors; /* Uncaptured so far. Each is also printed, unless quiet. */
    bool quiet;
} example_device;

/* The first step, apart so that a window's surface can be made before the adapter is chosen. */
bool example_open_instance(example_device *gpu);

/* Takes the fastest adapter, one that can present to the surface if there is one. */
bool example_open_adapter(example_device *gpu, WGPUSurface surface);

/* Takes lavapipe, even beside a GPU. */
bool example_open_software_adapter(example_device *gpu);

/* The descriptor's error callback is replaced. *gpu must not move afterwards. */
bool example_open_device(example_device *gpu, WGPUDeviceDescriptor descriptor);

/* All three steps, without a window. Each step prints why it failed. */
bool example_open(example_device *gpu, bool timestamps);

/* In a browser, this takes the place of all those. It calls back later, with no device on failure.
 */
void example_open_later(example_device *gpu, void (*then)(example_device *gpu));

static inline void example_close(example_device *gpu) {
    if (gpu->queue)
        wgpuQueueRelease(gpu->queue);
    if (gpu->device)
        wgpuDeviceRelease(gpu->device);
    if (gpu->adapter)
        wgpuAdapterRelease(gpu->adapter);
    if (gpu->instance)
        wgpuInstanceRelease(gpu->instance);
    *gpu = (example_device){.errors = gpu->errors};
}

static inline WGPUShaderModule example_shader(const example_device *gpu, const char *wgsl) {
    example_wgsl source = {.chain.sType = EXAMPLE_WGSL, .code = example_text(wgsl)};
    return wgpuDeviceCreateShaderModule(
        gpu->device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
}

#endif
