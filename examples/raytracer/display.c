#include "display.h"

#include "lettering.h"
#include "message.h"
#include "shaders.h"

static WGPURenderPipeline make_pipeline(const example_device *gpu, WGPUVertexState vertex,
                                        const char *fragment_entry, WGPUColorTargetState target) {
    WGPUConstantEntry target_encodes = {.key = example_text("target_encodes"),
                                        .value =
                                            target.format == WGPUTextureFormat_RGBA8UnormSrgb ||
                                            target.format == WGPUTextureFormat_BGRA8UnormSrgb};
    vertex.constantCount = 1;
    vertex.constants = &target_encodes;
    target.writeMask = WGPUColorWriteMask_All;
    WGPUFragmentState fragment = {.module = vertex.module,
                                  .entryPoint = example_text(fragment_entry),
                                  .constantCount = 1,
                                  .constants = &target_encodes,
                                  .targetCount = 1,
                                  .targets = &target};
    WGPURenderPipelineDescriptor descriptor = {.label = example_text(fragment_entry),
                                               .vertex = vertex,
                                               .primitive.topology =
                                                   WGPUPrimitiveTopology_TriangleStrip,
                                               .multisample = {.count = 1, .mask = UINT32_MAX},
                                               .fragment = &fragment};
    return wgpuDeviceCreateRenderPipeline(gpu->device, &descriptor);
}

static WGPURenderPipeline make_overlay_pipeline(const example_device *gpu, WGPUShaderModule module,
                                                WGPUTextureFormat format) {
    WGPUVertexAttribute attributes[] = {{WGPUVertexFormat_Float32x4, offsetof(quad, left), 0},
                                        {WGPUVertexFormat_Unorm8x4, offsetof(quad, colour), 1}};
    WGPUVertexBufferLayout layout = {WGPUVertexStepMode_Instance, sizeof(quad), 2, attributes};
    WGPUBlendState blend = {
        .color = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha,
                  WGPUBlendFactor_OneMinusSrcAlpha},
        .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_Zero, WGPUBlendFactor_One}};
    WGPUVertexState vertex = {.module = module,
                              .entryPoint = example_text("place_quad"),
                              .bufferCount = 1,
                              .buffers = &layout};
    return make_pipeline(gpu, vertex, "fill_quad",
                         (WGPUColorTargetState){.format = format, .blend = &blend});
}

bool display_create(display *screen, const example_device *gpu, WGPUTextureFormat target_format) {
    WGPUShaderModule module = example_shader(gpu, display_wgsl);
    WGPUVertexState cover = {.module = module, .entryPoint = example_text("cover_target")};
    *screen = (display){
        .gpu = gpu,
        .picture_pipeline = make_pipeline(gpu, cover, "copy_picture",
                                          (WGPUColorTargetState){.format = target_format}),
        .overlay_pipeline = make_overlay_pipeline(gpu, module, target_format),
        .quads = make_buffer(gpu, "quads", WGPUBufferUsage_Vertex, NULL, MAX_QUADS * sizeof(quad))};
    wgpuShaderModuleRelease(module);
    return !gpu->errors || FAIL("the device cannot compile the render passes");
}

void display_set_picture(display *screen, const image *picture, extent size) {
    RELEASE(BindGroup, screen->picture);
    screen->picture = make_bind_group(
        screen->gpu, wgpuRenderPipelineGetBindGroupLayout(screen->picture_pipeline, 0),
        &(WGPUBindGroupEntry){.textureView = picture->view}, 1);
    screen->size = size;
}

static WGPURenderPassEncoder begin_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                        const char *label, WGPUTextureView target) {
    /* The picture covers every pixel, so nothing needs clearing. */
    WGPURenderPassColorAttachment attachment = {.view = target,
                                                .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                                .loadOp = WGPULoadOp_Load,
                                                .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDescriptor descriptor = {
        .label = example_text(label), .colorAttachmentCount = 1, .colorAttachments = &attachment};
    return gpulap_begin_render_pass(profiler, encoder, &descriptor);
}

static void encode_picture(const display *screen, gpulap_profiler *profiler,
                           WGPUCommandEncoder encoder, WGPUTextureView target) {
    WGPURenderPassEncoder pass = begin_pass(profiler, encoder, "picture", target);
    wgpuRenderPassEncoderSetPipeline(pass, screen->picture_pipeline);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, screen->picture, 0, NULL);
    wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
    gpulap_end_render_pass(profiler, encoder, pass);
    wgpuRenderPassEncoderRelease(pass);
}

static void encode_overlay(const display *screen, gpulap_profiler *profiler,
                           WGPUCommandEncoder encoder, WGPUTextureView target,
                           uint32_t quad_count) {
    WGPURenderPassEncoder pass = begin_pass(profiler, encoder, "overlay", target);
    wgpuRenderPassEncoderSetPipeline(pass, screen->overlay_pipeline);
    wgpuRenderPassEncoderSetVertexBuffer(pass, 0, screen->quads, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDraw(pass, 4, 1, 0, 0);
    gpulap_begin_draws(profiler, encoder, pass, "text");
    wgpuRenderPassEncoderDraw(pass, 4, quad_count - 1, 0, 1);
    gpulap_end_draws(profiler, encoder, pass);
    gpulap_end_render_pass(profiler, encoder, pass);
    wgpuRenderPassEncoderRelease(pass);
}

void display_submit(const display *screen, gpulap_profiler *profiler, WGPUTextureView target,
                    const readout *words) {
    gpulap_cpu_scope lettering = gpulap_begin_cpu(profiler, "lettering");
    quad quads[MAX_QUADS];
    uint32_t quad_count = letter_readout(words, screen->size, quads);
    wgpuQueueWriteBuffer(screen->gpu->queue, screen->quads, 0, quads, quad_count * sizeof *quads);
    gpulap_count(profiler, "uploaded bytes", (double)(quad_count * sizeof *quads));
    gpulap_end_cpu(profiler, lettering);

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(screen->gpu->device, NULL);
    gpulap_begin_group(profiler, encoder, "display");
    encode_picture(screen, profiler, encoder, target);
    encode_overlay(screen, profiler, encoder, target, quad_count);
    gpulap_end_group(profiler, encoder);
    submit_as(screen->gpu, profiler, encoder, "drawing");
}

void display_release(display *screen) {
    RELEASE(BindGroup, screen->picture);
    RELEASE(Buffer, screen->quads);
    RELEASE(RenderPipeline, screen->picture_pipeline);
    RELEASE(RenderPipeline, screen->overlay_pipeline);
}
