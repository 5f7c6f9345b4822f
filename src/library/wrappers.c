/* The public calls that take WebGPU objects, linked straight to the program's WebGPU. */
#include "base/error.h"
#include "frames/adoption.h"
#include "frames/delivery.h"
#include "library/linked.h"
#include "library/profiler.h"
#include "webgpu/backend.h"
#include "webgpu/calls.h"
#include "webgpu/informant.h"

#ifdef __linux__
#pragma weak gpulap_capture_adopt
#endif

gpulap_status gpulap_request_timestamps(WGPUAdapter adapter, WGPUDeviceDescriptor *descriptor,
                                        gpulap_features *storage) {
    return lap_add_timestamp_features(&lap_linked, adapter, descriptor, storage);
}

gpulap_profiler *gpulap_create_sized(WGPUAdapter adapter, WGPUDevice device,
                                     const gpulap_options *options, size_t size,
                                     gpulap_error *error) {
    gpulap_options ours;
    if (!lap_take_options(&ours, sizeof ours, options, size, error))
        return NULL;
    lap_backend *backend =
        lap_webgpu_backend(&lap_linked, adapter, device, false, ours.allocator, error);
    gpulap_profiler *profiler = backend ? lap_library_create(backend, ours, error) : NULL;
#ifdef __linux__
    lap_sink sink;
    lap_informant informant;
    if (profiler && gpulap_capture_adopt &&
        gpulap_capture_adopt(device, LAP_BUILD, &sink, &informant)) {
        lap_frames_add_sink(&profiler->frames, sink);
        ((lap_webgpu *)backend)->informant = informant;
        profiler->frames.outer_ledger = informant.ledger;
    }
#endif
    return profiler;
}

gpulap_completion *gpulap_completion_create_sized(WGPUDevice device,
                                                  const gpulap_completion_options *options,
                                                  size_t size, gpulap_error *error) {
    gpulap_completion_options ours;
    if (!lap_take_options(&ours, sizeof ours, options, size, error))
        return NULL;
    lap_backend *backend =
        lap_webgpu_backend(&lap_linked, NULL, device, false, ours.allocator, error);
    return backend ? lap_completion_create(backend, ours, error) : NULL;
}

WGPUComputePassEncoder gpulap_begin_compute_pass(gpulap_profiler *profiler,
                                                 WGPUCommandEncoder encoder,
                                                 const WGPUComputePassDescriptor *descriptor) {
    return LAP_OWN(profiler) ? lap_begin_compute_pass(profiler, encoder, descriptor)
                             : wgpuCommandEncoderBeginComputePass(encoder, descriptor);
}

WGPURenderPassEncoder gpulap_begin_render_pass(gpulap_profiler *profiler,
                                               WGPUCommandEncoder encoder,
                                               const WGPURenderPassDescriptor *descriptor) {
    return LAP_OWN(profiler) && descriptor ? lap_begin_render_pass(profiler, encoder, descriptor)
                                           : wgpuCommandEncoderBeginRenderPass(encoder, descriptor);
}

void gpulap_end_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                             WGPUComputePassEncoder pass) {
    wgpuComputePassEncoderEnd(pass);
    if (LAP_OWN(profiler))
        lap_end_pass(profiler, encoder);
    lap_settle_stamps(LAP_OWN(profiler), encoder);
}

void gpulap_end_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                            WGPURenderPassEncoder pass) {
    wgpuRenderPassEncoderEnd(pass);
    if (LAP_OWN(profiler))
        lap_end_pass(profiler, encoder);
    lap_settle_stamps(LAP_OWN(profiler), encoder);
}

static gpulap_status begin(gpulap_profiler *profiler, void *encoder, void *pass, gpulap_kind kind,
                           const char *name) {
    if (!LAP_OWN(profiler))
        return GPULAP_OK;
    gpulap_status status =
        lap_begin_scope(profiler, encoder, pass, kind, (lap_label){name, SIZE_MAX});
    if (pass && status == GPULAP_OK)
        lap_follow_scope(profiler, pass);
    return status;
}

static gpulap_status end(gpulap_profiler *profiler, void *encoder, void *pass, gpulap_kind kind) {
    if (!LAP_OWN(profiler))
        return GPULAP_OK;
    if (pass)
        lap_hear_of_scope(profiler, encoder, pass);
    return lap_end_scope(profiler, encoder, pass, kind);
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
    lap_settle_stamps(LAP_OWN(profiler), encoder);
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
    if (!LAP_OWN(profiler))
        return wgpuCommandEncoderFinish(encoder, descriptor);
    return lap_finish(profiler, encoder, descriptor,
                      descriptor ? lap_label_of(descriptor->label) : (lap_label){0});
}

void gpulap_submit(gpulap_profiler *profiler, WGPUQueue queue, size_t count,
                   const WGPUCommandBuffer *commands) {
    if (LAP_OWN(profiler))
        lap_submit(profiler, queue, count, commands, NULL);
    else
        wgpuQueueSubmit(queue, count, commands);
}

uint64_t gpulap_submit_for_index(gpulap_profiler *profiler, WGPUQueue queue, size_t count,
                                 const WGPUCommandBuffer *commands) {
    uint64_t index = 0;
    if (LAP_OWN(profiler))
        lap_submit(profiler, queue, count, commands, &index);
    else if (lap_linked.QueueSubmitForIndex)
        index = lap_linked.QueueSubmitForIndex(queue, count, commands);
    else
        wgpuQueueSubmit(queue, count, commands);
    return index;
}

void gpulap_finish_and_submit(gpulap_profiler *profiler, WGPUQueue queue,
                              WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = gpulap_finish(profiler, encoder, NULL);
    gpulap_submit(profiler, queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
}

void gpulap_discard_encoder(gpulap_profiler *profiler, WGPUCommandEncoder encoder) {
    if (LAP_OWN(profiler))
        lap_discard_as(profiler, LAP_ENCODER, encoder);
}

void gpulap_discard_commands(gpulap_profiler *profiler, WGPUCommandBuffer commands) {
    if (LAP_OWN(profiler))
        lap_discard_as(profiler, LAP_COMMANDS, commands);
}
