#include "webgpu/calls.h"

#include "profiler/profiler.h"
#include "webgpu/informant.h"
#include "webgpu/llvmpipe.h"

_Static_assert(LAP_NO_SLOT == WGPU_QUERY_SET_INDEX_UNDEFINED, "slots are passed on as they are");

gpulap_status lap_add_timestamp_features(const lap_api *api, WGPUAdapter adapter,
                                         WGPUDeviceDescriptor *descriptor,
                                         gpulap_features *storage) {
    const lap_implementation *implementation = lap_implementation_of(api);
    const WGPUFeatureName wanted[] = {WGPUFeatureName_TimestampQuery,
                                      implementation->encoder_stamps,
                                      implementation->in_pass_stamps};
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
        if (at == count && wanted[want] && api->AdapterHasFeature(adapter, wanted[want]))
            storage->names[count++] = wanted[want];
    }
    descriptor->requiredFeatures = storage->names;
    descriptor->requiredFeatureCount = count;
    if (implementation->refine_request)
        implementation->refine_request(adapter, descriptor, storage);
    return GPULAP_OK;
}

static lap_webgpu *backend_of(const gpulap_profiler *profiler) {
    return (lap_webgpu *)profiler->backend;
}

static bool takes_stamps(const gpulap_profiler *profiler) {
    return profiler->frames.timed && !profiler->frames.fenced;
}

static lap_pass_stamps begin_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                  gpulap_kind kind, lap_string label, bool has_own_stamps) {
    lap_pass_stamps stamps =
        lap_begin_pass(profiler, encoder, kind, lap_label_of(label), has_own_stamps);
    return stamps.set || takes_stamps(profiler)
               ? lap_llvmpipe_before_pass(backend_of(profiler), encoder, stamps)
               : stamps;
}

static WGPUComputePassEncoder begin_stamped(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                            WGPUComputePassDescriptor descriptor,
                                            lap_pass_stamps stamps) {
    lap_compute_writes writes = LAP_WRITES(stamps);
    if (stamps.set)
        descriptor.timestampWrites = &writes;
    return backend_of(profiler)->api->CommandEncoderBeginComputePass(encoder, &descriptor);
}

WGPUComputePassEncoder lap_begin_piece(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                       lap_pass_stamps stamps) {
    return begin_stamped(profiler, encoder,
                         (WGPUComputePassDescriptor){.label = lap_text_of("split by gpulap")},
                         lap_llvmpipe_before_pass(backend_of(profiler), encoder, stamps));
}

WGPUComputePassEncoder lap_begin_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                              const WGPUComputePassDescriptor *descriptor) {
    WGPUComputePassDescriptor copy = descriptor ? *descriptor : (WGPUComputePassDescriptor){0};
    lap_pass_stamps stamps = begin_pass(profiler, encoder, GPULAP_KIND_COMPUTE, copy.label,
                                        copy.timestampWrites != NULL);
    WGPUComputePassEncoder pass = begin_stamped(profiler, encoder, copy, stamps);
    lap_follow_pass(profiler, encoder, pass, NULL, NULL);
    return pass;
}

WGPURenderPassEncoder lap_begin_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                            const WGPURenderPassDescriptor *descriptor) {
    WGPURenderPassDescriptor copy = *descriptor;
    lap_pass_stamps stamps =
        begin_pass(profiler, encoder, GPULAP_KIND_RENDER, copy.label, copy.timestampWrites != NULL);
    lap_render_writes writes = LAP_WRITES(stamps);
    if (stamps.set)
        copy.timestampWrites = &writes;
    WGPURenderPassEncoder pass =
        backend_of(profiler)->api->CommandEncoderBeginRenderPass(encoder, &copy);
    lap_follow_pass(profiler, encoder, pass, descriptor, NULL);
    return pass;
}

void lap_settle_stamps(gpulap_profiler *profiler, WGPUCommandEncoder encoder) {
    if (profiler && encoder && takes_stamps(profiler))
        lap_llvmpipe_settle(backend_of(profiler), LAP_ENCODER, encoder);
}
