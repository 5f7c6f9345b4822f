/* Steps that run shaders from files, and read back what those make. */
#include "gpu.h"

#include <stdint.h>
#include <time.h>

enum {
    VALUES = 256,
    RESULT_BYTES = 16 * VALUES,
    WIDTH = 20, /* Its rows need padding. */
    HEIGHT = 10
};

static WGPUBuffer buffers[2];
static WGPUTexture picture;

static WGPUShaderModule load_shader(const char *path) {
    char wgsl[4096] = {0};
    FILE *file = fopen(path, "rb");
    if (!file || fread(wgsl, 1, sizeof wgsl - 1, file) == 0)
        abort();
    fclose(file);
    char label[64];
    snprintf(label, sizeof label, "%.*s", (int)strcspn(path, "."), path);
    return make_shader(label, wgsl);
}

static WGPUBuffer buffer_at(int index) {
    if (!buffers[index])
        buffers[index] =
            make_buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst,
                        RESULT_BYTES);
    return buffers[index];
}

/* The shader must use bindings 0 and 1. Each run of a file uses the pipeline of its first. */
STEP(run_file) {
    static struct {
        const char *path;
        WGPUComputePipeline pipeline;
    } built[4], *kernel;
    for (kernel = built; kernel->path && strcmp(kernel->path, self->argument) != 0; kernel++) {
    }
    if (!kernel->path) {
        kernel->path = self->argument;
        kernel->pipeline = wgpuDeviceCreateComputePipeline(
            gpu->device,
            &(WGPUComputePipelineDescriptor){
                .compute = {.module = load_shader(kernel->path), .entryPoint = text("")}});
    }
    WGPUBindGroupEntry entries[] = {{.binding = 1, .buffer = buffer_at(1), .size = RESULT_BYTES},
                                    {.binding = 0, .buffer = buffer_at(0), .size = RESULT_BYTES}};
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        gpu->device, &(WGPUBindGroupDescriptor){
                         .layout = wgpuComputePipelineGetBindGroupLayout(kernel->pipeline, 0),
                         .entryCount = 2,
                         .entries = entries});
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder(), NULL);
    wgpuComputePassEncoderSetPipeline(pass, kernel->pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, VALUES / 64, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    wgpuBindGroupRelease(group);
}

/* Makes the run differ from any other. */
STEP(upload_time) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    wgpuQueueWriteBuffer(gpu->queue, buffer_at(0), 0, &now, sizeof now);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *done, void *unused) {
    (void)message, (void)unused;
    *(_Atomic bool *)done = true;
    if (status != WGPUMapAsyncStatus_Success)
        abort();
}

static WGPUBuffer make_staging(const char *label, uint64_t size) {
    return wgpuDeviceCreateBuffer(
        gpu->device,
        &(WGPUBufferDescriptor){.label = text(label),
                                .usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                .size = size});
}

static void submit_and_read(WGPUBuffer staging) {
    _Atomic bool done = false;
    run_steps(&(step){.name = "submit", .argument = ""});
    wgpuBufferMapAsync(staging, WGPUMapMode_Read, 0, wgpuBufferGetSize(staging),
                       (WGPUBufferMapCallbackInfo){
                           .mode = callback_mode, .callback = on_mapped, .userdata1 = &done});
    while (!done)
        wait_for_queue();
    wgpuBufferUnmap(staging);
    wgpuBufferRelease(staging);
}

/* Of the binding with that number. */
STEP(read_binding) {
    WGPUBuffer staging = make_staging("result", RESULT_BYTES);
    wgpuCommandEncoderCopyBufferToBuffer(encoder(), buffer_at(number_in(self)), 0, staging, 0,
                                         RESULT_BYTES);
    submit_and_read(staging);
}

STEP(picture_target) {
    picture = wgpuDeviceCreateTexture(
        gpu->device, &(WGPUTextureDescriptor){.usage = WGPUTextureUsage_RenderAttachment |
                                                       WGPUTextureUsage_CopySrc,
                                              .dimension = WGPUTextureDimension_2D,
                                              .size = {WIDTH, HEIGHT, 1},
                                              .format = WGPUTextureFormat_BGRA8Unorm,
                                              .mipLevelCount = 1,
                                              .sampleCount = 1});
    set_target(picture);
}

/* Draws one triangle, from a bundle, in the open render pass. */
STEP(paint_file) {
    static WGPURenderBundle bundle;
    WGPUTextureFormat format = WGPUTextureFormat_BGRA8Unorm;
    if (!bundle) {
        WGPUShaderModule module = load_shader(self->argument);
        WGPUColorTargetState output = {.format = format, .writeMask = WGPUColorWriteMask_All};
        WGPUFragmentState fragment = {
            .module = module, .entryPoint = text(""), .targetCount = 1, .targets = &output};
        WGPURenderPipeline pipeline = wgpuDeviceCreateRenderPipeline(
            gpu->device, &(WGPURenderPipelineDescriptor){
                             .vertex = {.module = module, .entryPoint = text("")},
                             .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                             .multisample = {.count = 1, .mask = UINT32_MAX},
                             .fragment = &fragment});
        WGPURenderBundleEncoder drawing = wgpuDeviceCreateRenderBundleEncoder(
            gpu->device, &(WGPURenderBundleEncoderDescriptor){
                             .colorFormatCount = 1, .colorFormats = &format, .sampleCount = 1});
        wgpuRenderBundleEncoderSetPipeline(drawing, pipeline);
        wgpuRenderBundleEncoderDraw(drawing, 3, 1, 0, 0);
        bundle = wgpuRenderBundleEncoderFinish(drawing, NULL);
    }
    wgpuRenderPassEncoderExecuteBundles(open_render_pass(), 1, &bundle);
}

/* With rows that are so many bytes apart. */
STEP(read_picture) {
    uint32_t row_bytes = (uint32_t)number_in(self);
    WGPUBuffer staging = make_staging("screenshot", (uint64_t)row_bytes * HEIGHT);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder(), &(WGPUTexelCopyTextureInfo){.texture = picture, .aspect = WGPUTextureAspect_All},
        &(WGPUTexelCopyBufferInfo){{0, row_bytes, HEIGHT}, staging},
        &(WGPUExtent3D){WIDTH, HEIGHT, 1});
    submit_and_read(staging);
}
