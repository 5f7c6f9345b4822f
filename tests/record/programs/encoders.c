/* Steps that encode and submit. */
#include "gpu.h"

#include <stdint.h>

static _Thread_local WGPUCommandEncoder current, set_aside;
static _Thread_local uint64_t latest[2];

WGPUCommandEncoder encoder(void) {
    if (!current)
        current = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    return current;
}

WGPUCommandEncoder take_encoder(void) {
    WGPUCommandEncoder taken = encoder();
    current = NULL;
    return taken;
}

STEP(swap_encoders) {
    WGPUCommandEncoder other = set_aside;
    set_aside = current;
    current = other;
}

static WGPUCommandBuffer finish(void) {
    WGPUCommandEncoder taken = take_encoder();
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(taken, NULL);
    wgpuCommandEncoderRelease(taken);
    return commands;
}

STEP(submit) {
    WGPUCommandBuffer commands = finish();
    wgpuQueueSubmit(gpu->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
}

/* Runs its block between the finish and the submit. */
STEP(submit_for_index) {
    WGPUCommandBuffer commands = finish();
    run_steps(self->block);
    latest[1] = latest[0];
    latest[0] = submit_for_index(commands);
    wgpuCommandBufferRelease(commands);
}

STEP(wait_for_previous) {
    if (latest[1])
        wait_for_index(latest[1]);
}

STEP(drop_encoder) {
    wgpuCommandEncoderRelease(take_encoder());
}

STEP(drop_commands) {
    wgpuCommandBufferRelease(finish());
}

STEP(leak_encoder) {
    take_encoder();
}

/* The encoder stays in use. */
STEP(finish_early) {
    wgpuCommandBufferRelease(wgpuCommandEncoderFinish(encoder(), NULL));
}

STEP(push) {
    wgpuCommandEncoderPushDebugGroup(encoder(), text(self->argument));
}

STEP(pop) {
    wgpuCommandEncoderPopDebugGroup(encoder());
}

STEP(clear) {
    wgpuCommandEncoderClearBuffer(encoder(), gpu->total, 0, 4);
}

STEP(write) {
    uint32_t value = number_in(self);
    wgpuQueueWriteBuffer(gpu->queue, gpu->total, 0, &value, sizeof value);
}

STEP(write_mapped) {
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        gpu->device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_CopySrc,
                                             .size = number_in(self),
                                             .mappedAtCreation = true});
    wgpuBufferUnmap(buffer);
    wgpuBufferRelease(buffer);
}
