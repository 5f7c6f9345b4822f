/* Steps that make pipelines and targets, and encode passes with them. */
#include "gpu.h"

#include <stdint.h>
#include <unistd.h>

static WGPUComputePipeline kernels[8];
static WGPURenderPipeline materials[8];
static size_t kernel_count, material_count;
static WGPUTextureView color, depth;
static WGPUTextureFormat color_format = WGPUTextureFormat_RGBA8Unorm;
static _Thread_local WGPUComputePassEncoder compute;
static _Thread_local WGPURenderPassEncoder render;

WGPUComputePassEncoder open_compute_pass(void) {
    return compute;
}

WGPURenderPassEncoder open_render_pass(void) {
    return render;
}

static void end_compute(WGPUComputePassEncoder pass) {
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

void advance_total(WGPUComputePassEncoder pass) {
    wgpuComputePassEncoderSetPipeline(pass, gpu->advance);
    wgpuComputePassEncoderSetBindGroup(pass, 0, gpu->bindings, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
    end_compute(pass);
}

static WGPUComputePassEncoder begin_compute(const step *self) {
    WGPUComputePassDescriptor labelled = {.label = text(self->argument)};
    return wgpuCommandEncoderBeginComputePass(encoder(), *self->argument ? &labelled : NULL);
}

STEP(pass) {
    advance_total(begin_compute(self));
}

STEP(unended_pass) {
    wgpuComputePassEncoderRelease(begin_compute(self));
}

STEP(compute) {
    compute = begin_compute(self);
    run_steps(self->block);
    end_compute(compute);
}

/* A last # becomes an id that differs from run to run. */
static WGPUStringView with_id(const char *label) {
    static char numbered[128];
    size_t length = strcspn(label, "#");
    snprintf(numbered, sizeof numbered, "%.*s1%d", (int)length, label, getpid());
    return text(label[length] ? numbered : label);
}

/* The argument is LABEL,FUNCTION,ENTRY_POINT,SHADER_LABEL. */
STEP(kernel) {
    char copy[256], wgsl[256], *rest = copy;
    snprintf(copy, sizeof copy, "%s,,,", self->argument);
    const char *fields[4];
    for (size_t index = 0; index < 4; index++)
        fields[index] = strsep(&rest, ",");
    snprintf(wgsl, sizeof wgsl,
             "// @compute fn old() {}\nfn helper() {}\n"
             "@compute /* fn /* a */ fn b */ @workgroup_size(1)\nfn\n%s() {}",
             *fields[1] ? fields[1] : "main");
    WGPUShaderModule module = make_shader(fields[3], wgsl);
    kernels[kernel_count++] = wgpuDeviceCreateComputePipeline(
        gpu->device, &(WGPUComputePipelineDescriptor){
                         .label = with_id(fields[0]),
                         .compute = {.module = module, .entryPoint = text(fields[2])}});
    wgpuShaderModuleRelease(module);
}

STEP(release_kernel) {
    wgpuComputePipelineRelease(kernels[--kernel_count]);
}

/* With the numbered kernel, or with none set. */
STEP(dispatch) {
    if (*self->argument)
        wgpuComputePassEncoderSetPipeline(compute, kernels[number_in(self)]);
    wgpuComputePassEncoderDispatchWorkgroups(compute, 1, 1, 1);
}

STEP(dispatch_indirect) {
    WGPUBuffer zeros = make_buffer(WGPUBufferUsage_Indirect, 12);
    wgpuComputePassEncoderDispatchWorkgroupsIndirect(compute, zeros, 0);
    wgpuBufferRelease(zeros);
}

STEP(group) {
    if (render)
        wgpuRenderPassEncoderPushDebugGroup(render, text(self->argument));
    else
        wgpuComputePassEncoderPushDebugGroup(compute, text(self->argument));
    run_steps(self->block);
    if (render)
        wgpuRenderPassEncoderPopDebugGroup(render);
    else
        wgpuComputePassEncoderPopDebugGroup(compute);
}

static WGPUTexture make_texture(const char *label, WGPUTextureFormat format,
                                WGPUTextureUsage usage) {
    return wgpuDeviceCreateTexture(gpu->device,
                                   &(WGPUTextureDescriptor){.label = text(label),
                                                            .usage = usage,
                                                            .dimension = WGPUTextureDimension_2D,
                                                            .size = {16, 8, 1},
                                                            .format = format,
                                                            .mipLevelCount = 1,
                                                            .sampleCount = 1});
}

void set_target(WGPUTexture texture) {
    WGPUTextureFormat format = wgpuTextureGetFormat(texture);
    bool is_depth = format == WGPUTextureFormat_Depth32Float;
    if (color || depth)
        wgpuTextureViewRelease(color ? color : depth);
    WGPUTextureView view = wgpuTextureCreateView(texture, NULL);
    color = is_depth ? NULL : view;
    depth = is_depth ? view : NULL;
    color_format = is_depth ? color_format : format;
}

static void target(const step *self, WGPUTextureFormat format) {
    WGPUTexture texture = make_texture(self->argument, format, WGPUTextureUsage_RenderAttachment);
    set_target(texture);
    wgpuTextureRelease(texture);
}

STEP(target) {
    target(self, WGPUTextureFormat_RGBA8Unorm);
}

STEP(depth_target) {
    target(self, WGPUTextureFormat_Depth32Float);
}

/* Writes 512 bytes from a larger image, and copies them in each way that a texture can be copied.
 */
STEP(texture_copies) {
    static const uint8_t texels[4096];
    WGPUTextureUsage usage = WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
    WGPUTexelCopyTextureInfo from = {.texture = make_texture("", color_format, usage)},
                             to = {.texture = make_texture("", color_format, usage)};
    WGPUTexelCopyBufferInfo buffer = {
        {0, 256, 8}, make_buffer(WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, 2048)};
    WGPUExtent3D size = {16, 8, 1};
    wgpuQueueWriteTexture(gpu->queue, &from, texels, sizeof texels,
                          &(WGPUTexelCopyBufferLayout){0, 256, 8}, &size);
    wgpuCommandEncoderCopyTextureToTexture(encoder(), &from, &to, &size);
    wgpuCommandEncoderCopyTextureToBuffer(encoder(), &to, &buffer, &size);
    wgpuCommandEncoderCopyBufferToTexture(encoder(), &buffer, &from, &size);
}

STEP(material) {
    WGPUShaderModule module =
        make_shader("", "@vertex fn vs_main() -> @builtin(position) vec4f { return vec4f(); }\n"
                        "@fragment fn fs_main() -> @location(0) vec4f { return vec4f(); }");
    WGPUColorTargetState output = {.format = color_format, .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {
        .module = module, .entryPoint = text(""), .targetCount = 1, .targets = &output};
    materials[material_count++] = wgpuDeviceCreateRenderPipeline(
        gpu->device,
        &(WGPURenderPipelineDescriptor){.label = with_id(self->argument),
                                        .vertex = {.module = module, .entryPoint = text("")},
                                        .primitive.topology = WGPUPrimitiveTopology_TriangleList,
                                        .multisample = {.count = 1, .mask = UINT32_MAX},
                                        .fragment = &fragment});
    wgpuShaderModuleRelease(module);
}

/* Other passes may begin and end inside its block, in another encoder. */
STEP(render) {
    WGPURenderPassColorAttachment colors = {.view = color,
                                            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                            .loadOp = WGPULoadOp_Clear,
                                            .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depths = {
        .view = depth, .depthLoadOp = WGPULoadOp_Clear, .depthStoreOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder outer = render;
    /* The block may set another target. */
    WGPUTextureView view = color ? color : depth;
    wgpuTextureViewAddRef(view);
    render = wgpuCommandEncoderBeginRenderPass(
        encoder(), &(WGPURenderPassDescriptor){.label = text(self->argument),
                                               .colorAttachmentCount = color != NULL,
                                               .colorAttachments = &colors,
                                               .depthStencilAttachment = depth ? &depths : NULL});
    run_steps(self->block);
    wgpuRenderPassEncoderEnd(render);
    wgpuRenderPassEncoderRelease(render);
    wgpuTextureViewRelease(view);
    render = outer;
}

STEP(draw) {
    wgpuRenderPassEncoderSetPipeline(render, materials[number_in(self)]);
    wgpuRenderPassEncoderDraw(render, 3, 1, 0, 0);
}

/* Seven draws. */
STEP(other_draws) {
    WGPUBuffer zeros = make_buffer(WGPUBufferUsage_Indirect | WGPUBufferUsage_Index, 64);
    wgpuRenderPassEncoderSetIndexBuffer(render, zeros, WGPUIndexFormat_Uint16, 0, 64);
    wgpuRenderPassEncoderDrawIndexed(render, 3, 1, 0, 0, 0);
    wgpuRenderPassEncoderDrawIndirect(render, zeros, 0);
    wgpuRenderPassEncoderDrawIndexedIndirect(render, zeros, 0);
    multi_draw(render, zeros);
    wgpuBufferRelease(zeros);
}

/* Runs a bundle of this many draws, twice. */
STEP(bundles) {
    WGPURenderBundleEncoder bundler = wgpuDeviceCreateRenderBundleEncoder(
        gpu->device, &(WGPURenderBundleEncoderDescriptor){
                         .colorFormatCount = 1, .colorFormats = &color_format, .sampleCount = 1});
    wgpuRenderBundleEncoderSetPipeline(bundler, materials[0]);
    for (int draw = 0; draw < number_in(self); draw++)
        wgpuRenderBundleEncoderDraw(bundler, 3, 1, 0, 0);
    WGPURenderBundle bundle = wgpuRenderBundleEncoderFinish(bundler, NULL);
    wgpuRenderBundleEncoderRelease(bundler);
    wgpuRenderPassEncoderExecuteBundles(render, 2, (WGPURenderBundle[]){bundle, bundle});
    wgpuRenderBundleRelease(bundle);
}
