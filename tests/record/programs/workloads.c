/* Steps whose work has sizes that can be worked out by hand; see workloads.sh. */
#include "gpu.h"

static const char kernels_wgsl[] =
    "@group(0) @binding(0) var<storage, read_write> first: array<u32>;\n"
    "@group(1) @binding(0) var<storage> second: array<u32>;\n"
    "@id(7) override width = 4u;\n"
    "override gain = 1.0;\n"
    "const rows = 2;\n"
    "@compute @workgroup_size(width, rows) fn wide() { first[0] = second[0] + u32(gain); }\n"
    "@compute @workgroup_size(8) fn narrow() { first[1] = 1; }\n";

static const char scene_wgsl[] =
    "@group(0) @binding(0) var<uniform> tint: vec4f;\n"
    "@group(0) @binding(1) var<uniform> place: mat4x4f;\n"
    "@group(0) @binding(2) var picture: texture_2d<f32>;\n"
    "@vertex fn shape(@location(0) at: vec4f) -> @builtin(position) vec4f { return place * at; }\n"
    "@fragment fn paint() -> @location(0) vec4f { return tint * textureLoad(picture, vec2(0), 0); "
    "}";

static WGPUComputePipeline make_kernel(const char *entry_point, size_t constants) {
    const WGPUConstantEntry given[] = {{.key = text("gain"), .value = 0.1},
                                       {.key = text("7"), .value = 32}};
    WGPUShaderModule module = make_shader("sums", kernels_wgsl);
    WGPUComputePipelineDescriptor descriptor = {.compute = {.module = module,
                                                            .entryPoint = text(entry_point),
                                                            .constantCount = constants,
                                                            .constants = given}};
    WGPUComputePipeline made = build_kernel(&descriptor);
    wgpuShaderModuleRelease(module);
    return made;
}

/* It lets go of the group at once. */
static void bind(kernel_calls calls, WGPUComputePipeline pipeline, uint32_t index,
                 WGPUBindGroupEntry entry) {
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(pipeline, index);
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        gpu->device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});
    wgpuBindGroupLayoutRelease(layout);
    calls.set_group(index, group);
    wgpuBindGroupRelease(group);
}

void encode_kernels(kernel_calls calls) {
    static WGPUComputePipeline wide, narrow;
    static WGPUBuffer first, second;
    if (!wide) {
        wide = make_kernel("wide", 2);
        narrow = make_kernel("narrow", 0);
        first = make_buffer(WGPUBufferUsage_Storage, 1024);
        second = make_buffer(WGPUBufferUsage_Storage, 768);
    }
    bind(calls, wide, 0, (WGPUBindGroupEntry){.buffer = first, .size = WGPU_WHOLE_SIZE});
    bind(calls, wide, 1,
         (WGPUBindGroupEntry){.buffer = second, .offset = 256, .size = WGPU_WHOLE_SIZE});
    calls.dispatch(wide, "wide", 4, 2);
    /* The second group stays set, and is not used. */
    bind(calls, narrow, 0, (WGPUBindGroupEntry){.buffer = first, .size = 256});
    calls.dispatch(narrow, "narrow", 3, 1);
}

static void set_group(uint32_t index, WGPUBindGroup group) {
    wgpuComputePassEncoderSetBindGroup(open_compute_pass(), index, group, 0, NULL);
}

static void dispatch(WGPUComputePipeline pipeline, const char *name, uint32_t x, uint32_t y) {
    (void)name;
    wgpuComputePassEncoderSetPipeline(open_compute_pass(), pipeline);
    wgpuComputePassEncoderDispatchWorkgroups(open_compute_pass(), x, y, 1);
}

STEP(sized_dispatches) {
    encode_kernels((kernel_calls){set_group, dispatch});
}

/* Any thread. Dawn gives all of them one module, one layout and one pipeline. */
STEP(fresh_pass) {
    WGPUShaderModule module = make_shader("", "@compute @workgroup_size(8) fn fresh() {}");
    WGPUPipelineLayout layout =
        wgpuDeviceCreatePipelineLayout(gpu->device, &(WGPUPipelineLayoutDescriptor){0});
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        gpu->device,
        &(WGPUComputePipelineDescriptor){
            .layout = layout, .compute = {.module = module, .entryPoint = text("fresh")}});
    wgpuPipelineLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder(), NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    wgpuComputePipelineRelease(pipeline);
}

static struct {
    WGPUTextureView color, depth;
    WGPUBuffer vertices, indices;
    WGPUBindGroup group;
    WGPURenderPipeline list, strip;
    WGPURenderBundle bundle;
} scene;

static const WGPUTextureFormat color_format = WGPUTextureFormat_RGBA16Float;
static const WGPUTextureFormat depth_format = WGPUTextureFormat_Depth32Float;

/* Of its levels from the second on. */
static WGPUTextureView make_view(WGPUTextureFormat format, WGPUTextureUsage usage, uint32_t width,
                                 uint32_t mips) {
    WGPUTexture texture = wgpuDeviceCreateTexture(
        gpu->device, &(WGPUTextureDescriptor){.usage = usage,
                                              .dimension = WGPUTextureDimension_2D,
                                              .size = {width, width / 2, 1},
                                              .format = format,
                                              .mipLevelCount = mips,
                                              .sampleCount = 1});
    WGPUTextureView view = wgpuTextureCreateView(
        texture, &(WGPUTextureViewDescriptor){.baseMipLevel = 1,
                                              .mipLevelCount = WGPU_MIP_LEVEL_COUNT_UNDEFINED,
                                              .arrayLayerCount = WGPU_ARRAY_LAYER_COUNT_UNDEFINED});
    wgpuTextureRelease(texture);
    return view;
}

static WGPURenderPipeline make_material(const char *label, WGPUPipelineLayout layout,
                                        WGPUPrimitiveTopology topology) {
    WGPUShaderModule module = make_shader("", scene_wgsl);
    WGPUVertexAttribute attribute = {.format = WGPUVertexFormat_Float32x4};
    WGPUVertexBufferLayout buffer = {.stepMode = WGPUVertexStepMode_Vertex,
                                     .arrayStride = 16,
                                     .attributeCount = 1,
                                     .attributes = &attribute};
    WGPUColorTargetState output = {.format = color_format, .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {
        .module = module, .entryPoint = text(""), .targetCount = 1, .targets = &output};
    WGPUStencilFaceState face = {WGPUCompareFunction_Always, WGPUStencilOperation_Keep,
                                 WGPUStencilOperation_Keep, WGPUStencilOperation_Keep};
    WGPUDepthStencilState depth = {.format = depth_format,
                                   .depthWriteEnabled = WGPUOptionalBool_True,
                                   .depthCompare = WGPUCompareFunction_Less,
                                   .stencilFront = face,
                                   .stencilBack = face};
    WGPURenderPipelineDescriptor descriptor = {
        .label = text(label),
        .layout = layout,
        .vertex = {.module = module, .entryPoint = text(""), .bufferCount = 1, .buffers = &buffer},
        .primitive.topology = topology,
        .depthStencil = &depth,
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment};
    /* Dawn gives the same object again, which must outlast one release. */
    WGPURenderPipeline first = wgpuDeviceCreateRenderPipeline(gpu->device, &descriptor);
    wgpuRenderPipelineRelease(wgpuDeviceCreateRenderPipeline(gpu->device, &descriptor));
    wgpuShaderModuleRelease(module);
    return first;
}

static WGPUPipelineLayout make_scene_group(void) {
    WGPUShaderStage stages = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment;
    const WGPUBindGroupLayoutEntry kinds[] = {
        {.binding = 1,
         .visibility = stages,
         .buffer = {.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true}},
        {.binding = 0, .visibility = stages, .buffer.type = WGPUBufferBindingType_Uniform},
        {.binding = 2,
         .visibility = stages,
         .texture = {.sampleType = WGPUTextureSampleType_Float,
                     .viewDimension = WGPUTextureViewDimension_2D}}};
    WGPUBindGroupLayout layout = wgpuDeviceCreateBindGroupLayout(
        gpu->device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 3, .entries = kinds});
    WGPUBuffer uniforms = make_buffer(WGPUBufferUsage_Uniform, 1024);
    const WGPUBindGroupEntry entries[] = {
        {.binding = 0, .buffer = uniforms, .offset = 768, .size = 16},
        {.binding = 1, .buffer = uniforms, .size = 64},
        {.binding = 2,
         .textureView =
             make_view(WGPUTextureFormat_RGBA8Unorm, WGPUTextureUsage_TextureBinding, 16, 3)}};
    scene.group = wgpuDeviceCreateBindGroup(
        gpu->device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 3, .entries = entries});
    return wgpuDeviceCreatePipelineLayout(
        gpu->device,
        &(WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1, .bindGroupLayouts = &layout});
}

static void make_scene(void) {
    scene.color = make_view(color_format, WGPUTextureUsage_RenderAttachment, 128, 2);
    scene.depth = make_view(depth_format, WGPUTextureUsage_RenderAttachment, 128, 2);
    scene.vertices = make_buffer(WGPUBufferUsage_Vertex, 96);
    scene.indices = make_buffer(WGPUBufferUsage_Index, 12);
    WGPUPipelineLayout layout = make_scene_group();
    scene.list = make_material("list", layout, WGPUPrimitiveTopology_TriangleList);
    scene.strip = make_material("strip", layout, WGPUPrimitiveTopology_TriangleStrip);
    WGPURenderBundleEncoder bundler = wgpuDeviceCreateRenderBundleEncoder(
        gpu->device, &(WGPURenderBundleEncoderDescriptor){.colorFormatCount = 1,
                                                          .colorFormats = &color_format,
                                                          .depthStencilFormat = depth_format,
                                                          .sampleCount = 1});
    wgpuRenderBundleEncoderSetPipeline(bundler, scene.list);
    wgpuRenderBundleEncoderSetBindGroup(bundler, 0, scene.group, 1, &(uint32_t){512});
    wgpuRenderBundleEncoderSetVertexBuffer(bundler, 0, scene.vertices, 0, WGPU_WHOLE_SIZE);
    wgpuRenderBundleEncoderDraw(bundler, 3, 1, 0, 0);
    scene.bundle = wgpuRenderBundleEncoderFinish(bundler, NULL);
    wgpuRenderBundleEncoderRelease(bundler);
}

void encode_scene(WGPURenderPassEncoder (*begin)(WGPUCommandEncoder,
                                                 const WGPURenderPassDescriptor *)) {
    if (!scene.bundle)
        make_scene();
    WGPURenderPassColorAttachment color = {.view = scene.color,
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = WGPULoadOp_Clear,
                                           .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depth = {
        .view = scene.depth, .depthLoadOp = WGPULoadOp_Clear, .depthStoreOp = WGPUStoreOp_Store};
    WGPURenderPassEncoder pass =
        begin(encoder(), &(WGPURenderPassDescriptor){.label = text("scene"),
                                                     .colorAttachmentCount = 1,
                                                     .colorAttachments = &color,
                                                     .depthStencilAttachment = &depth});
    wgpuRenderPassEncoderSetPipeline(pass, scene.list);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, scene.vertices, 0, 96);
    /* No pipeline reads this one. */
    wgpuRenderPassEncoderSetVertexBuffer(pass, 1, scene.vertices, 0, 32);
    wgpuRenderPassEncoderSetIndexBuffer(pass, scene.indices, WGPUIndexFormat_Uint16, 0, 12);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, scene.group, 1, &(uint32_t){0});
    wgpuRenderPassEncoderDraw(pass, 6, 2, 0, 0);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, scene.group, 1, &(uint32_t){256});
    wgpuRenderPassEncoderDraw(pass, 6, 1, 0, 0);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, scene.group, 1, &(uint32_t){0});
    wgpuRenderPassEncoderDrawIndexed(pass, 6, 3, 0, 0, 0);
    wgpuRenderPassEncoderSetPipeline(pass, scene.strip);
    wgpuRenderPassEncoderDraw(pass, 5, 1, 0, 0);
    wgpuRenderPassEncoderExecuteBundles(pass, 2, (WGPURenderBundle[]){scene.bundle, scene.bundle});
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

STEP(scene) {
    encode_scene(wgpuCommandEncoderBeginRenderPass);
}

/* An empty kernel whose workgroups are 4 by 1 by 1. */
STEP(spirv_dispatch) {
    /* clang-format off */
    static const uint32_t words[] = {
        0x07230203, 0x00010000, 0, 5, 0, /* The header. */
        0x00020011, 1, 0x0003000E, 0, 1, /* Its capability and memory model. */
        0x0005000F, 5, 1, 0x6E69616D, 0, /* The entry point, "main"... */
        0x00060010, 1, 17, 4, 1, 1, /* ...and its size. */
        0x00020013, 2, 0x00030021, 3, 2, /* Types. */
        0x00050036, 2, 1, 0, 3, 0x000200F8, 4, 0x000100FD, 0x00010038};
    /* clang-format on */
    WGPUShaderSourceSPIRV source = {.chain.sType = WGPUSType_ShaderSourceSPIRV,
                                    .codeSize = sizeof words / sizeof *words,
                                    .code = words};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        gpu->device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    dispatch(build_kernel(&(WGPUComputePipelineDescriptor){
                 .compute = {.module = module, .entryPoint = text("main")}}),
             NULL, 5, 1);
}
