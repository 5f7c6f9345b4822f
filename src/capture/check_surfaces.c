/* Checking hooks for textures and surfaces. Each picture is copied and read before it is presented.
 */
#include "capture/binding.h"
#include "capture/callbacks.h"
#include "capture/check_copies.h"
#include "capture/check_hooks.h"
#include "capture/check_notes.h"
#include "capture/check_writers.h"

#define REAL(name) ((__typeof__(&wgpu##name))lap_find_real("wgpu" #name))

enum {
    ROW_ALIGNMENT = 256
};
static const int64_t patience_ns = 60 * GPULAP_SECOND;

/* Only a device's adapter can say what a surface allows, so the adapter is kept for good. */
static WGPUAdapter keep(WGPUAdapter adapter) {
    if (REAL(AdapterAddRef))
        REAL(AdapterAddRef)(adapter);
    return adapter;
}

WGPUFuture lap_checked_AdapterRequestDevice(WGPUAdapter adapter,
                                            const WGPUDeviceDescriptor *descriptor,
                                            WGPURequestDeviceCallbackInfo callback) {
    return lap_on_AdapterRequestDevice(keep(adapter), descriptor, callback);
}

WGPUDevice lap_checked_AdapterCreateDevice(WGPUAdapter adapter,
                                           const WGPUDeviceDescriptor *descriptor) {
    return lap_on_AdapterCreateDevice(keep(adapter), descriptor);
}

WGPUTexture lap_checked_DeviceCreateTexture(WGPUDevice device,
                                            const WGPUTextureDescriptor *descriptor) {
    WGPUTexture texture = lap_on_DeviceCreateTexture(device, descriptor);
    lap_see_new_resource(lap_find_resource(texture));
    return texture;
}

static bool allows_copies(WGPUSurface surface, const lap_device *device) {
    WGPUSurfaceCapabilities allowed = {0};
    if (!device || !REAL(AdapterAddRef) || !REAL(SurfaceGetCapabilities) ||
        !REAL(SurfaceCapabilitiesFreeMembers) ||
        REAL(SurfaceGetCapabilities)(surface, device->adapter, &allowed) != WGPUStatus_Success)
        return false;
    REAL(SurfaceCapabilitiesFreeMembers)(allowed);
    return allowed.usages & WGPUTextureUsage_CopySrc;
}

void lap_checked_SurfaceConfigure(WGPUSurface surface,
                                  const WGPUSurfaceConfiguration *configuration) {
    WGPUSurfaceConfiguration used = *configuration;
    if (allows_copies(surface, lap_device_of(used.device)))
        used.usage |= WGPUTextureUsage_CopySrc;
    lap_note_on_object *note = lap_begin_note(lap_surface_key(surface));
    if (note)
        note->device = used.usage & WGPUTextureUsage_CopySrc ? used.device : NULL;
    lap_on_SurfaceConfigure(surface, &used);
}

void lap_checked_SurfaceGetCurrentTexture(WGPUSurface surface, WGPUSurfaceTexture *current) {
    lap_on_SurfaceGetCurrentTexture(surface, current);
    lap_note_on_object *note = lap_find_note(lap_surface_key(surface));
    const lap_image *image = lap_find_resource(current->texture);
    lap_see_new_resource(image ? &image->resource : NULL);
    if (!note)
        return;
    note->texture = image ? current->texture : NULL;
    if (!image)
        return;
    WGPUExtent3D size = {image->shape.width, image->shape.height, 1};
    lap_picture_rows rows = lap_rows_of_copy(image, WGPUTextureAspect_All, size, 0);
    rows.row_bytes =
        (rows.width * rows.texel_bytes + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
    note->picture = (lap_gpu_step){LAP_STEP_COPY_PICTURE, (uintptr_t)note,
                                   .source = image->resource.key, .rows = rows};
}

static void submit_copy(const lap_note_on_object *surface, WGPUBuffer to) {
    const lap_picture_rows *rows = &surface->picture.rows;
    WGPUCommandEncoder encoder = lap_real.DeviceCreateCommandEncoder(surface->device, NULL);
    lap_real.CommandEncoderCopyTextureToBuffer(
        encoder,
        &(WGPUTexelCopyTextureInfo){.texture = surface->texture, .aspect = WGPUTextureAspect_All},
        &(WGPUTexelCopyBufferInfo){{0, rows->row_bytes, rows->height}, to},
        &(WGPUExtent3D){rows->width, rows->height, 1});
    WGPUCommandBuffer commands = lap_real.CommandEncoderFinish(encoder, NULL);
    WGPUQueue queue = lap_real.DeviceGetQueue(surface->device);
    lap_real.QueueSubmit(queue, 1, &commands);
    lap_real.QueueRelease(queue);
    lap_real.CommandBufferRelease(commands);
    lap_real.CommandEncoderRelease(encoder);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *surface,
                      void *unused) {
    (void)message, (void)unused;
    ((lap_note_on_object *)surface)->map_status = status;
}

/* Blocks. NULL on failure. */
static const void *read_copy(lap_note_on_object *surface, const lap_device *device,
                             WGPUBuffer buffer, size_t size) {
    surface->map_status = 0;
    WGPUFutureWaitInfo awaited = {
        .future = lap_real.BufferMapAsync(
            buffer, WGPUMapMode_Read, 0, size,
            (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_WaitAnyOnly,
                                        .callback = on_mapped,
                                        .userdata1 = surface})};
    for (int64_t end_ns = lap_now() + patience_ns; !surface->map_status && lap_now() < end_ns;) {
        if (!lap_is_dawn())
            lap_real.DevicePoll(surface->device, true, NULL);
        else if (lap_real.InstanceWaitAny(device->instance, 1, &awaited, 0) !=
                 WGPUWaitStatus_Success)
            lap_sleep(GPULAP_MILLISECOND / 10);
    }
    return surface->map_status == WGPUMapAsyncStatus_Success
               ? lap_real_api.BufferGetConstMappedRange(buffer, 0, size)
               : NULL;
}

/* wgpu-native discards a picture whose texture the program has released. Dawn's surface keeps it.
 */
static void write_picture(lap_note_on_object *surface, lap_device *device) {
    const lap_picture_rows *rows = &surface->picture.rows;
    lap_output_bytes output = {.presented = true,
                               .frame = lap_frames_ended(device),
                               .resource = surface->picture.resource,
                               .size = (size_t)rows->row_bytes * rows->height};
    WGPUBuffer buffer = NULL;
    lap_begin_holding();
    if (surface->device && output.size > 0 && !device->destroyed &&
        (lap_is_dawn() || lap_number_of_handle(surface->texture) == surface->picture.source))
        buffer = lap_real.DeviceCreateBuffer(
            surface->device,
            &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                    .size = output.size});
    if (buffer) {
        submit_copy(surface, buffer);
        output.bytes = read_copy(surface, device, buffer, output.size);
    }
    lap_output_writer *writer = lap_lock_writer(device);
    if (output.bytes) {
        lap_take_steps(writer, &(lap_gpu_step){LAP_STEP_FORGET, .resource = output.resource}, 1);
        lap_take_steps(writer, &surface->picture, 1);
        lap_write_readback(writer, &output);
    } else {
        lap_write_output_gap(writer, output.frame,
                             surface->device
                                 ? "a presented picture could not be copied"
                                 : "a surface does not allow its pictures to be copied");
    }
    lap_unlock_writer();
    if (buffer)
        lap_real.BufferRelease(buffer);
    lap_end_holding();
}

WGPUStatus lap_checked_SurfacePresent(WGPUSurface surface) {
    lap_note_on_object *note = lap_find_note(lap_surface_key(surface));
    lap_device *device = lap_device_of(lap_surface_key(surface));
    if (note && note->texture && device)
        write_picture(note, device);
    if (note)
        note->texture = NULL;
    return lap_on_SurfacePresent(surface);
}
