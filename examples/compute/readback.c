#include "readback.h"

#include <string.h>

void readback_create(readback *ring, const example_device *gpu) {
    *ring = (readback){0};
    WGPUBufferDescriptor descriptor = {.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                       .size = sizeof(answer)};
    for (size_t slot = 0; slot < READBACK_SLOTS; slot++)
        ring->buffers[slot] = wgpuDeviceCreateBuffer(gpu->device, &descriptor);
}

WGPUBuffer readback_next(const readback *ring) {
    return ring->buffers[ring->requested % READBACK_SLOTS];
}

bool readback_has_room(const readback *ring) {
    return ring->requested - ring->taken < READBACK_SLOTS;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *kept, void *unused) {
    (void)message, (void)unused;
    *(WGPUMapAsyncStatus *)kept = status;
}

void readback_request(readback *ring) {
    size_t slot = ring->requested++ % READBACK_SLOTS;
    ring->statuses[slot] = 0;
    wgpuBufferMapAsync(ring->buffers[slot], WGPUMapMode_Read, 0, sizeof(answer),
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped,
                                                   .userdata1 = &ring->statuses[slot]});
}

bool readback_take(readback *ring, answer *found) {
    size_t slot = ring->taken % READBACK_SLOTS;
    if (ring->taken == ring->requested || ring->statuses[slot] != WGPUMapAsyncStatus_Success)
        return false;
    memcpy(found, wgpuBufferGetConstMappedRange(ring->buffers[slot], 0, sizeof *found),
           sizeof *found);
    wgpuBufferUnmap(ring->buffers[slot]);
    ring->taken++;
    return true;
}

void readback_release(readback *ring) {
    for (size_t slot = 0; slot < READBACK_SLOTS; slot++)
        wgpuBufferRelease(ring->buffers[slot]);
}
