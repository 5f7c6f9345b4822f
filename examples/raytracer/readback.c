/* The part of resources.h that waits, which a browser cannot. */
#include "resources.h"

#include <wgpu.h>

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *mapped,
                      void *unused) {
    (void)message, (void)unused;
    *(bool *)mapped = status == WGPUMapAsyncStatus_Success;
}

const void *submit_and_read(const example_device *gpu, WGPUCommandEncoder encoder,
                            WGPUBuffer readable) {
    submit_as(gpu, NULL, encoder, "readback");
    if (gpu->errors)
        return NULL;
    size_t size = wgpuBufferGetSize(readable);
    bool mapped = false;
    WGPUBufferMapCallbackInfo callback = {
        .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_mapped, .userdata1 = &mapped};
    wgpuBufferMapAsync(readable, WGPUMapMode_Read, 0, size, callback);
    wgpuDevicePoll(gpu->device, true, NULL);
    return mapped ? wgpuBufferGetConstMappedRange(readable, 0, size) : NULL;
}
