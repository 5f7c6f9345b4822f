/* wgpu-native, versions 27 and 29. */
#include "webgpu/answers.h"
#include "webgpu/backend.h"
#include "webgpu/own_work.h"

#include <string.h>

static void drop_canary(const lap_webgpu *gpu, lap_canary *canary) {
    if (canary->buffer)
        gpu->api->BufferRelease(canary->buffer);
    lap_signals_release(canary->signals);
    *canary = (lap_canary){0};
}

/* On a live device. One whose map is pending is replaced: an unmap could race a poll's map. */
static bool ready_canary(lap_webgpu *gpu, lap_canary *canary) {
    if (canary->buffer && canary->signals->items->answer == LAP_SUCCEEDED) {
        gpu->api->BufferUnmap(canary->buffer);
        return true;
    }
    lap_signals *signals = lap_signals_create(1);
    drop_canary(gpu, canary);
    if (signals)
        *canary =
            (lap_canary){lap_create_unchecked(gpu, LAP_MAP_BUFFER, LAP_SCRATCH_BYTES), signals};
    return canary->buffer != NULL;
}

static bool start(lap_webgpu *gpu) {
    gpu->base.tick_ns = gpu->api->QueueGetTimestampPeriod(gpu->queue);
    gpu->base.submit_checks_device = true;
    lap_mutex_init(&gpu->canary_mutex);
    return !gpu->base.destroyed_unnoticed || ready_canary(gpu, gpu->canaries);
}

static void stop(lap_webgpu *gpu) {
    for (size_t index = 0; index < LAP_CANARIES; index++)
        drop_canary(gpu, &gpu->canaries[index]);
    lap_mutex_free(&gpu->canary_mutex);
}

/* The result is declared as four bytes, but is one, with junk above it. */
static bool poll_device(lap_webgpu *gpu) {
    return (uint8_t)gpu->api->DevicePoll(gpu->device, false, NULL);
}

/* It neither says that a device was destroyed nor fails its work-done callbacks, so this tries
 * something that only a lost device refuses. With no memory for that, it cannot be trusted. */
static bool alive(lap_webgpu *gpu) {
    lap_lock(&gpu->canary_mutex);
    const lap_canary *canary = &gpu->canaries[gpu->next_canary];
    bool allowed = canary->buffer != NULL;
    if (allowed) {
        lap_signal_arm(canary->signals->items);
        allowed = lap_ask_to_map_quietly(gpu->api, gpu->device, canary->buffer, 0,
                                         canary->signals->items);
    }
    if (allowed) {
        gpu->next_canary = (gpu->next_canary + 1) % LAP_CANARIES;
        ready_canary(gpu, &gpu->canaries[gpu->next_canary]);
    } else {
        drop_canary(gpu, &gpu->canaries[gpu->next_canary]);
    }
    lap_unlock(&gpu->canary_mutex);
    return allowed;
}

/* A lost device refuses any buffer. With none to map yet, only a scope can show that. */
static bool is_lost(const lap_api *api, WGPUDevice device) {
    lap_caught caught;
    lap_catch_errors(api, device);
    WGPUBuffer probe = api->DeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){
                    .label = LAP_OWN_LABEL, .usage = WGPUBufferUsage_CopyDst, .size = 4});
    bool made = lap_caught_nothing(api, device, &caught);
    if (probe)
        api->BufferRelease(probe);
    if (!made && lap_return_stray_error(api, device, &caught, "label = 'gpulap'"))
        return strstr(caught.message, "device is lost") != NULL;
    return !made && caught.type != WGPUErrorType_OutOfMemory;
}

/* The features are wgpu.h's TimestampQueryInsideEncoders and TimestampQueryInsidePasses. */
const lap_implementation lap_wgpu_native = {.encoder_stamps = (WGPUFeatureName)0x00030024,
                                            .in_pass_stamps = (WGPUFeatureName)0x00030025,
                                            .start = start,
                                            .stop = stop,
                                            .poll = poll_device,
                                            .alive = alive,
                                            .is_lost = is_lost,
                                            .needs_guards = true};
