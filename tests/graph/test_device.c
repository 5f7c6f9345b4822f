/* What graphs leave in buffers and textures, on a real device. */
#include "random_graph.h"
#include "work.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_NODES = 500,
    DIGEST_BYTES = 8
};

/* Every word that a node writes depends on its inputs, and goes into its digest. */
static const char mix_wgsl[] =
    "struct Digest { salt: u32, sum: atomic<u32> }\n"
    "@group(0) @binding(0) var<storage, read> a: array<u32>;\n"
    "@group(0) @binding(1) var<storage, read> b: array<u32>;\n"
    "@group(0) @binding(2) var<storage, read> c: array<u32>;\n"
    "@group(0) @binding(3) var<storage, read_write> out: array<u32>;\n"
    "@group(0) @binding(4) var<storage, read_write> digest: Digest;\n"
    "@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {\n"
    "    var sum = 0u;\n"
    "    for (var i = lane; i < arrayLength(&out); i += 64u) {\n"
    "        let x = digest.salt + i + a[min(i, arrayLength(&a) - 1u)] * 3u\n"
    "            + b[min(i, arrayLength(&b) - 1u)] * 5u + c[min(i, arrayLength(&c) - 1u)] * 7u;\n"
    "        out[i] = (x ^ (x >> 15u)) * 2654435761u;\n"
    "        sum += out[i];\n"
    "    }\n"
    "    atomicAdd(&digest.sum, sum);\n"
    "}\n";

static test_rig *rig;
static gpulap_graph *graph;
static gpulap_error error;
static gpulap_resource source;

#define OK(call) ((void)(call), assert_string_equal(error.message, ""))
#define ADD(...) OK(gpulap_graph_add_node(graph, &(gpulap_node_descriptor){__VA_ARGS__}, &error))

static struct {
    random_graph made;
    WGPUComputePipeline pipeline;
    WGPUBuffer digests[MAX_NODES];
} mixing;

static void begin(void **state) {
    rig = rig_open(state, PASS_STAMPS);
    OK(graph = gpulap_graph_create(rig->gpu.device, NULL, &error));
}

static gpulap_resource import(const char *id, WGPUBuffer buffer) {
    return gpulap_graph_add_buffer(graph, &(gpulap_buffer_descriptor){.id = id, .buffer = buffer},
                                   NULL);
}

/* The graph is gone before its work is submitted. */
static void run_graph(void) {
    OK(gpulap_graph_compile(graph, NULL, &error));
    WGPUCommandEncoder encoder = new_encoder(rig);
    OK(gpulap_graph_encode(graph, encoder, &(gpulap_encode_options){.profiler = rig->lap}, &error));
    gpulap_graph_destroy(graph);
    submit(rig, encoder);
}

static WGPUBuffer new_buffer(uint64_t size, WGPUBufferUsage usage) {
    return wgpuDeviceCreateBuffer(rig->gpu.device,
                                  &(WGPUBufferDescriptor){.size = size,
                                                          .usage = usage | WGPUBufferUsage_CopySrc |
                                                                   WGPUBufferUsage_CopyDst});
}

/* The ranges are the node's reads, and then its write. */
static void mix(WGPUComputePassEncoder pass, size_t node, const gpulap_buffer_range *ranges) {
    uint32_t read_count = mixing.made.nodes[node].read_count;
    WGPUBindGroupEntry entries[5] = {
        [4] = {.binding = 4, .buffer = mixing.digests[node], .size = DIGEST_BYTES}};
    for (uint32_t at = 0; at < 4; at++) {
        gpulap_buffer_range range = at == 3 ? ranges[read_count]
                                    : at < read_count
                                        ? ranges[at]
                                        : (gpulap_buffer_range){rig->buffers[1], 0, 4};
        entries[at] =
            (WGPUBindGroupEntry){.binding = at, .buffer = range.buffer, .size = range.size};
    }
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(mixing.pipeline, 0);
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        rig->gpu.device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 5, .entries = entries});
    wgpuComputePassEncoderSetPipeline(pass, mixing.pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
    wgpuBindGroupRelease(group);
    wgpuBindGroupLayoutRelease(layout);
}

static uint32_t buffer_of(const random_node *node, uint32_t use) {
    return use < node->read_count ? node->reads[use] : node->write;
}

static bool encode_mix(gpulap_node_context *context) {
    const random_node *node = context->user;
    gpulap_buffer_range ranges[RANDOM_MAX_READS + 1];
    for (uint32_t use = 0; use <= node->read_count; use++)
        ranges[use] = gpulap_node_buffer(context, mixing.made.handles[buffer_of(node, use)]);
    mix(context->compute, node - mixing.made.nodes, ranges);
    return true;
}

static void mix_on_graph(void) {
    OK(graph = gpulap_graph_create(rig->gpu.device, NULL, &error));
    random_graph_add_buffers(&mixing.made, graph);
    for (uint32_t index = 0; index < mixing.made.node_count; index++) {
        char id[32];
        snprintf(id, sizeof id, "digest %u", index);
        gpulap_resource digest = import(id, mixing.digests[index]);
        gpulap_node_descriptor node = {.encode = encode_mix, .user = &mixing.made.nodes[index]};
        random_graph_add_node(&mixing.made, graph, index, node, &digest);
    }
    run_graph();
}

static void mix_as_declared(void) {
    WGPUBuffer buffers[MAX_NODES] = {0};
    for (uint32_t index = 0; index < mixing.made.buffer_count; index++)
        buffers[index] = new_buffer(mixing.made.sizes[index], WGPUBufferUsage_Storage);
    WGPUCommandEncoder encoder = new_encoder(rig);
    for (uint32_t index = 0; index < mixing.made.node_count; index++) {
        const random_node *node = &mixing.made.nodes[index];
        gpulap_buffer_range ranges[RANDOM_MAX_READS + 1];
        for (uint32_t use = 0; use <= node->read_count; use++)
            ranges[use] = (gpulap_buffer_range){buffers[buffer_of(node, use)], 0,
                                                mixing.made.sizes[buffer_of(node, use)]};
        WGPUComputePassEncoder pass = begin_compute(rig, encoder, "mix");
        mix(pass, index, ranges);
        end_compute(rig, encoder, pass);
    }
    submit(rig, encoder);
    for (uint32_t index = 0; index < mixing.made.buffer_count; index++)
        wgpuBufferRelease(buffers[index]);
}

static void take_digests(void (*run)(void), uint32_t *sums) {
    for (uint32_t index = 0; index < mixing.made.node_count; index++) {
        mixing.digests[index] = new_buffer(DIGEST_BYTES, WGPUBufferUsage_Storage);
        wgpuQueueWriteBuffer(rig->gpu.queue, mixing.digests[index], 0, &index, sizeof index);
    }
    run();
    WGPUCommandEncoder encoder = new_encoder(rig);
    for (size_t index = 0; index < mixing.made.node_count; index++) {
        wgpuCommandEncoderCopyBufferToBuffer(encoder, mixing.digests[index], 4, rig->buffers[0],
                                             4 * index, 4);
        wgpuBufferRelease(mixing.digests[index]);
    }
    submit(rig, encoder);
    read_buffer(rig, 0, sums, mixing.made.node_count * sizeof *sums);
}

static void random_graphs_compute_what_was_declared(void **state) {
    rig = rig_open(state, NO_STAMPS);
    WGPUShaderModule shader = example_shader(&rig->gpu, mix_wgsl);
    mixing.pipeline = wgpuDeviceCreateComputePipeline(
        rig->gpu.device, &(WGPUComputePipelineDescriptor){
                             .compute = {.module = shader, .entryPoint = example_text("main")}});
    const char *asked = getenv("GRAPH_SEEDS");
    unsigned long seeds = asked ? strtoul(asked, NULL, 10) : 2UL * RANDOM_STYLES;
    for (uint32_t seed = 0; seed < seeds; seed++) {
        uint32_t expected[MAX_NODES] = {0}, actual[MAX_NODES] = {0};
        mixing.made = random_graph_make(seed, 0);
        take_digests(mix_as_declared, expected);
        take_digests(mix_on_graph, actual);
        assert_int_not_equal(expected[mixing.made.node_count - 1], 0);
        assert_memory_equal(actual, expected, sizeof expected);
        random_graph_free(&mixing.made);
    }
    wgpuComputePipelineRelease(mixing.pipeline);
    wgpuShaderModuleRelease(shader);
}

static bool copy_texel(gpulap_node_context *node) {
    wgpuCommandEncoderCopyTextureToBuffer(
        node->encoder,
        &(WGPUTexelCopyTextureInfo){.texture = gpulap_node_texture(node, source), .mipLevel = 1},
        &(WGPUTexelCopyBufferInfo){{0, 256, 1}, rig->buffers[0]}, &(WGPUExtent3D){1, 1, 1});
    return true;
}

static gpulap_resource texture(const char *id, WGPUTextureFormat format, uint32_t mips,
                               uint32_t samples) {
    gpulap_texture_descriptor wanted = {.id = id,
                                        .format = format,
                                        .width = 4 * mips,
                                        .height = 4 * mips,
                                        .mips = mips,
                                        .samples = samples,
                                        .usage = WGPUTextureUsage_RenderAttachment};
    if (samples == 1)
        wanted.usage |= WGPUTextureUsage_CopySrc;
    return gpulap_graph_add_texture(graph, &wanted, NULL);
}

static void attachments_resolve_into_a_mip(void **state) {
    begin(state);
    rig_profile(rig, (gpulap_options){0});
    gpulap_resource many = texture("many", WGPUTextureFormat_RGBA8Unorm, 1, 4);
    gpulap_resource depth = texture("depth", WGPUTextureFormat_Depth24PlusStencil8, 1, 4);
    source = gpulap_graph_view_texture(
        graph,
        &(gpulap_texture_view_descriptor){
            .texture = texture("mips", WGPUTextureFormat_RGBA8Unorm, 2, 1), .first_mip = 1},
        NULL);
    gpulap_color_attachment cleared = {.view = many, .clear = {1, 0, 1, 1}};
    gpulap_color_attachment resolved = {.view = many, .resolve = source, .load = WGPULoadOp_Load};
    gpulap_use uses[] = {{source, GPULAP_COPY_SOURCE},
                         {import("out", rig->buffers[0]), GPULAP_COPY_DESTINATION}};
    ADD(.id = "clear", .kind = GPULAP_KIND_RENDER, .colors = &cleared, .color_count = 1,
        .depth.view = depth);
    ADD(.id = "resolve", .kind = GPULAP_KIND_RENDER, .colors = &resolved, .color_count = 1,
        .depth = {.view = depth, .read_only = true});
    ADD(.id = "copy", .kind = GPULAP_KIND_COPY, .uses = uses, .use_count = 2, .encode = copy_texel);
    run_graph();
    uint32_t texel = 0;
    read_buffer(rig, 0, &texel, sizeof texel);
    assert_int_equal(texel, 0xFFFF00FF);
    assert_int_equal(span_named(rig_end_frame(rig), "resolve")->kind, GPULAP_KIND_RENDER);
}

static bool stir(gpulap_node_context *node) {
    wgpuComputePassEncoderSetPipeline(node->compute, rig->compute);
    wgpuComputePassEncoderSetBindGroup(node->compute, 0, rig->bindings[0], 0, NULL);
    gpulap_node_dispatch(node, 4, 1, 1);
    return true;
}

static void a_gpu_condition_sets_the_workgroups(void **state) {
    begin(state);
    const uint32_t counts[] = {0, 0, 0, 1, 1, 1};
    WGPUBuffer args = new_buffer(sizeof counts, WGPUBufferUsage_Indirect);
    wgpuQueueWriteBuffer(rig->gpu.queue, args, 0, counts, sizeof counts);
    gpulap_use use = {import("data", rig->buffers[0]), GPULAP_STORAGE_READ_WRITE};
    ADD(.id = "stir", .uses = &use, .use_count = 1, .encode = stir,
        .condition = {.id = "some", .buffer = import("args", args), .offset = 12});
    run_graph();
    uint32_t data[65];
    read_buffer(rig, 0, data, sizeof data);
    assert_int_not_equal(data[63], 0);
    assert_int_equal(data[64], 0);
    wgpuBufferRelease(args);
}

static void the_device_can_refuse_a_compile(void **state) {
    begin(state);
    gpulap_color_attachment color = {.view = texture("odd", WGPUTextureFormat_RGB9E5Ufloat, 1, 1)};
    ADD(.id = "draw", .kind = GPULAP_KIND_RENDER, .colors = &color, .color_count = 1);
    assert_int_equal(gpulap_graph_compile(graph, NULL, NULL), GPULAP_ERROR_ARGUMENT);
    OK(gpulap_graph_remove_node(graph, "draw", &error));
    wgpuDeviceDestroy(rig->gpu.device);
    assert_int_equal(gpulap_graph_compile(graph, NULL, NULL), GPULAP_ERROR_DEVICE_LOST);
    gpulap_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(random_graphs_compute_what_was_declared),
        RIG_TEST(attachments_resolve_into_a_mip),
        RIG_TEST(a_gpu_condition_sets_the_workgroups),
        RIG_TEST(the_device_can_refuse_a_compile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
