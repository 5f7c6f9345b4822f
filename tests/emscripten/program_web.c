/* A C program for library.test.js to drive, a step between tasks. Each frame is a graph of two
 * compute nodes, "light" and "heavy", of which the second does eight times the work. */
#include "device.h"

#include <emscripten/em_macros.h>
#include <gpulap/dispatches.h>
#include <gpulap/graph.h>

/* For the test to call, beside the library calls that the build lists. */
#define EXPORTED(declaration)                                                                      \
    declaration;                                                                                   \
    EMSCRIPTEN_KEEPALIVE declaration

enum {
    BYTES = 1 << 16
};

static const char wgsl[] =
    "@group(0) @binding(0) var<storage, read_write> data: array<u32>;\n"
    "@compute @workgroup_size(64) fn stir(@builtin(global_invocation_id) id: vec3u) {\n"
    "    var x = data[id.x] + id.x;\n"
    "    for (var i = 0u; i < 4000u; i++) { x = (x ^ (x >> 13u)) * 1664525u + i; }\n"
    "    data[id.x] = x;\n"
    "}\n";

static example_device gpu;
static WGPUComputePipeline pipeline;
static gpulap_graph *graph;
static gpulap_resource data;
static gpulap_error error;
static gpulap_work heard;
static uint32_t paced_frames;
static bool answered;

static WGPUBindGroup bind(WGPUBindGroupEntry entry) {
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0);
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        gpu.device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});
    wgpuBindGroupLayoutRelease(layout);
    return group;
}

static bool encode_node(gpulap_node_context *node) {
    WGPUBindGroup group = bind(gpulap_node_binding(node, 0, data));
    wgpuComputePassEncoderSetPipeline(node->compute, pipeline);
    wgpuComputePassEncoderSetBindGroup(node->compute, 0, group, 0, NULL);
    gpulap_node_dispatch(node, *(const uint32_t *)node->user, 1, 1);
    wgpuBindGroupRelease(group);
    return true;
}

EXPORTED(gpulap_status build_graph(void)) {
    static uint32_t workgroups[] = {8, 64};
    graph = gpulap_graph_create(gpu.device, &(gpulap_graph_options){.id = "main"}, &error);
    data = gpulap_graph_add_buffer(
        graph,
        &(gpulap_buffer_descriptor){.id = "data", .size = BYTES, .usage = WGPUBufferUsage_Storage},
        &error);
    for (size_t index = 0; index < 2; index++) {
        gpulap_node_descriptor node = {.id = index ? "heavy" : "light",
                                       .uses = &(gpulap_use){data, GPULAP_STORAGE_WRITE},
                                       .use_count = 1,
                                       .encode = encode_node,
                                       .user = &workgroups[index]};
        gpulap_graph_add_node(graph, &node, &error);
    }
    return gpulap_graph_compile(graph, NULL, &error);
}

static void on_open(example_device *opened) {
    answered = true;
    if (!opened->device)
        return;
    WGPUShaderModule shader = example_shader(opened, wgsl);
    pipeline = wgpuDeviceCreateComputePipeline(
        opened->device, &(WGPUComputePipelineDescriptor){
                            .compute = {.module = shader, .entryPoint = example_text("stir")}});
    wgpuShaderModuleRelease(shader);
}

int main(void) {
    example_open_later(&gpu, on_open);
    return 0;
}

EXPORTED(bool is_open(void)) {
    return answered;
}

EXPORTED(unsigned webgpu_errors(void)) {
    return gpu.errors;
}

EXPORTED(gpulap_status last_status(void)) {
    return error.status;
}

EXPORTED(gpulap_profiler *profile(gpulap_detail detail, double overhead, bool fence_wait)) {
    gpulap_options options = {.recording = "/gpulap.json",
                              .detail = detail,
                              .overhead = overhead,
                              .fence_wait = fence_wait};
    return gpulap_create(gpu.adapter, gpu.device, &options, &error);
}

EXPORTED(gpulap_completion *watch_queue(gpulap_notice notice)) {
    return gpulap_completion_create(gpu.device, &(gpulap_completion_options){.notice = notice},
                                    &error);
}

/* The profiler may be NULL. */
EXPORTED(gpulap_status submit_frame(gpulap_profiler *profiler)) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
    gpulap_encode_options options = {.profiler = profiler, .separate_passes = true};
    gpulap_status status = gpulap_graph_encode(graph, encoder, &options, &error);
    gpulap_finish_and_submit(profiler, gpu.queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    return status;
}

EXPORTED(void submit_shared_pass(gpulap_profiler *profiler)) {
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        gpu.device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Storage, .size = BYTES});
    WGPUBindGroup group = bind((WGPUBindGroupEntry){.buffer = buffer, .size = BYTES});
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
    gpulap_pass pass = gpulap_open_compute_pass(profiler, encoder, NULL);
    gpulap_set_compute_pipeline(&pass, pipeline, "stir");
    gpulap_set_bind_group(&pass, 0, group, 0, NULL);
    wgpuBindGroupRelease(group);
    wgpuBufferRelease(buffer);
    gpulap_push_debug_group(&pass, "both");
    gpulap_dispatch(&pass, 1, 1, 1);
    gpulap_dispatch(&pass, 2, 1, 1);
    gpulap_pop_debug_group(&pass);
    gpulap_close_pass(&pass);
    gpulap_finish_and_submit(profiler, gpu.queue, encoder);
    wgpuCommandEncoderRelease(encoder);
}

/* The second is discarded. Its command buffer has the number that the first encoder still has. */
EXPORTED(void submit_two_encoders(gpulap_profiler *profiler)) {
    WGPUCommandEncoder encoders[2];
    WGPUCommandBuffer commands[2];
    gpulap_encode_options options = {.profiler = profiler, .separate_passes = true};
    for (int index = 0; index < 2; index++) {
        encoders[index] = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
        gpulap_graph_encode(graph, encoders[index], &options, &error);
    }
    commands[1] = gpulap_finish(profiler, encoders[1], NULL);
    gpulap_discard_commands(profiler, commands[1]);
    commands[0] = gpulap_finish(profiler, encoders[0], NULL);
    gpulap_submit(profiler, gpu.queue, 1, commands);
    for (int index = 0; index < 2; index++) {
        wgpuCommandBufferRelease(commands[index]);
        wgpuCommandEncoderRelease(encoders[index]);
    }
}

static void hear(void *user, gpulap_ticket ticket, gpulap_work work) {
    (void)user, (void)ticket;
    heard = work;
}

EXPORTED(gpulap_status listen_for(gpulap_completion *completion, gpulap_ticket ticket)) {
    heard = GPULAP_WORK_PENDING;
    return gpulap_when_done(completion, ticket, hear, NULL);
}

EXPORTED(gpulap_work what_was_heard(void)) {
    return heard;
}

static void note_progress(void *user, uint64_t done, uint64_t planned, double fps) {
    (void)user, (void)planned, (void)fps;
    paced_frames = (uint32_t)done;
}

EXPORTED(gpulap_pace *make_pace(gpulap_profiler *profiler, double fps)) {
    gpulap_pace_options options = {
        .fps = fps, .profiler = profiler, .tally.sink.progress = note_progress};
    return gpulap_pace_create(&options, &error);
}

EXPORTED(uint32_t frames_paced(void)) {
    return paced_frames;
}

static bool submit_slice(void *profiler, const gpulap_slice *slice) {
    (void)slice;
    return submit_frame(profiler) == GPULAP_OK;
}

EXPORTED(gpulap_status run_pacer(gpulap_profiler *profiler)) {
    gpulap_pacer *pacer = gpulap_pacer_create(&(gpulap_pacer_options){.profiler = profiler}, NULL);
    gpulap_status status = gpulap_pacer_run(
        pacer, &(gpulap_heavy_work){.total = 1, .submit = submit_slice, .user = profiler}, NULL);
    gpulap_pacer_destroy(pacer);
    return status;
}

/* The heavy node's times that the live inspector holds. */
EXPORTED(uint32_t inspected_runs(gpulap_profiler *profiler)) {
    const gpulap_summary *snapshot = gpulap_take_snapshot(gpulap_profiler_inspector(profiler));
    const gpulap_node_summary *heavy =
        gpulap_graph_summary_node(gpulap_summary_graph(snapshot, 0), 1);
    uint32_t runs = heavy ? (uint32_t)heavy->gpu.count : 0;
    gpulap_free_snapshot(snapshot);
    return runs;
}

EXPORTED(void stop_as_the_manual_does(gpulap_profiler *lap)){
#include "emscripten.c.1" /* NOLINT(*-suspicious-include) */
}

EXPORTED(void destroy_device(void)) {
    wgpuDeviceDestroy(gpu.device);
}
