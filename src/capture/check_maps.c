/* Checking hooks for buffers. Whatever a program maps for reading is an output. */
#include "capture/check_hooks.h"
#include "capture/check_notes.h"
#include "capture/check_writers.h"
#include "capture/memory.h"

#include <stdlib.h>

typedef struct mapping {
    WGPUBuffer buffer;
    lap_device *device;
    lap_output_bytes output;
    WGPUBufferMapCallbackInfo theirs;
} mapping;

static void set_label(lap_note_on_object *note, WGPUStringView label) {
    if (note)
        lap_fit_name(note->label, sizeof note->label, label.data ? label.data : "",
                     lap_label_length(lap_label_of(label)));
}

WGPUBuffer lap_checked_DeviceCreateBuffer(WGPUDevice device,
                                          const WGPUBufferDescriptor *descriptor) {
    WGPUBuffer buffer = lap_on_DeviceCreateBuffer(device, descriptor);
    set_label(lap_begin_note(buffer), descriptor->label);
    lap_see_new_resource(lap_find_resource(buffer));
    return buffer;
}

void lap_checked_BufferSetLabel(WGPUBuffer buffer, WGPUStringView label) {
    set_label(lap_find_note(buffer), label);
    lap_on_BufferSetLabel(buffer, label);
}

/* The program may have unmapped or released the buffer since WebGPU decided on the status. */
static void write_mapped(mapping *map) {
    const lap_note_on_object *note = lap_find_note(map->buffer);
    lap_output_bytes *output = &map->output;
    if (!note || note->mapping != map || lap_number_of_handle(map->buffer) != output->resource)
        return;
    output->name = note->label;
    output->bytes =
        lap_real_api.BufferGetConstMappedRange(map->buffer, output->offset, output->size);
    lap_output_writer *writer = lap_lock_writer(map->device);
    if (output->bytes)
        lap_write_readback(writer, output);
    else
        lap_write_output_gap(writer, output->frame, "a mapped buffer could not be read");
    lap_unlock_writer();
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *user, void *unused) {
    (void)unused;
    mapping *map = user;
    lap_note_on_object *note = lap_find_note(map->buffer);
    if (status == WGPUMapAsyncStatus_Success)
        write_mapped(map);
    if (note)
        atomic_compare_exchange_strong(&note->mapping, &(const void *){map}, NULL);
    WGPUBufferMapCallbackInfo theirs = map->theirs;
    free(map);
    if (theirs.callback)
        theirs.callback(status, message, theirs.userdata1, theirs.userdata2);
}

WGPUFuture lap_checked_BufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset,
                                      size_t size, WGPUBufferMapCallbackInfo callback) {
    const lap_resource *record = lap_find_resource(buffer);
    lap_note_on_object *note = lap_find_note(buffer);
    uint64_t bytes = lap_buffer_range(record, offset, size).bytes;
    if (!record || !note || mode != WGPUMapMode_Read || bytes == 0 ||
        lap_is_own_label((WGPUStringView){note->label, WGPU_STRLEN}))
        return lap_on_BufferMapAsync(buffer, mode, offset, size, callback);
    mapping *map = malloc(sizeof *map);
    if (map) {
        *map = (mapping){buffer,
                         record->device,
                         {.frame = lap_frames_ended(record->device),
                          .resource = record->key,
                          .offset = offset,
                          .size = bytes},
                         callback};
        /* WebGPU refuses a second map while the first is pending. */
        atomic_compare_exchange_strong(&note->mapping, &(const void *){NULL}, map);
        callback.callback = on_mapped;
        callback.userdata1 = map;
    } else {
        lap_lose_steps();
    }
    return lap_on_BufferMapAsync(buffer, mode, offset, size, callback);
}

static void end_mapping(WGPUBuffer buffer) {
    lap_note_on_object *note = lap_find_note(buffer);
    if (note)
        note->mapping = NULL;
}

void lap_checked_BufferUnmap(WGPUBuffer buffer) {
    end_mapping(buffer);
    lap_on_BufferUnmap(buffer);
}

void lap_checked_BufferDestroy(WGPUBuffer buffer) {
    end_mapping(buffer);
    lap_on_BufferDestroy(buffer);
}
