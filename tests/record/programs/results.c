/* Steps that wait for work, and read what it made. Each callback says that it ran. */
#include "gpu.h"

#include <stdint.h>

static WGPUBuffer readback;
static WGPUFuture mapping;
static _Atomic bool answered;

STEP(wait) {
    wait_for_queue();
}

STEP(spin) {
    while (!answered)
        poll_queue();
}

STEP(spin_on_events) {
    while (!answered)
        wgpuInstanceProcessEvents(gpu->instance);
}

static void on_done(WGPUQueueWorkDoneStatus status, WORK_DONE_MESSAGE void *block, void *name) {
    printf("%s %u\n", (char *)name, status);
    answered = true;
    run_steps(block);
}

STEP(on_done) {
    answered = false;
    wgpuQueueOnSubmittedWorkDone(gpu->queue,
                                 (WGPUQueueWorkDoneCallbackInfo){.mode = callback_mode,
                                                                 .callback = on_done,
                                                                 .userdata1 = self->block,
                                                                 .userdata2 = "work done"});
}

STEP(copy) {
    readback = make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, 4);
    wgpuCommandEncoderCopyBufferToBuffer(encoder(), gpu->total, 0, readback, 0, 4);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *block, void *name) {
    print_message(name, status, message);
    answered = true;
    run_steps(block);
}

/* Maps the latest copy. */
STEP(map) {
    answered = false;
    mapping = wgpuBufferMapAsync(readback, WGPUMapMode_Read, 0, 4,
                                 (WGPUBufferMapCallbackInfo){.mode = callback_mode,
                                                             .callback = on_mapped,
                                                             .userdata1 = self->block,
                                                             .userdata2 = "mapped"});
}

STEP(await_map) {
    await_answer(mapping);
}

STEP(unmap) {
    wgpuBufferUnmap(readback);
}

STEP(destroy_copy) {
    wgpuBufferDestroy(readback);
}

STEP(release_copy) {
    wgpuBufferRelease(readback);
}

STEP(print) {
    printf("total %u\n", *(const uint32_t *)wgpuBufferGetConstMappedRange(readback, 0, 4));
    step_unmap(self);
    step_release_copy(self);
}

static WGPUQuerySet own_stamps;

STEP(make_stamps) {
    own_stamps = wgpuDeviceCreateQuerySet(
        gpu->device, &(WGPUQuerySetDescriptor){.type = WGPUQueryType_Timestamp, .count = 2});
}

/* Its stamps are copied for print_stamps. */
STEP(stamped_pass) {
    compute_stamps writes = {.querySet = own_stamps, .endOfPassWriteIndex = 1};
    advance_total(wgpuCommandEncoderBeginComputePass(
        encoder(),
        &(WGPUComputePassDescriptor){.label = text(self->argument), .timestampWrites = &writes}));
    WGPUBuffer resolved = make_buffer(WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc, 16);
    readback = make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, 16);
    wgpuCommandEncoderResolveQuerySet(encoder(), own_stamps, 0, 2, resolved, 0);
    wgpuCommandEncoderCopyBufferToBuffer(encoder(), resolved, 0, readback, 0, 16);
    wgpuBufferRelease(resolved);
}

STEP(print_stamps) {
    wgpuBufferMapAsync(readback, WGPUMapMode_Read, 0, 16,
                       (WGPUBufferMapCallbackInfo){
                           .mode = callback_mode, .callback = on_mapped, .userdata2 = "mapped"});
    step_wait(self);
    const uint64_t *ticks = wgpuBufferGetConstMappedRange(readback, 0, 16);
    puts(0 < ticks[0] && ticks[0] <= ticks[1] ? "stamps in order" : "stamps spoiled");
}

STEP(poll_events) {
    wgpuInstanceProcessEvents(gpu->instance);
}
