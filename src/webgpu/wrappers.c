/* The public calls that take WebGPU objects, linked straight to the program's WebGPU. */
#include "base/error.h"
#include "base/memory.h"
#include "profiler/profiler.h"
#include "webgpu/llvmpipe.h"

#define LINKED(name) .name = wgpu##name,
static const lap_api linked = {LAP_STANDARD_FUNCTIONS(LINKED) LAP_NATIVE_FUNCTIONS(LINKED)};

gpulap_status gpulap_request_timestamps(WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                                        gpulap_features *storage) {
    static const WGPUFeatureName wanted[] = {
        WGPUFeatureName_TimestampQuery, LAP_FEATURE_ENCODER_STAMPS, LAP_FEATURE_IN_PASS_STAMPS};
    if (!adapter || !descriptor || !storage ||
        (descriptor->requiredFeatureCount && !descriptor->requiredFeatures))
        return GPULAP_ERROR_ARGUMENT;
    size_t count = descriptor->requiredFeatureCount;
    if (count > LAP_COUNT(storage->names) - LAP_COUNT(wanted))
        return GPULAP_ERROR_LIMIT;
    for (size_t index = 0; index < count; index++)
        storage->names[index] = descriptor->requiredFeatures[index];
    for (size_t want = 0; want < LAP_COUNT(wanted); want++) {
        size_t at = 0;
        while (at < count && storage->names[at] != wanted[want])
            at++;
        if (at == count && wgpuAdapterHasFeature(adapter, wanted[want]))
            storage->names[count++] = wanted[want];
    }
    descriptor->requiredFeatures = storage->names;
    descriptor->requiredFeatureCount = count;
    return GPULAP_OK;
}

gpulap_profiler *gpulap_create_sized(WGPUAdapter adapter, WGPUDevice device,
                                     const gpulap_options *options, size_t size,
                                     gpulap_error *error) {
    gpulap_options ours;
    if (!lap_take_options(&ours, sizeof ours, options, size, error))
        return NULL;
    lap_backend *backend = lap_webgpu_backend(&linked, adapter, device, ours.allocator, error);
    return backend ? lap_profiler_create(backend, ours, error) : NULL;
}

gpulap_completion *gpulap_completion_create_sized(WGPUDevice device,
                                                  const gpulap_completion_options *options,
                                                  size_t size, gpulap_error *error) {
    gpulap_completion_options ours;
    if (!lap_take_options(&ours, sizeof ours, options, size, error))
        return NULL;
    lap_backend *backend = lap_webgpu_backend(&linked, NULL, device, ours.allocator, error);
    return backend ? lap_completion_create(backend, ours, error) : NULL;
}

static lap_label label_of(WGPUStringView text) {
    return (lap_label){text.data, text.length};
}

_Static_assert(LAP_NO_SLOT == WGPU_QUERY_SET_INDEX_UNDEFINED, "slots are passed on as they are");

static lap_pass_stamps begin_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                  gpulap_kind kind, WGPUStringView label, bool has_own_stamps) {
    lap_pass_stamps stamps =
        lap_begin_pass(profiler, encoder, kind, label_of(label), has_own_stamps);
    if (profiler->fenced)
        return stamps;
    return lap_llvmpipe_before_pass((lap_webgpu *)profiler->backend, encoder, stamps);
}

/* For a pass's end stamp, ahead of work that has no begin stamp to settle it. */
static void settle(gpulap_profiler *profiler, WGPUCommandEncoder encoder) {
    if (profiler && encoder && !profiler->fenced)
        lap_llvmpipe_settle((lap_webgpu *)profiler->backend, LAP_ENCODER, encoder);
}

WGPUComputePassEncoder gpulap_begin_compute_pass(gpulap_profiler *profiler,
                                                 WGPUCommandEncoder encoder,
                                                 const WGPUComputePassDescriptor *descriptor) {
    if (!profiler)
        return wgpuCommandEncoderBeginComputePass(encoder, descriptor);
    WGPUComputePassDescriptor copy = descriptor ? *descriptor : (WGPUComputePassDescriptor){0};
    lap_pass_stamps stamps = begin_pass(profiler, encoder, GPULAP_KIND_COMPUTE, copy.label,
                                        copy.timestampWrites != NULL);
    WGPUComputePassTimestampWrites writes = {stamps.set, stamps.begin, stamps.end};
    if (stamps.set)
        copy.timestampWrites = &writes;
    return wgpuCommandEncoderBeginComputePass(encoder, &copy);
}

WGPURenderPassEncoder gpulap_begin_render_pass(gpulap_profiler *profiler,
                                               WGPUCommandEncoder encoder,
                                               const WGPURenderPassDescriptor *descriptor) {
    if (!profiler || !descriptor)
        return wgpuCommandEncoderBeginRenderPass(encoder, descriptor);
    WGPURenderPassDescriptor copy = *descriptor;
    lap_pass_stamps stamps =
        begin_pass(profiler, encoder, GPULAP_KIND_RENDER, copy.label, copy.timestampWrites != NULL);
    WGPURenderPassTimestampWrites writes = {stamps.set, stamps.begin, stamps.end};
    if (stamps.set)
        copy.timestampWrites = &writes;
    return wgpuCommandEncoderBeginRenderPass(encoder, &copy);
}

void gpulap_end_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                             WGPUComputePassEncoder pass) {
    wgpuComputePassEncoderEnd(pass);
    if (profiler)
        lap_end_pass(profiler, encoder);
    settle(profiler, encoder);
}

void gpulap_end_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                            WGPURenderPassEncoder pass) {
    wgpuRenderPassEncoderEnd(pass);
    if (profiler)
        lap_end_pass(profiler, encoder);
    settle(profiler, encoder);
}

static gpulap_status begin(gpulap_profiler *profiler, void *encoder, void *pass, gpulap_kind kind,
                           const char *name) {
    return profiler ? lap_begin_scope(profiler, encoder, pass, kind, (lap_label){name, SIZE_MAX})
                    : GPULAP_OK;
}

static gpulap_status end(gpulap_profiler *profiler, void *encoder, void *pass, gpulap_kind kind) {
    return profiler ? lap_end_scope(profiler, encoder, pass, kind) : GPULAP_OK;
}

gpulap_status gpulap_begin_group(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                 const char *name) {
    return begin(profiler, encoder, NULL, GPULAP_KIND_GROUP, name);
}

gpulap_status gpulap_end_group(gpulap_profiler *profiler, WGPUCommandEncoder encoder) {
    return end(profiler, encoder, NULL, GPULAP_KIND_GROUP);
}

gpulap_status gpulap_begin_copy(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                const char *name) {
    settle(profiler, encoder);
    return begin(profiler, encoder, NULL, GPULAP_KIND_COPY, name);
}

gpulap_status gpulap_end_copy(gpulap_profiler *profiler, WGPUCommandEncoder encoder) {
    return end(profiler, encoder, NULL, GPULAP_KIND_COPY);
}

gpulap_status gpulap_begin_dispatches(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                      WGPUComputePassEncoder pass, const char *name) {
    return begin(profiler, encoder, pass, GPULAP_KIND_DISPATCHES, name);
}

gpulap_status gpulap_end_dispatches(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                    WGPUComputePassEncoder pass) {
    return end(profiler, encoder, pass, GPULAP_KIND_DISPATCHES);
}

gpulap_status gpulap_begin_draws(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                 WGPURenderPassEncoder pass, const char *name) {
    return begin(profiler, encoder, pass, GPULAP_KIND_DRAWS, name);
}

gpulap_status gpulap_end_draws(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                               WGPURenderPassEncoder pass) {
    return end(profiler, encoder, pass, GPULAP_KIND_DRAWS);
}

WGPUCommandBuffer gpulap_finish(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                const WGPUCommandBufferDescriptor *descriptor) {
    if (!profiler)
        return wgpuCommandEncoderFinish(encoder, descriptor);
    return lap_finish(profiler, encoder, descriptor,
                      descriptor ? label_of(descriptor->label) : (lap_label){0});
}

void gpulap_submit(gpulap_profiler *profiler, WGPUQueue queue, size_t count,
                   const WGPUCommandBuffer *commands) {
    if (profiler)
        lap_submit(profiler, queue, count, commands);
    else
        wgpuQueueSubmit(queue, count, commands);
}

void gpulap_finish_and_submit(gpulap_profiler *profiler, WGPUQueue queue,
                              WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = gpulap_finish(profiler, encoder, NULL);
    gpulap_submit(profiler, queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
}

void gpulap_discard_encoder(gpulap_profiler *profiler, WGPUCommandEncoder encoder) {
    if (profiler)
        lap_discard(profiler, encoder);
}

void gpulap_discard_commands(gpulap_profiler *profiler, WGPUCommandBuffer commands) {
    if (profiler)
        lap_discard(profiler, commands);
}
