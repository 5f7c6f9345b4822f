#include "device.h"

#include <stdio.h>
#include <stdlib.h>

/* wgpu-native answers both requests before it returns. */
static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *gpu, void *unused) {
    (void)unused;
    if (status == WGPURequestAdapterStatus_Success)
        ((example_device *)gpu)->adapter = adapter;
    else
        fprintf(stderr,
                "No WebGPU adapter: %.*s\n"
                "Install a Vulkan driver; mesa-vulkan-drivers has one that needs no GPU.\n",
                (int)message.length, message.data);
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *gpu, void *unused) {
    (void)unused;
    if (status == WGPURequestDeviceStatus_Success)
        ((example_device *)gpu)->device = device;
    else
        fprintf(stderr, "No WebGPU device: %.*s\n", (int)message.length, message.data);
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *gpu, void *unused) {
    (void)device, (void)type, (void)unused;
    ((example_device *)gpu)->errors++;
    if (!((example_device *)gpu)->quiet)
        fprintf(stderr, "WebGPU error: %.*s\n", (int)message.length, message.data);
}

bool example_open_instance(example_device *gpu) {
    /* Mesa looks for Wayland even when nothing is shown, and prints errors if it has nowhere to
     * look. A made-up XDG_RUNTIME_DIR would crash the builds that keep their memory there. */
    if (!getenv("XDG_RUNTIME_DIR"))
        setenv("WAYLAND_DISPLAY", "/nonexistent", 0);
    *gpu = (example_device){.instance = wgpuCreateInstance(NULL)};
    if (!gpu->instance)
        fputs("WebGPU did not start.\n", stderr);
    return gpu->instance != NULL;
}

static bool open_adapter(example_device *gpu, WGPURequestAdapterOptions options) {
    WGPURequestAdapterCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_adapter, .userdata1 = gpu};
    wgpuInstanceRequestAdapter(gpu->instance, &options, callback);
    if (!gpu->adapter)
        return false;
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(gpu->adapter, &info);
    snprintf(gpu->name, sizeof gpu->name, "%.*s", (int)info.device.length, info.device.data);
    gpu->software = info.adapterType == WGPUAdapterType_CPU;
    wgpuAdapterInfoFreeMembers(info);
    return true;
}

bool example_open_adapter(example_device *gpu, WGPUSurface surface) {
    return open_adapter(
        gpu, (WGPURequestAdapterOptions){.powerPreference = WGPUPowerPreference_HighPerformance,
                                         .compatibleSurface = surface});
}

bool example_open_software_adapter(example_device *gpu) {
    return open_adapter(gpu, (WGPURequestAdapterOptions){.forceFallbackAdapter = true,
                                                         .backendType = WGPUBackendType_Vulkan});
}

bool example_open_device(example_device *gpu, WGPUDeviceDescriptor descriptor) {
    descriptor.uncapturedErrorCallbackInfo =
        (WGPUUncapturedErrorCallbackInfo){.callback = on_error, .userdata1 = gpu};
    WGPURequestDeviceCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_device, .userdata1 = gpu};
    wgpuAdapterRequestDevice(gpu->adapter, &descriptor, callback);
    if (gpu->device)
        gpu->queue = wgpuDeviceGetQueue(gpu->device);
    return gpu->device != NULL;
}

bool example_open(example_device *gpu, bool timestamps) {
    if (!example_open_instance(gpu) || !example_open_adapter(gpu, NULL))
        return false;
    WGPUDeviceDescriptor descriptor = {0};
    gpulap_features features;
    if (timestamps)
        gpulap_request_timestamps(gpu->adapter, &descriptor, &features);
    return example_open_device(gpu, descriptor);
}
