/* wgpu-native, versions 27 and 29. */
#include "webgpu/answers.h"
#include "webgpu/backend.h"

static bool start(lap_webgpu *gpu) {
    gpu->base.tick_ns = gpu->api->QueueGetTimestampPeriod(gpu->queue);
    gpu->base.submit_checks_device = true;
    return true;
}

/* The result is declared as four bytes, but is one, with junk above it. */
static bool poll_device(lap_webgpu *gpu) {
    return (uint8_t)gpu->api->DevicePoll(gpu->device, false, NULL);
}

/* It neither says that a device was destroyed nor fails its work-done callbacks, so this tries
 * something that only a lost device refuses. It tries again, since the scope can catch another
 * thread's error. */
static bool alive(lap_webgpu *gpu) {
    for (int tries = 0; gpu->scratch && tries < 3; tries++) {
        lap_catch_errors(gpu->api, gpu->device);
        gpu->api->QueueWriteBuffer(gpu->queue, gpu->scratch, 0, "", 0);
        if (lap_caught_nothing(gpu->api, gpu->device, NULL))
            return true;
    }
    return false;
}

/* A lost device refuses any buffer. */
static bool is_lost(const lap_api *api, WGPUDevice device) {
    lap_caught caught;
    lap_catch_errors(api, device);
    WGPUBuffer probe = api->DeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){
                    .label = LAP_OWN_LABEL, .usage = WGPUBufferUsage_CopyDst, .size = 4});
    bool made = lap_caught_nothing(api, device, &caught);
    if (probe)
        api->BufferRelease(probe);
    return !made && caught.type != WGPUErrorType_OutOfMemory;
}

/* The features are wgpu.h's TimestampQueryInsideEncoders and TimestampQueryInsidePasses. */
const lap_implementation lap_wgpu_native = {.encoder_stamps = (WGPUFeatureName)0x00030024,
                                            .in_pass_stamps = (WGPUFeatureName)0x00030025,
                                            .start = start,
                                            .poll = poll_device,
                                            .alive = alive,
                                            .is_lost = is_lost,
                                            .needs_guards = true};
