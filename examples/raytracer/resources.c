#include "resources.h"

WGPUBuffer make_buffer(const example_device *gpu, const char *label, WGPUBufferUsage usage,
                       const void *contents, size_t size) {
    WGPUBufferDescriptor descriptor = {
        .label = example_text(label), .usage = usage | WGPUBufferUsage_CopyDst, .size = size};
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(gpu->device, &descriptor);
    if (contents && !gpu->errors)
        wgpuQueueWriteBuffer(gpu->queue, buffer, 0, contents, size);
    return buffer;
}

image make_image(const example_device *gpu, const char *label, extent size,
                 WGPUTextureFormat format, WGPUTextureUsage usage) {
    WGPUTextureDescriptor descriptor = {.label = example_text(label),
                                        .usage = usage,
                                        .dimension = WGPUTextureDimension_2D,
                                        .size = {size.width, size.height, 1},
                                        .format = format,
                                        .mipLevelCount = 1,
                                        .sampleCount = 1};
    WGPUTexture texture = wgpuDeviceCreateTexture(gpu->device, &descriptor);
    return (image){texture, wgpuTextureCreateView(texture, NULL)};
}

void image_release(image *picture) {
    RELEASE(TextureView, picture->view);
    RELEASE(Texture, picture->texture);
}

WGPUBindGroup make_bind_group(const example_device *gpu, WGPUBindGroupLayout layout,
                              const WGPUBindGroupEntry *entries, size_t count) {
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        gpu->device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = count, .entries = entries});
    wgpuBindGroupLayoutRelease(layout);
    return group;
}

void submit_as(const example_device *gpu, gpulap_profiler *profiler, WGPUCommandEncoder encoder,
               const char *label) {
    WGPUCommandBuffer commands = gpulap_finish(
        profiler, encoder, &(WGPUCommandBufferDescriptor){.label = example_text(label)});
    /* wgpu-native aborts on an invalid submit. */
    if (gpu->errors)
        gpulap_discard_commands(profiler, commands);
    else
        gpulap_submit(profiler, gpu->queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}
