#include "search.h"

#include <stdlib.h>
#include <string.h>

extern const char search_wgsl[];

enum {
    BLOCK = 256,
    BLOCK_COUNT = (RECORD_COUNT + BLOCK - 1) / BLOCK,
    MAX_USES = 5
};

#define READ GPULAP_STORAGE_READ
#define WRITE GPULAP_STORAGE_WRITE
#define UPDATE GPULAP_STORAGE_READ_WRITE

typedef struct kernel {
    const char *id, *entry_point;
    uint32_t workgroups; /* 0 if the GPU decides. */
    size_t use_count;
    struct {
        buffer_id buffer;
        gpulap_access access;
    } uses[MAX_USES];
} kernel;

/* clang-format off */
static const kernel KERNELS[] = {
    {"filter", "find_matches", BLOCK_COUNT,
     4, {{QUERY, GPULAP_UNIFORM}, {RECORDS, READ}, {FLAGS, WRITE}, {ANSWER, UPDATE}}},
    {"scan blocks", "scan_blocks", BLOCK_COUNT,
     3, {{FLAGS, READ}, {RANKS, WRITE}, {BLOCKS, WRITE}}},
    {"scan totals", "scan_totals", 1,
     4, {{QUERY, GPULAP_UNIFORM}, {BLOCKS, UPDATE}, {WORKGROUPS, WRITE}, {ANSWER, UPDATE}}},
    {"compact", "compact", BLOCK_COUNT,
     5, {{QUERY, GPULAP_UNIFORM}, {RECORDS, READ}, {RANKS, READ}, {BLOCKS, READ}, {KEPT, WRITE}}},
    {"histogram", "count_bins", 0,
     2, {{KEPT, READ}, {ANSWER, UPDATE}}},
};
/* clang-format on */

typedef struct compiled_kernel {
    WGPUComputePipeline pipeline;
    WGPUBindGroup bindings;
    uint32_t workgroups;
} compiled_kernel;

static bool compile_kernel(gpulap_node_context *node) {
    const search *job = node->user;
    const kernel *wanted = KERNELS;
    while (strcmp(wanted->id, node->id) != 0)
        wanted++;
    compiled_kernel *made = node->state = malloc(sizeof *made);
    if (!made)
        return false;
    made->workgroups = wanted->workgroups;
    made->pipeline = wgpuDeviceCreateComputePipeline(
        node->device,
        &(WGPUComputePipelineDescriptor){
            .label = example_text(node->id),
            .compute = {.module = job->shader, .entryPoint = example_text(wanted->entry_point)}});
    WGPUBindGroupEntry entries[MAX_USES];
    for (size_t at = 0; at < wanted->use_count; at++)
        entries[at] = gpulap_node_binding(node, wanted->uses[at].buffer,
                                          job->buffers[wanted->uses[at].buffer]);
    WGPUBindGroupDescriptor group = {.layout =
                                         wgpuComputePipelineGetBindGroupLayout(made->pipeline, 0),
                                     .entryCount = wanted->use_count,
                                     .entries = entries};
    made->bindings = wgpuDeviceCreateBindGroup(node->device, &group);
    wgpuBindGroupLayoutRelease(group.layout);
    return true;
}

static bool encode_kernel(gpulap_node_context *node) {
    const compiled_kernel *made = node->state;
    wgpuComputePassEncoderSetPipeline(node->compute, made->pipeline);
    wgpuComputePassEncoderSetBindGroup(node->compute, 0, made->bindings, 0, NULL);
    gpulap_node_dispatch(node, made->workgroups, 1, 1);
    return true;
}

static void destroy_kernel(void *user, void *state) {
    (void)user;
    compiled_kernel *made = state;
    wgpuBindGroupRelease(made->bindings);
    wgpuComputePipelineRelease(made->pipeline);
    free(made);
}

static bool add_kernel(search *job, const kernel *wanted, gpulap_error *error) {
    gpulap_use uses[MAX_USES];
    for (size_t at = 0; at < wanted->use_count; at++)
        uses[at] = (gpulap_use){job->buffers[wanted->uses[at].buffer], wanted->uses[at].access};
    gpulap_node_descriptor node = {
        .id = wanted->id,
        .uses = uses,
        .use_count = wanted->use_count,
        .compile = compile_kernel,
        .encode = encode_kernel,
        .destroy = destroy_kernel,
        .user = job,
        .workload = {.commands = 1,
                     .workgroups = wanted->workgroups,
                     .invocations = (int64_t)wanted->workgroups * BLOCK}};
    if (!wanted->workgroups)
        node.condition = (gpulap_condition){.id = "kept", .buffer = job->buffers[WORKGROUPS]};
    return gpulap_graph_add_node(job->graph, &node, error) == GPULAP_OK;
}

static bool clear_answer(gpulap_node_context *node) {
    gpulap_buffer_range range = gpulap_node_buffer(node, ((search *)node->user)->buffers[ANSWER]);
    wgpuCommandEncoderClearBuffer(node->encoder, range.buffer, range.offset, range.size);
    return true;
}

static bool copy_answer(gpulap_node_context *node) {
    const search *job = node->user;
    wgpuCommandEncoderCopyBufferToBuffer(
        node->encoder, gpulap_node_buffer(node, job->buffers[ANSWER]).buffer, 0,
        gpulap_node_buffer(node, job->buffers[READBACK]).buffer, 0, sizeof(answer));
    return true;
}

static bool is_wanted(void *user, void *wanted) {
    (void)user;
    return *(bool *)wanted;
}

static bool add_nodes(search *job, gpulap_error *error) {
    gpulap_use cleared = {job->buffers[ANSWER], GPULAP_COPY_DESTINATION};
    gpulap_use copied[] = {{job->buffers[ANSWER], GPULAP_COPY_SOURCE},
                           {job->buffers[READBACK], GPULAP_COPY_DESTINATION}};
    gpulap_node_descriptor clear = {.id = "clear",
                                    .kind = GPULAP_KIND_COPY,
                                    .uses = &cleared,
                                    .use_count = 1,
                                    .encode = clear_answer,
                                    .user = job};
    gpulap_node_descriptor read_back = {.id = "read back",
                                        .kind = GPULAP_KIND_COPY,
                                        .uses = copied,
                                        .use_count = 2,
                                        .encode = copy_answer,
                                        .user = job,
                                        .condition = {.id = "wanted", .predicate = is_wanted}};
    bool added = gpulap_graph_add_node(job->graph, &clear, error) == GPULAP_OK;
    for (size_t at = 0; added && at < sizeof KERNELS / sizeof *KERNELS; at++)
        added = add_kernel(job, &KERNELS[at], error);
    return added && gpulap_graph_add_node(job->graph, &read_back, error) == GPULAP_OK;
}

static bool add_buffers(search *job, uint32_t capacity, gpulap_error *error) {
    const WGPUBufferUsage storage = WGPUBufferUsage_Storage;
    const uint64_t word = sizeof(uint32_t);
    const gpulap_buffer_descriptor buffers[BUFFER_COUNT] = {
        [QUERY] = {"query", .buffer = job->inputs[QUERY]},
        [RECORDS] = {"records", .buffer = job->inputs[RECORDS]},
        [ANSWER] = {"answer", .size = sizeof(answer),
                    .usage = storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst},
        [FLAGS] = {"flags", .size = word * BLOCK * BLOCK_COUNT, .usage = storage},
        [RANKS] = {"ranks", .size = word * BLOCK * BLOCK_COUNT, .usage = storage},
        [BLOCKS] = {"blocks", .size = word * BLOCK_COUNT, .usage = storage},
        [WORKGROUPS] = {"workgroups", .size = word * 3,
                        .usage = storage | WGPUBufferUsage_Indirect},
        [KEPT] = {"kept", .size = word * capacity, .usage = storage},
        [READBACK] = {"readback", .size = sizeof(answer), .usage = WGPUBufferUsage_CopyDst,
                      .origin = GPULAP_IMPORTED},
    };
    for (buffer_id id = 0; id < BUFFER_COUNT && error->status == GPULAP_OK; id++)
        job->buffers[id] = gpulap_graph_add_buffer(job->graph, &buffers[id], error);
    return error->status == GPULAP_OK;
}

static WGPUBuffer upload(const example_device *gpu, WGPUBufferUsage usage, const void *contents,
                         size_t size) {
    WGPUBuffer buffer = wgpuDeviceCreateBuffer(
        gpu->device,
        &(WGPUBufferDescriptor){.usage = usage | WGPUBufferUsage_CopyDst, .size = size});
    wgpuQueueWriteBuffer(gpu->queue, buffer, 0, contents, size);
    return buffer;
}

bool search_create(search *job, const example_device *gpu, const record *records, query asked,
                   gpulap_error *error) {
    *job = (search){
        .graph = gpulap_graph_create(gpu->device, &(gpulap_graph_options){.id = "search"}, error),
        .inputs = {upload(gpu, WGPUBufferUsage_Uniform, &asked, sizeof asked),
                   upload(gpu, WGPUBufferUsage_Storage, records, RECORD_COUNT * sizeof *records)},
        .shader = example_shader(gpu, search_wgsl)};
    return job->graph && add_buffers(job, asked.capacity, error) && add_nodes(job, error) &&
           gpulap_graph_compile(job->graph, NULL, error) == GPULAP_OK;
}

bool search_encode(search *job, WGPUCommandEncoder encoder, gpulap_profiler *profiler,
                   WGPUBuffer readback, bool wanted, gpulap_error *error) {
    gpulap_binding binding = {.resource = job->buffers[READBACK], .buffer = readback};
    gpulap_encode_options options = {
        .parameters = &wanted, .bindings = &binding, .binding_count = 1, .profiler = profiler};
    return gpulap_graph_encode(job->graph, encoder, &options, error) == GPULAP_OK;
}

void search_release(search *job) {
    gpulap_graph_destroy(job->graph);
    wgpuShaderModuleRelease(job->shader);
    wgpuBufferRelease(job->inputs[QUERY]);
    wgpuBufferRelease(job->inputs[RECORDS]);
}
