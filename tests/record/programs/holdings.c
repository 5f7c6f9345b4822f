/* Steps that make buffers and textures, keep them alive, and let them go. Each acts on the latest
 * of its kind. */
#include "gpu.h"

static WGPUBuffer buffer;
static WGPUTexture texture;
static WGPUTextureView view;
static WGPUBindGroup group;
static WGPURenderBundle bundle;

/* The argument is LABEL,BYTES. */
STEP(buffer) {
    size_t length = strcspn(self->argument, ",");
    buffer = wgpuDeviceCreateBuffer(
        gpu->device,
        &(WGPUBufferDescriptor){.label = {self->argument, length},
                                .usage = WGPUBufferUsage_Storage | WGPUBufferUsage_Vertex,
                                .size = strtoull(self->argument + length + 1, NULL, 10)});
}

/* Three layers of 8x4, 4x2 and 2x1 texels, each of 8 bytes: 1,008 bytes. */
STEP(texture) {
    texture = wgpuDeviceCreateTexture(
        gpu->device, &(WGPUTextureDescriptor){.label = text(self->argument),
                                              .usage = WGPUTextureUsage_TextureBinding,
                                              .dimension = WGPUTextureDimension_2D,
                                              .size = {8, 4, 3},
                                              .format = WGPUTextureFormat_RGBA16Float,
                                              .mipLevelCount = 3,
                                              .sampleCount = 1});
}

STEP(view) {
    view = wgpuTextureCreateView(texture, NULL);
}

STEP(bind_buffer) {
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(gpu->advance, 0);
    WGPUBindGroupEntry entry = {.buffer = buffer, .size = 4};
    group = wgpuDeviceCreateBindGroup(
        gpu->device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});
    wgpuBindGroupLayoutRelease(layout);
}

STEP(bundle_buffer) {
    WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
    WGPURenderBundleEncoder bundler = wgpuDeviceCreateRenderBundleEncoder(
        gpu->device, &(WGPURenderBundleEncoderDescriptor){
                         .colorFormatCount = 1, .colorFormats = &format, .sampleCount = 1});
    wgpuRenderBundleEncoderSetVertexBuffer(bundler, 0, buffer, 0, WGPU_WHOLE_SIZE);
    bundle = wgpuRenderBundleEncoderFinish(bundler, NULL);
    wgpuRenderBundleEncoderRelease(bundler);
}

STEP(relabel) {
    wgpuBufferSetLabel(buffer, text(self->argument));
    wgpuTextureSetLabel(texture, text(self->argument));
}

STEP(destroy_buffer) {
    wgpuBufferDestroy(buffer);
}

STEP(destroy_texture) {
    wgpuTextureDestroy(texture);
}

STEP(drop_buffer) {
    wgpuBufferRelease(buffer);
}

STEP(drop_texture) {
    wgpuTextureRelease(texture);
}

STEP(drop_view) {
    wgpuTextureViewRelease(view);
}

STEP(drop_group) {
    wgpuBindGroupRelease(group);
}

STEP(drop_bundle) {
    wgpuRenderBundleRelease(bundle);
}
