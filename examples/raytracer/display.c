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
    WGPUVertexAttribute attributes[] = {
        {.format = WGPUVertexFormat_Float32x4, offsetof(quad, left), 0},
        {.format = WGPUVertexFormat_Unorm8x4, offsetof(quad, colour), 1}};
    WGPUVertexBufferLayout layout = {.stepMode = WGPUVertexStepMode_Instance,
                                     .arrayStride = sizeof(quad),
                                     .attributeCount = 2,
                                     .attributes = attributes};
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
        .format = target_format,
        .picture_pipeline = make_pipeline(gpu, cover, "copy_picture",
                                          (WGPUColorTargetState){.format = target_format}),
        .overlay_pipeline = make_overlay_pipeline(gpu, module, target_format),
        .quads = make_buffer(gpu, "quads", WGPUBufferUsage_Vertex, NULL, MAX_QUADS * sizeof(quad))};
    wgpuShaderModuleRelease(module);
    return !gpu->errors || FAIL("the device cannot compile the render passes");
}

static bool encode_picture(gpulap_node_context *node) {
    const display *screen = node->user;
    wgpuRenderPassEncoderSetPipeline(node->render, screen->picture_pipeline);
    wgpuRenderPassEncoderSetBindGroup(node->render, 0, screen->picture, 0, NULL);
    wgpuRenderPassEncoderDraw(node->render, 3, 1, 0, 0);
    return true;
}

static bool encode_overlay(gpulap_node_context *node) {
    const display *screen = node->user;
    const uint32_t *quad_count = node->parameters;
    wgpuRenderPassEncoderSetPipeline(node->render, screen->overlay_pipeline);
    wgpuRenderPassEncoderSetVertexBuffer(node->render, 0, screen->quads, 0, WGPU_WHOLE_SIZE);
    wgpuRenderPassEncoderDraw(node->render, 4, 1, 0, 0);
    gpulap_begin_draws(node->profiler, node->encoder, node->render, "text");
    wgpuRenderPassEncoderDraw(node->render, 4, *quad_count - 1, 0, 1);
    gpulap_end_draws(node->profiler, node->encoder, node->render);
    return true;
}

static bool add_pass(display *screen, const char *id, gpulap_use input,
                     bool (*encode)(gpulap_node_context *), gpulap_error *error) {
    /* The picture covers every pixel, so nothing needs clearing. */
    gpulap_color_attachment color = {.view = screen->target, .load = WGPULoadOp_Load};
    gpulap_node_descriptor node = {.id = id,
                                   .kind = GPULAP_KIND_RENDER,
                                   .uses = &input,
                                   .use_count = 1,
                                   .encode = encode,
                                   .user = screen,
                                   .colors = &color,
                                   .color_count = 1};
    return input.resource.graph && gpulap_graph_add_node(screen->graph, &node, error) == GPULAP_OK;
}

static bool build_graph(display *screen, WGPUTexture texture, gpulap_error *error) {
    gpulap_graph *graph = screen->graph =
        gpulap_graph_create(screen->gpu->device, &(gpulap_graph_options){.id = "display"}, error);
    if (!graph)
        return false;
    gpulap_texture_descriptor target = {.id = "target",
                                        .format = screen->format,
                                        .width = screen->size.width,
                                        .height = screen->size.height,
                                        .usage = WGPUTextureUsage_RenderAttachment,
                                        .origin = GPULAP_FRAME};
    gpulap_texture_descriptor picture = {.id = "picture", .texture = texture};
    gpulap_buffer_descriptor quads = {.id = "quads", .buffer = screen->quads};
    screen->target = gpulap_graph_add_texture(graph, &target, error);
    return screen->target.graph &&
           add_pass(screen, "picture",
                    (gpulap_use){gpulap_graph_add_texture(graph, &picture, error), GPULAP_SAMPLED},
                    encode_picture, error) &&
           add_pass(screen, "overlay",
                    (gpulap_use){gpulap_graph_add_buffer(graph, &quads, error), GPULAP_VERTEX},
                    encode_overlay, error) &&
           gpulap_graph_compile(graph, NULL, error) == GPULAP_OK;
}

bool display_set_picture(display *screen, const image *picture, extent size) {
    gpulap_graph_destroy(screen->graph);
    RELEASE(BindGroup, screen->picture);
    screen->picture = make_bind_group(
        screen->gpu, wgpuRenderPipelineGetBindGroupLayout(screen->picture_pipeline, 0),
        &(WGPUBindGroupEntry){.textureView = picture->view}, 1);
    screen->size = size;
    gpulap_error error;
    return build_graph(screen, picture->texture, &error) || FAIL("%s", error.message);
}

bool display_submit(display *screen, gpulap_profiler *profiler, const image *target,
                    const readout *words) {
    gpulap_cpu_scope lettering = gpulap_begin_cpu(profiler, "lettering");
    quad quads[MAX_QUADS];
    uint32_t quad_count = letter_readout(words, screen->size, quads);
    wgpuQueueWriteBuffer(screen->gpu->queue, screen->quads, 0, quads, quad_count * sizeof *quads);
    gpulap_count(profiler, "uploaded bytes", (double)(quad_count * sizeof *quads));
    gpulap_end_cpu(profiler, lettering);

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(screen->gpu->device, NULL);
    gpulap_binding binding = {screen->target, .texture = target->texture, .view = target->view};
    gpulap_encode_options options = {.parameters = &quad_count,
                                     .bindings = &binding,
                                     .binding_count = 1,
                                     .frame_number = screen->frames++,
                                     .profiler = profiler};
    gpulap_error error;
    if (gpulap_graph_encode(screen->graph, encoder, &options, &error) != GPULAP_OK) {
        wgpuCommandEncoderRelease(encoder);
        return FAIL("%s", error.message);
    }
    submit_as(screen->gpu, profiler, encoder, "drawing");
    return true;
}

void display_release(display *screen) {
    gpulap_graph_destroy(screen->graph);
    RELEASE(BindGroup, screen->picture);
    RELEASE(Buffer, screen->quads);
    RELEASE(RenderPipeline, screen->picture_pipeline);
    RELEASE(RenderPipeline, screen->overlay_pipeline);
}
