/* Checking hooks that turn copies into steps, and hand an encoder's steps over at its submit. */
#include "capture/check_copies.h"

#include "capture/check_hooks.h"
#include "capture/check_notes.h"
#include "capture/check_writers.h"

#include <string.h>

WGPUCommandEncoder
lap_checked_DeviceCreateCommandEncoder(WGPUDevice device,
                                       const WGPUCommandEncoderDescriptor *descriptor) {
    WGPUCommandEncoder encoder = lap_on_DeviceCreateCommandEncoder(device, descriptor);
    lap_begin_note(encoder);
    return encoder;
}

WGPUCommandBuffer lap_checked_CommandEncoderFinish(WGPUCommandEncoder encoder,
                                                   const WGPUCommandBufferDescriptor *descriptor) {
    WGPUCommandBuffer commands = lap_on_CommandEncoderFinish(encoder, descriptor);
    lap_note_on_object *from = lap_find_note(encoder), *to = lap_begin_note(commands);
    if (from && to) {
        __typeof__(to->steps) empty = to->steps;
        to->steps = from->steps;
        from->steps = empty;
    }
    return commands;
}

static void take_steps(WGPUQueue queue, size_t count, const WGPUCommandBuffer *commands) {
    lap_output_writer *writer = lap_lock_writer(lap_device_of(queue));
    for (size_t index = 0; commands && index < count; index++) {
        lap_note_on_object *note = lap_find_note(commands[index]);
        if (!note)
            continue;
        lap_take_steps(writer, note->steps.items, note->steps.count);
        lap_free(&(gpulap_allocator){0}, note->steps.items);
        note->steps = (__typeof__(note->steps)){0};
    }
    lap_unlock_writer();
}

void lap_checked_QueueSubmit(WGPUQueue queue, size_t count, const WGPUCommandBuffer *commands) {
    take_steps(queue, count, commands);
    lap_on_QueueSubmit(queue, count, commands);
}

WGPUSubmissionIndex lap_checked_QueueSubmitForIndex(WGPUQueue queue, size_t count,
                                                    const WGPUCommandBuffer *commands) {
    take_steps(queue, count, commands);
    return lap_on_QueueSubmitForIndex(queue, count, commands);
}

void lap_checked_QueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, uint64_t offset,
                                  const void *data, size_t size) {
    lap_take_steps(
        lap_lock_writer(lap_device_of(queue)),
        &(lap_gpu_step){LAP_STEP_UPLOAD, lap_number_of_handle(buffer), offset, .size = size}, 1);
    lap_unlock_writer();
    lap_on_QueueWriteBuffer(queue, buffer, offset, data, size);
}

void lap_checked_CommandEncoderClearBuffer(WGPUCommandEncoder encoder, WGPUBuffer buffer,
                                           uint64_t offset, uint64_t size) {
    lap_add_step(
        lap_find_note(encoder),
        (lap_gpu_step){LAP_STEP_UPLOAD, lap_number_of_handle(buffer), offset, .size = size});
    lap_on_CommandEncoderClearBuffer(encoder, buffer, offset, size);
}

void lap_checked_CommandEncoderCopyBufferToBuffer(WGPUCommandEncoder encoder, WGPUBuffer from,
                                                  uint64_t from_offset, WGPUBuffer to,
                                                  uint64_t to_offset, uint64_t size) {
    uint64_t bytes = lap_buffer_range(lap_find_resource(from), from_offset, size).bytes;
    if (bytes > 0)
        lap_add_step(lap_find_note(encoder),
                     (lap_gpu_step){LAP_STEP_COPY, lap_number_of_handle(to), to_offset, bytes,
                                    lap_number_of_handle(from), .source_offset = from_offset});
    lap_on_CommandEncoderCopyBufferToBuffer(encoder, from, from_offset, to, to_offset, size);
}

static void add_copy_to_texture(WGPUCommandEncoder encoder, const void *from, WGPUTexture to) {
    lap_add_step(lap_find_note(encoder), (lap_gpu_step){LAP_STEP_COPY, lap_number_of_handle(to),
                                                        .source = lap_number_of_handle(from)});
}

void lap_checked_CommandEncoderCopyBufferToTexture(WGPUCommandEncoder encoder,
                                                   const WGPUTexelCopyBufferInfo *from,
                                                   const WGPUTexelCopyTextureInfo *to,
                                                   const WGPUExtent3D *size) {
    add_copy_to_texture(encoder, from->buffer, to->texture);
    lap_on_CommandEncoderCopyBufferToTexture(encoder, from, to, size);
}

void lap_checked_CommandEncoderCopyTextureToTexture(WGPUCommandEncoder encoder,
                                                    const WGPUTexelCopyTextureInfo *from,
                                                    const WGPUTexelCopyTextureInfo *to,
                                                    const WGPUExtent3D *size) {
    add_copy_to_texture(encoder, from->texture, to->texture);
    lap_on_CommandEncoderCopyTextureToTexture(encoder, from, to, size);
}

lap_picture_rows lap_rows_of_copy(const lap_image *texture, WGPUTextureAspect aspect,
                                  WGPUExtent3D size, uint32_t row_bytes) {
    const char *format = lap_name_of_format(texture->format, LAP_HAS_NORM16_FORMATS);
    if (aspect == WGPUTextureAspect_StencilOnly)
        format = "stencil8";
    else if (strcmp(format, "depth32float-stencil8") == 0)
        format = "depth32float";
    lap_texel_block block = lap_block_of_format_named(format);
    if (block.bytes == 0)
        return (lap_picture_rows){0};
    return (lap_picture_rows){format, (size.width + block.width - 1) / block.width,
                              (size.height + block.height - 1) / block.height, block.bytes,
                              row_bytes == WGPU_COPY_STRIDE_UNDEFINED ? 0 : row_bytes};
}

void lap_checked_CommandEncoderCopyTextureToBuffer(WGPUCommandEncoder encoder,
                                                   const WGPUTexelCopyTextureInfo *from,
                                                   const WGPUTexelCopyBufferInfo *to,
                                                   const WGPUExtent3D *size) {
    const lap_image *texture = lap_find_resource(from->texture);
    lap_gpu_step step = {LAP_STEP_COPY_PICTURE, lap_number_of_handle(to->buffer), to->layout.offset,
                         .source = lap_number_of_handle(from->texture)};
    if (texture)
        step.rows = lap_rows_of_copy(texture, from->aspect, *size, to->layout.bytesPerRow);
    uint32_t layers = texture ? LAP_MIN(size->depthOrArrayLayers, texture->shape.layers) : 0;
    for (uint32_t layer = 0; step.rows.texel_bytes > 0 && layer < layers; layer++) {
        lap_add_step(lap_find_note(encoder), step);
        step.offset += (uint64_t)to->layout.rowsPerImage * step.rows.row_bytes;
    }
    /* The picture's extent is not known, so no type in the rest of the buffer can be trusted. */
    if (step.rows.texel_bytes == 0) {
        lap_note_on_object *note = lap_find_note(encoder);
        lap_add_step(note, (lap_gpu_step){.kind = LAP_STEP_WORK});
        lap_add_step(note, (lap_gpu_step){LAP_STEP_READ, .resource = step.source});
        lap_add_step(
            note, (lap_gpu_step){LAP_STEP_WRITE, step.resource, step.offset, .size = UINT64_MAX});
    }
    lap_on_CommandEncoderCopyTextureToBuffer(encoder, from, to, size);
}

WGPUQuerySet lap_checked_DeviceCreateQuerySet(WGPUDevice device,
                                              const WGPUQuerySetDescriptor *descriptor) {
    WGPUQuerySet set = lap_on_DeviceCreateQuerySet(device, descriptor);
    lap_note_on_object *note = lap_begin_note(set);
    if (note && descriptor)
        note->query_type = descriptor->type;
    return set;
}

/* It is hooked only so that a checking run sees it. */
void lap_on_CommandEncoderResolveQuerySet(WGPUCommandEncoder encoder, WGPUQuerySet set,
                                          uint32_t first, uint32_t count, WGPUBuffer to,
                                          uint64_t offset) {
    lap_real.CommandEncoderResolveQuerySet(encoder, set, first, count, to, offset);
}

/* The results of other queries are counts, which the program may well act on. */
void lap_checked_CommandEncoderResolveQuerySet(WGPUCommandEncoder encoder, WGPUQuerySet set,
                                               uint32_t first, uint32_t count, WGPUBuffer to,
                                               uint64_t offset) {
    const lap_note_on_object *queries = lap_find_note(set);
    bool of_time = queries && queries->query_type == WGPUQueryType_Timestamp;
    lap_note_on_object *note = lap_find_note(encoder);
    lap_add_step(note, (lap_gpu_step){.kind = LAP_STEP_WORK});
    lap_add_step(note, (lap_gpu_step){of_time ? LAP_STEP_TIMESTAMPS : LAP_STEP_WRITE,
                                      lap_number_of_handle(to), offset, count * sizeof(uint64_t),
                                      .layout = "*L"});
    lap_on_CommandEncoderResolveQuerySet(encoder, set, first, count, to, offset);
}
