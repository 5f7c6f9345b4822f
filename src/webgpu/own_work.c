#include "webgpu/own_work.h"

#include "webgpu/answers.h"

void *lap_create_unchecked(lap_webgpu *gpu, lap_object type, uint32_t size) {
    WGPUQuerySetDescriptor set = {
        .label = LAP_OWN_LABEL, .type = WGPUQueryType_Timestamp, .count = size};
    WGPUBufferDescriptor buffer = {
        .label = LAP_OWN_LABEL,
        .usage = type == LAP_MAP_BUFFER ? WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst
                                        : WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc,
        .size = size};
    /* Where scopes are the device's, only the pool's query sets get one: they are made seldom, and
     * some devices allow few. */
    bool shares_scopes = gpu->implementation->needs_guards;
    bool scoped = !shares_scopes || (type == LAP_QUERY_SET && size > 1);
    lap_caught caught;
    if (!shares_scopes)
        lap_catch_errors(gpu->api, gpu->device);
    else if (scoped)
        lap_catch_memory_errors(gpu->api, gpu->device);
    else
        lap_listen_for_errors(&caught);
    void *object = type == LAP_QUERY_SET ? (void *)gpu->api->DeviceCreateQuerySet(gpu->device, &set)
                                         : gpu->api->DeviceCreateBuffer(gpu->device, &buffer);
    if (scoped)
        lap_caught_nothing(gpu->api, gpu->device, &caught);
    lap_listen_for_errors(NULL);
    if (caught.type == WGPUErrorType_NoError)
        return object;
    if (object)
        gpu->base.call->release(&gpu->base, type, object);
    return NULL;
}

void lap_encode_empty_pass(const lap_api *api, WGPUCommandEncoder encoder, lap_pass_stamps stamps) {
    lap_compute_writes writes = LAP_WRITES(stamps);
    WGPUComputePassDescriptor empty = {.label = LAP_OWN_LABEL, .timestampWrites = &writes};
    WGPUComputePassEncoder pass = api->CommandEncoderBeginComputePass(encoder, &empty);
    api->ComputePassEncoderEnd(pass);
    api->ComputePassEncoderRelease(pass);
}

bool lap_start_probing(lap_webgpu *gpu) {
    gpu->probe = lap_signals_create(1);
    if (gpu->probe)
        gpu->probe->items->answer = LAP_FAILED;
    return gpu->probe != NULL;
}

bool lap_probe_queue(lap_webgpu *gpu) {
    if (lap_probe_answer(gpu) == LAP_WAITING)
        return false;
    lap_signal_arm(gpu->probe->items);
    lap_ask_if_done(gpu->api, gpu->queue, gpu->probe->items);
    return true;
}
