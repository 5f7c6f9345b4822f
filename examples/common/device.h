/* Opens a WebGPU device for the examples, tests and benchmarks. */
#ifndef EXAMPLE_DEVICE_H
#define EXAMPLE_DEVICE_H

#include <gpulap/webgpu.h>

typedef struct example_device {
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice device;
    WGPUQueue queue;
    char name[256];
    bool software;
    _Atomic unsigned errors; /* Uncaptured so far. Each is also printed. */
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

void example_close(example_device *gpu);

static inline WGPUStringView example_text(const char *text) {
    return (WGPUStringView){text, WGPU_STRLEN};
}

WGPUShaderModule example_shader(const example_device *gpu, const char *wgsl);

#endif
