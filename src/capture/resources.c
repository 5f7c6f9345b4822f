/* Hooks for textures and shaders, which passes get their names from, and for buffers. */
#include "capture/callbacks.h"
#include "capture/device.h"

LAP_HOOK_REFERENCES(Texture)
LAP_HOOK_REFERENCES(TextureView)
LAP_HOOK_REFERENCES(ShaderModule)
LAP_HOOK_ADD_REF(Buffer)

WGPUTexture lap_on_DeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor *descriptor) {
    WGPUTexture texture = lap_real.DeviceCreateTexture(device, descriptor);
    bool attachable = descriptor->usage & WGPUTextureUsage_RenderAttachment;
    lap_facts *facts = lap_add_object(texture, attachable ? lap_device_of(device) : NULL);
    if (facts)
        facts->name = lap_guess_for_texture(descriptor);
    return texture;
}

WGPUTextureView lap_on_TextureCreateView(WGPUTexture texture,
                                         const WGPUTextureViewDescriptor *descriptor) {
    WGPUTextureView view = lap_real.TextureCreateView(texture, descriptor);
    const lap_facts *whole = lap_find_object(texture);
    lap_facts *facts = lap_add_object(view, whole ? whole->device : NULL);
    if (whole && facts)
        facts->name = lap_guess_for_view(
            descriptor ? lap_label_of(descriptor->label) : (lap_label){0}, &whole->name);
    return view;
}

WGPUShaderModule lap_on_DeviceCreateShaderModule(WGPUDevice device,
                                                 const WGPUShaderModuleDescriptor *descriptor) {
    lap_hooked_call call = lap_begin_call(device, "createShaderModule", GPULAP_ACTIVITY_SHADER);
    WGPUShaderModule module = lap_real.DeviceCreateShaderModule(device, descriptor);
    lap_end_call(call);
    lap_facts *facts = lap_add_object(module, call.device);
    if (facts) {
        facts->name = lap_guess_from(lap_label_of(descriptor->label), LAP_RANK_SHADER);
        facts->shader = lap_read_shader(descriptor);
    }
    return module;
}

WGPUBuffer lap_on_DeviceCreateBuffer(WGPUDevice handle, const WGPUBufferDescriptor *descriptor) {
    WGPUBuffer buffer = lap_real.DeviceCreateBuffer(handle, descriptor);
    lap_device *device = lap_device_acquire(lap_device_of(handle));
    bool mappable = descriptor->usage & (WGPUBufferUsage_MapRead | WGPUBufferUsage_MapWrite);
    lap_facts *facts = lap_add_object(buffer, mappable ? device : NULL);
    if (facts)
        facts->buffer_size = descriptor->size;
    if (device && descriptor->mappedAtCreation) {
        lap_framing_end_if_read_back(&device->watcher.framing);
        lap_count(device, LAP_MAPPED_BYTES, (double)descriptor->size);
    }
    lap_device_release(device);
    return buffer;
}

WGPUFuture lap_on_BufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                                 WGPUBufferMapCallbackInfo callback) {
    const lap_facts *facts = lap_find_object(buffer);
    lap_device *owner = facts ? facts->device : NULL, *device = lap_device_acquire(owner);
    /* An empty map reads nothing back. The library makes those to see if a device is alive. */
    if (facts && device && mode == WGPUMapMode_Read && size > 0)
        lap_framing_saw_readback(&device->watcher.framing);
    else if (facts && offset <= facts->buffer_size)
        lap_count(device, LAP_MAPPED_BYTES, (double)LAP_MIN(size, facts->buffer_size - offset));
    lap_device_release(device);
    return lap_note_future(owner,
                           lap_real.BufferMapAsync(buffer, mode, offset, size,
                                                   lap_wrap_map_callback(callback, owner, buffer)));
}

void lap_on_BufferUnmap(WGPUBuffer buffer) {
    const lap_device *device = lap_device_of(buffer);
    lap_real.BufferUnmap(buffer);
    /* A destroyed device refuses the unmap. */
    if (device && !device->destroyed)
        lap_abort_held_map(buffer, true);
}

void lap_on_BufferDestroy(WGPUBuffer buffer) {
    lap_real.BufferDestroy(buffer);
    lap_abort_held_map(buffer, false);
}

void lap_on_BufferRelease(WGPUBuffer buffer) {
    if (lap_release_object(buffer, NULL))
        lap_abort_held_map(buffer, false);
    lap_real.BufferRelease(buffer);
}
