/* Opens a browser's device, with timestamps if it has them, through either of Emscripten's headers.
 */
#include "device.h"

#include <stdio.h>
#include <string.h>

/* How a callback's text and argument come, and how it is given. */
#ifdef WGPU_STRLEN
#define HEARS(message, gpu)                                                                        \
    WGPUStringView message, void *(gpu), __attribute__((unused)) void *unused
#define PRINTED(text) (int)(text).length, (text).data
#define CALLING(Kind, function, gpu)                                                               \
    (WGPU##Kind##CallbackInfo) {                                                                   \
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = (function), .userdata1 = (gpu)      \
    }
#else
#define HEARS(message, gpu) const char *(message), void *(gpu)
#define PRINTED(text) 4096, (text) ? (text) : ""
#define CALLING(Kind, function, gpu) function, gpu
#endif

static void (*when_open)(example_device *);

#ifdef WGPU_STRLEN
static void on_error(const WGPUDevice *device, WGPUErrorType type, HEARS(message, gpu)) {
    (void)device;
#else
static void on_error(WGPUErrorType type, HEARS(message, gpu)) {
#endif
    (void)type;
    ((example_device *)gpu)->errors++;
    fprintf(stderr, "WebGPU error: %.*s\n", PRINTED(message));
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, HEARS(message, user)) {
    example_device *gpu = user;
    if (status == WGPURequestDeviceStatus_Success) {
        gpu->device = device;
        gpu->queue = wgpuDeviceGetQueue(device);
#ifndef WGPU_STRLEN
        wgpuDeviceSetUncapturedErrorCallback(device, on_error, gpu);
#endif
    } else {
        fprintf(stderr, "No WebGPU device: %.*s\n", PRINTED(message));
    }
    when_open(gpu);
}

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, HEARS(message, user)) {
    example_device *gpu = user;
    if (status != WGPURequestAdapterStatus_Success) {
        fprintf(stderr, "No WebGPU adapter: %.*s\n", PRINTED(message));
        when_open(gpu);
        return;
    }
    gpu->adapter = adapter;
    WGPUAdapterInfo info = {0};
    wgpuAdapterGetInfo(adapter, &info);
    snprintf(gpu->name, sizeof gpu->name, "%.*s %.*s", PRINTED(info.vendor),
             PRINTED(info.architecture));
    gpu->software = strstr(gpu->name, "swiftshader") != NULL;
    wgpuAdapterInfoFreeMembers(info);

    WGPUDeviceDescriptor descriptor = {0};
    gpulap_features features;
    gpulap_request_timestamps(adapter, &descriptor, &features);
#ifdef WGPU_STRLEN
    descriptor.uncapturedErrorCallbackInfo =
        (WGPUUncapturedErrorCallbackInfo){.callback = on_error, .userdata1 = gpu};
#endif
    wgpuAdapterRequestDevice(adapter, &descriptor, CALLING(RequestDevice, on_device, gpu));
}

void example_open_later(example_device *gpu, void (*then)(example_device *)) {
    when_open = then;
    *gpu = (example_device){.instance = wgpuCreateInstance(NULL)};
    WGPURequestAdapterOptions options = {.powerPreference = WGPUPowerPreference_HighPerformance};
    wgpuInstanceRequestAdapter(gpu->instance, &options, CALLING(RequestAdapter, on_adapter, gpu));
}
