/* Steps for the one program here that times itself. */
#include "gpu.h"

#include <gpulap/dispatches.h>
#include <gpulap/graph.h>

static gpulap_profiler *profiler;
static gpulap_options options;
static gpulap_pass open_pass;

STEP(split_dispatches) {
    options = (gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES, .split_passes = true};
}

/* The argument names its own recording. */
STEP(profile) {
    options.recording = text(self->argument).data;
    profiler = gpulap_create(gpu->adapter, gpu->device, &options, NULL);
    run_steps(self->block);
    printf("profiled %d\n", gpulap_destroy(profiler, 60 * GPULAP_SECOND));
}

__attribute__((weak, visibility("default"))) bool
gpulap_capture_adopt(void *device, const char *build, void *sink, void *informant);

/* What gpulap record sees of any other release of the library as it starts a profiler. */
STEP(other_release) {
    wgpuBufferRelease(make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, 4));
    printf("adopted %d\n", gpulap_capture_adopt(gpu->device, "0.0.1+0", NULL, NULL));
}

static void end_frame(void) {
    WGPUCommandEncoder taken = take_encoder();
    gpulap_finish_and_submit(profiler, gpu->queue, taken);
    wgpuCommandEncoderRelease(taken);
    gpulap_end_frame(profiler);
}

STEP(profiled_frame) {
    advance_total(gpulap_begin_compute_pass(
        profiler, encoder(), &(WGPUComputePassDescriptor){.label = text(self->argument)}));
    end_frame();
}

static void set_group(uint32_t index, WGPUBindGroup group) {
    gpulap_set_bind_group(&open_pass, index, group, 0, NULL);
}

static void dispatch(WGPUComputePipeline pipeline, const char *name, uint32_t x, uint32_t y) {
    gpulap_set_compute_pipeline(&open_pass, pipeline, name);
    gpulap_dispatch(&open_pass, x, y, 1);
}

static WGPURenderPassEncoder begin_scene(WGPUCommandEncoder in,
                                         const WGPURenderPassDescriptor *descriptor) {
    return gpulap_begin_render_pass(profiler, in, descriptor);
}

/* The work of sized_dispatches and of scene. Its block follows, and gpulap is not told of that. */
STEP(profiled_workloads) {
    open_pass = gpulap_open_compute_pass(profiler, encoder(),
                                         &(WGPUComputePassDescriptor){.label = text("kernels")});
    encode_kernels((kernel_calls){set_group, dispatch});
    gpulap_close_pass(&open_pass);
    encode_scene(begin_scene);
    run_steps(self->block);
    end_frame();
}

/* Its id says how it dispatches. */
static bool encode_node(gpulap_node_context *node) {
    wgpuComputePassEncoderSetPipeline(node->compute, gpu->advance);
    wgpuComputePassEncoderSetBindGroup(node->compute, 0, gpu->bindings, 0, NULL);
    if (strcmp(node->id, "unseen") == 0)
        wgpuComputePassEncoderDispatchWorkgroups(node->compute, 7, 1, 1);
    else
        gpulap_node_dispatch(node, 3, 2, 1);
    if (strcmp(node->id, "twice") == 0)
        gpulap_node_dispatch(node, 4, 1, 1);
    return true;
}

static void add_node(gpulap_graph *graph, const char *id, const gpulap_use *use) {
    gpulap_graph_add_node(
        graph,
        &(gpulap_node_descriptor){.id = id, .uses = use, .use_count = 1, .encode = encode_node},
        NULL);
}

/* Two nodes that can share a pass, a render node, and one more. */
STEP(profiled_graph) {
    gpulap_graph *graph = gpulap_graph_create(gpu->device, NULL, NULL);
    gpulap_buffer_descriptor total = {.id = "total", .buffer = gpu->total};
    gpulap_use use = {gpulap_graph_add_buffer(graph, &total, NULL), GPULAP_STORAGE_READ_WRITE};
    gpulap_texture_descriptor target = {.id = "target",
                                        .format = WGPUTextureFormat_RGBA8Unorm,
                                        .width = 32,
                                        .height = 8,
                                        .usage = WGPUTextureUsage_RenderAttachment};
    gpulap_color_attachment color = {.view = gpulap_graph_add_texture(graph, &target, NULL)};
    add_node(graph, "once", &use);
    add_node(graph, "twice", &use);
    gpulap_graph_add_node(
        graph,
        &(gpulap_node_descriptor){
            .id = "clear", .kind = GPULAP_KIND_RENDER, .colors = &color, .color_count = 1},
        NULL);
    add_node(graph, "unseen", &use);
    gpulap_encode_options timed = {.profiler = profiler, .node_timing = GPULAP_NODES_ALWAYS};
    gpulap_error error;
    if (gpulap_graph_compile(graph, NULL, &error) != GPULAP_OK ||
        gpulap_graph_encode(graph, encoder(), &timed, &error) != GPULAP_OK)
        printf("error %s\n", error.message);
    end_frame();
    gpulap_graph_destroy(graph);
}
