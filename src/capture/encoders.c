/* Hooks for command encoders and command buffers. */
#include "capture/device.h"
#include "webgpu/calls.h"

LAP_HOOK_ADD_REF(CommandEncoder)
LAP_HOOK_ADD_REF(CommandBuffer)

WGPUCommandEncoder
lap_on_DeviceCreateCommandEncoder(WGPUDevice handle,
                                  const WGPUCommandEncoderDescriptor *descriptor) {
    WGPUCommandEncoder encoder = lap_real.DeviceCreateCommandEncoder(handle, descriptor);
    lap_device *device = lap_device_acquire(lap_device_of(handle));
    if (device)
        lap_framing_end_if_read_back(&device->watcher.framing);
    lap_facts *facts = lap_add_object(encoder, device);
    if (facts && descriptor)
        facts->name = lap_guess_from(lap_label_of(descriptor->label), LAP_RANK_GROUP);
    lap_device_release(device);
    return encoder;
}

static void discard_if_last(void *handle) {
    lap_facts last;
    if (lap_release_object(handle, &last) && lap_device_acquire(last.device)) {
        lap_discard(last.device->profiler, handle);
        lap_device_release(last.device);
    }
}

void lap_on_CommandEncoderRelease(WGPUCommandEncoder encoder) {
    discard_if_last(encoder);
    lap_real.CommandEncoderRelease(encoder);
}

void lap_on_CommandBufferRelease(WGPUCommandBuffer commands) {
    discard_if_last(commands);
    lap_real.CommandBufferRelease(commands);
}

static lap_device *acquire_if_usable(const lap_facts *facts) {
    bool usable = facts && !facts->encoder.in_pass && !facts->encoder.finished;
    return usable ? lap_device_acquire(facts->device) : NULL;
}

lap_device *lap_device_acquire_for_encoder(lap_facts *facts, WGPUCommandEncoder encoder) {
    lap_device *device = acquire_if_usable(facts);
    if (device && facts->encoder.in_copies) {
        facts->encoder.in_copies = false;
        lap_end_scope(device->profiler, encoder, NULL, GPULAP_KIND_COPY);
    }
    return device;
}

/* Copies that follow one another are timed as one, which takes two stamps however many they are. */
static void begin_copies(WGPUCommandEncoder encoder) {
    lap_facts *facts = lap_find_object(encoder);
    lap_device *device = facts && !facts->encoder.in_copies ? acquire_if_usable(facts) : NULL;
    if (device) {
        facts->encoder.in_copies = true;
        lap_begin_scope(device->profiler, encoder, NULL, GPULAP_KIND_COPY,
                        (lap_label){LAP_COPIES_NAME, SIZE_MAX});
    }
    lap_device_release(device);
}

void lap_on_CommandEncoderPushDebugGroup(WGPUCommandEncoder encoder, WGPUStringView label) {
    lap_device *device = lap_device_acquire_for_encoder(lap_find_object(encoder), encoder);
    if (device)
        lap_begin_scope(device->profiler, encoder, NULL, GPULAP_KIND_GROUP, lap_label_of(label));
    lap_device_release(device);
    lap_real.CommandEncoderPushDebugGroup(encoder, label);
}

void lap_on_CommandEncoderPopDebugGroup(WGPUCommandEncoder encoder) {
    lap_device *device = lap_device_acquire_for_encoder(lap_find_object(encoder), encoder);
    if (device)
        lap_end_scope(device->profiler, encoder, NULL, GPULAP_KIND_GROUP);
    lap_device_release(device);
    lap_real.CommandEncoderPopDebugGroup(encoder);
}

WGPUCommandBuffer lap_on_CommandEncoderFinish(WGPUCommandEncoder encoder,
                                              const WGPUCommandBufferDescriptor *descriptor) {
    lap_facts *facts = lap_find_object(encoder);
    lap_device *device = lap_device_acquire_for_encoder(facts, encoder);
    /* A finish that fails ends the encoder too. */
    if (facts)
        facts->encoder.finished = true;
    if (!facts || !device)
        return lap_real.CommandEncoderFinish(encoder, descriptor);
    lap_work_counts counts = facts->counts;
    lap_guess label = lap_guess_from(descriptor ? lap_label_of(descriptor->label) : (lap_label){0},
                                     LAP_RANK_GROUP);
    WGPUCommandBuffer commands = lap_finish(
        device->profiler, encoder, descriptor,
        (lap_label){label.rank != LAP_RANK_NONE ? label.text : facts->name.text, SIZE_MAX});
    facts = lap_add_object(commands, device);
    if (facts)
        facts->counts = counts;
    lap_device_release(device);
    return commands;
}

/* On the CPU track, each copy shows as the time taken to encode it. */
#define HOOK_COPY(function, shown_as, parameters, ...)                                             \
    void lap_on_CommandEncoder##function parameters {                                              \
        begin_copies(encoder);                                                                     \
        lap_hooked_call call = lap_begin_call(encoder, shown_as, GPULAP_ACTIVITY_OTHER);           \
        lap_real.CommandEncoder##function(encoder, __VA_ARGS__);                                   \
        lap_end_call(call);                                                                        \
    }

HOOK_COPY(ClearBuffer, "clearBuffer",
          (WGPUCommandEncoder encoder, WGPUBuffer buffer, uint64_t offset, uint64_t size), buffer,
          offset, size)
HOOK_COPY(CopyBufferToBuffer, "copyBufferToBuffer",
          (WGPUCommandEncoder encoder, WGPUBuffer from, uint64_t from_offset, WGPUBuffer to,
           uint64_t to_offset, uint64_t size),
          from, from_offset, to, to_offset, size)
HOOK_COPY(CopyBufferToTexture, "copyBufferToTexture",
          (WGPUCommandEncoder encoder, const WGPUTexelCopyBufferInfo *from,
           const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size),
          from, to, size)
HOOK_COPY(CopyTextureToBuffer, "copyTextureToBuffer",
          (WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo *from,
           const WGPUTexelCopyBufferInfo *to, const WGPUExtent3D *size),
          from, to, size)
HOOK_COPY(CopyTextureToTexture, "copyTextureToTexture",
          (WGPUCommandEncoder encoder, const WGPUTexelCopyTextureInfo *from,
           const WGPUTexelCopyTextureInfo *to, const WGPUExtent3D *size),
          from, to, size)
