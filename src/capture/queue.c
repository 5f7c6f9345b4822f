/* Hooks for what drives a frame: writes, submits and presents. */
#include "base/texels.h"
#include "capture/callbacks.h"
#include "capture/device.h"
#include "channel/channel.h"
#include "channel/session.h"
#include "frames/delivery.h"
#include "frames/watched.h"
#include "profiler/progress.h"

LAP_HOOK_REFERENCES(Queue)

WGPUQueue lap_on_DeviceGetQueue(WGPUDevice device) {
    WGPUQueue queue = lap_real.DeviceGetQueue(device);
    if (lap_device_of(queue) == lap_device_of(device))
        lap_retain_object(queue);
    else
        lap_add_object(queue, lap_device_of(device));
    return queue;
}

void lap_on_QueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, uint64_t offset, const void *data,
                             size_t size) {
    lap_hooked_call call = lap_begin_call(queue, "writeBuffer", GPULAP_ACTIVITY_UPLOAD);
    lap_real.QueueWriteBuffer(queue, buffer, offset, data, size);
    lap_count(call.device, GPULAP_UPLOADED_BYTES, (double)size);
    lap_end_call(call);
}

/* A hook only so that the next can call it. */
WGPUTextureFormat lap_on_TextureGetFormat(WGPUTexture texture) {
    return lap_real.TextureGetFormat(texture);
}

void lap_on_QueueWriteTexture(WGPUQueue queue, const WGPUTexelCopyTextureInfo *to, const void *data,
                              size_t size, const WGPUTexelCopyBufferLayout *layout,
                              const WGPUExtent3D *extent) {
    lap_hooked_call call = lap_begin_call(queue, "writeTexture", GPULAP_ACTIVITY_UPLOAD);
    lap_real.QueueWriteTexture(queue, to, data, size, layout, extent);
    uint32_t format = lap_real.TextureGetFormat ? lap_real.TextureGetFormat(to->texture) : 0;
    lap_texture_write write = {.block = lap_block_of_format(format, LAP_HAS_NORM16_FORMATS),
                               .stencil_only = to->aspect == WGPUTextureAspect_StencilOnly,
                               .width = extent->width,
                               .height = extent->height,
                               .layers = extent->depthOrArrayLayers,
                               .source_bytes = (double)size - (double)layout->offset};
    lap_count(call.device, GPULAP_UPLOADED_BYTES, lap_bytes_written(write));
    lap_end_call(call);
}

WGPUFuture lap_on_QueueOnSubmittedWorkDone(WGPUQueue queue,
                                           WGPUQueueWorkDoneCallbackInfo callback) {
    lap_device *device = lap_device_of(queue);
    WGPUFuture future =
        lap_real.QueueOnSubmittedWorkDone(queue, lap_wrap_work_callback(callback, device));
    if (device && lap_is_dawn())
        atomic_compare_exchange_strong(&device->latest_index, &(uint64_t){UINT64_MAX}, future.id);
    return lap_note_future(device, future);
}

/* Returns false, having done nothing, if the queue is not being timed. */
static bool submit(WGPUQueue queue, size_t count, const WGPUCommandBuffer *commands,
                   uint64_t *index) {
    lap_hooked_call call = lap_begin_call(queue, "submit", GPULAP_ACTIVITY_OTHER);
    lap_device *device = call.device;
    if (!device)
        return false;
    lap_driven_device = device;
    lap_work_counts all = {0};
    for (size_t at = 0; commands && at < count; at++) {
        const lap_facts *facts = lap_find_object(commands[at]);
        if (facts)
            all = lap_add_work_counts(all, facts->counts);
    }
    if (lap_watcher_count_work(&device->watcher, all)) {
        lap_note(LAP_NOTE_PASSES, "");
        lap_channel_expect_frames(device->sink);
    }
    /* A fence polls first, but the callbacks that a submit runs must follow its work. */
    bool polls_first = lap_is_fencing(device->profiler);
    if (polls_first)
        lap_begin_holding();
    lap_submit(device->profiler, queue, count, commands, index);
    if (polls_first)
        lap_end_holding();
    lap_end_call_scope(&call);
    device->latest_index = index ? *index : UINT64_MAX;
    if (!lap_channel_is_heard(device->sink))
        lap_frames_close_window(&device->profiler->frames);
    lap_framing_saw_submit(&device->watcher.framing, all.passes);
    lap_catch_up(device->profiler);
    lap_device_release(device);
    return true;
}

void lap_on_QueueSubmit(WGPUQueue queue, size_t count, const WGPUCommandBuffer *commands) {
    const lap_device *device = lap_device_of(queue);
    if (!submit(queue, count, commands, NULL))
        lap_real.QueueSubmit(queue, count, commands);
    lap_run_held_callbacks(device);
}

WGPUSubmissionIndex lap_on_QueueSubmitForIndex(WGPUQueue queue, size_t count,
                                               const WGPUCommandBuffer *commands) {
    const lap_device *device = lap_device_of(queue);
    uint64_t index = 0;
    if (!submit(queue, count, commands, &index))
        index = lap_real.QueueSubmitForIndex(queue, count, commands);
    lap_run_held_callbacks(device);
    return index;
}

WGPUStatus lap_on_SurfacePresent(WGPUSurface surface) {
    lap_hooked_call call =
        lap_begin_call(lap_surface_key(surface), "present", GPULAP_ACTIVITY_WAIT);
    WGPUStatus status = lap_real.SurfacePresent(surface);
    lap_end_call_scope(&call);
    if (call.device) {
        lap_framing_saw_present(&call.device->watcher.framing);
        lap_frames_deliver(&call.device->profiler->frames);
    }
    lap_device_release(call.device);
    return status;
}
