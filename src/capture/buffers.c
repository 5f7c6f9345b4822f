/* Hooks for buffers: their memory, and their maps. */
#include "capture/callbacks.h"
#include "capture/errors.h"
#include "capture/memory.h"

LAP_HOOK_RESOURCE_ADD_REF(Buffer)

WGPUBuffer lap_on_DeviceCreateBuffer(WGPUDevice handle, const WGPUBufferDescriptor *descriptor) {
    uint32_t errors = lap_errors_heard;
    WGPUBuffer buffer = lap_real.DeviceCreateBuffer(handle, descriptor);
    lap_device *owner = lap_device_of(handle);
    if (descriptor->mappedAtCreation && lap_device_acquire(owner)) {
        lap_framing_end_if_read_back(&owner->watcher.framing);
        lap_count(owner, LAP_MAPPED_BYTES, (double)descriptor->size);
        lap_device_release(owner);
    }
    lap_resource *record = lap_add_resource(buffer, owner, sizeof *record, 0);
    if (record)
        record->bytes = descriptor->size;
    if (buffer)
        lap_book(owner, record, LAP_OBJECT_BUFFER, descriptor->label, descriptor->size, errors);
    return buffer;
}

void lap_on_BufferSetLabel(WGPUBuffer buffer, WGPUStringView label) {
    lap_real.BufferSetLabel(buffer, label);
    lap_relabel(buffer, label);
}

WGPUFuture lap_on_BufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                                 WGPUBufferMapCallbackInfo callback) {
    const lap_resource *record = lap_find_resource(buffer);
    /* The callbacks of a program that times itself need no holding back. */
    lap_device *owner = record && !record->device->adopted ? record->device : NULL;
    lap_device *device = lap_device_acquire(owner);
    /* An empty map reads nothing back. The library makes those to see if a device is alive. */
    if (device && mode == WGPUMapMode_Read && size > 0)
        lap_framing_saw_readback(&device->watcher.framing);
    else if (record && offset <= record->bytes)
        lap_count(device, LAP_MAPPED_BYTES, (double)LAP_MIN(size, record->bytes - offset));
    lap_device_release(device);
    return lap_note_future(owner,
                           lap_real.BufferMapAsync(buffer, mode, offset, size,
                                                   lap_wrap_map_callback(callback, owner, buffer)));
}

void lap_on_BufferUnmap(WGPUBuffer buffer) {
    const lap_resource *record = lap_find_resource(buffer);
    const lap_device *device = record ? record->device : NULL;
    lap_real.BufferUnmap(buffer);
    /* A destroyed device refuses the unmap. */
    if (device && !device->destroyed)
        lap_abort_held_map(buffer, true);
}

void lap_on_BufferDestroy(WGPUBuffer buffer) {
    lap_write_off(lap_find_resource(buffer));
    lap_real.BufferDestroy(buffer);
    lap_abort_held_map(buffer, false);
}

void lap_on_BufferRelease(WGPUBuffer buffer) {
    if (lap_release_resource(buffer))
        lap_abort_held_map(buffer, false);
    lap_real.BufferRelease(buffer);
}
