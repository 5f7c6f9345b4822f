/* A step that fills one pass with dispatches, and changes its state at random between them. The
 * total comes out the same only if each dispatch sees just the state that it should. */
#include "gpu.h"

#include <stdint.h>

enum {
    KERNELS = 4,
    ROW_BYTES = 256,
    ROWS = 8
};

/* The first two share a layout, and so keep each other's immediates. */
static const uint32_t immediate_bytes[KERNELS] = {16, 16, 32, 0};
static const char *const names[KERNELS] = {"add", "scale", "wide", "bare"};

typedef struct jumble {
    WGPUComputePassEncoder pass;
    WGPUBindGroupLayout layouts[2];
    WGPUComputePipeline kernels[KERNELS];
    WGPUBuffer table, counts;
    uint32_t random, kernel, depth;
} jumble;

static uint32_t below(jumble *all, uint32_t limit) {
    all->random = all->random * 1664525 + 1013904223;
    return (all->random >> 8) % limit;
}

static WGPUBindGroupLayout make_layout(WGPUBufferBindingLayout buffer) {
    WGPUBindGroupLayoutEntry entry = {.visibility = WGPUShaderStage_Compute, .buffer = buffer};
    return wgpuDeviceCreateBindGroupLayout(
        gpu->device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 1, .entries = &entry});
}

static WGPUPipelineLayout make_pipeline_layout(const jumble *all, uint32_t bytes) {
    return make_layout_with_immediates(
        (WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 2, .bindGroupLayouts = all->layouts},
        bytes);
}

static void make_kernels(jumble *all) {
    static const char *const immediates[] = {
        "const a = vec4u(); const b = a;", (IMMEDIATE " p: vec4u;"),
        ("struct P { a: vec4u, b: vec4u } " IMMEDIATE " p: P;")};
    static const char *const sums[] = {"a + b", "p", "p.a + 11 * p.b"};
    WGPUPipelineLayout layout = NULL;
    for (size_t index = 0; index < KERNELS; index++) {
        char wgsl[512];
        snprintf(wgsl, sizeof wgsl,
                 "@group(0) @binding(0) var<storage, read_write> total: u32;\n"
                 "@group(1) @binding(0) var<uniform> row: vec4u; %s\n"
                 "@compute @workgroup_size(1) fn %s(@builtin(workgroup_id) id: vec3u) {\n"
                 "    if id.x == 0 { total = total * %zu + row.x + dot(%s, vec4u(1, 3, 5, 7)); } }",
                 immediates[immediate_bytes[index] / 16], names[index], 2 * index + 3,
                 sums[immediate_bytes[index] / 16]);
        if (index != 1)
            layout = make_pipeline_layout(all, immediate_bytes[index]);
        all->kernels[index] = wgpuDeviceCreateComputePipeline(
            gpu->device, &(WGPUComputePipelineDescriptor){
                             .layout = layout,
                             .compute = {.module = make_shader("", wgsl), .entryPoint = text("")}});
    }
}

static void prepare(jumble *all) {
    all->layouts[0] = make_layout((WGPUBufferBindingLayout){.type = WGPUBufferBindingType_Storage});
    all->layouts[1] = make_layout(
        (WGPUBufferBindingLayout){.type = WGPUBufferBindingType_Uniform, .hasDynamicOffset = true});
    make_kernels(all);
    all->table = make_buffer(WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                             (uint64_t)2 * ROWS * ROW_BYTES);
    for (uint32_t row = 0; row < 2 * ROWS; row++)
        wgpuQueueWriteBuffer(gpu->queue, all->table, (uint64_t)row * ROW_BYTES, &row, sizeof row);
    all->counts = make_buffer(WGPUBufferUsage_Indirect | WGPUBufferUsage_CopyDst, 12);
    wgpuQueueWriteBuffer(gpu->queue, all->counts, 0, (uint32_t[]){1, 1, 1}, 12);
}

/* The group is released at once, as a program may. */
static void bind(const jumble *all, uint32_t index, WGPUBindGroupEntry entry, uint32_t offset) {
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        gpu->device, &(WGPUBindGroupDescriptor){
                         .layout = all->layouts[index], .entryCount = 1, .entries = &entry});
    wgpuComputePassEncoderSetBindGroup(all->pass, index, group, index, &offset);
    wgpuBindGroupRelease(group);
}

static void bind_row(jumble *all) {
    uint64_t base = (uint64_t)below(all, ROWS) * ROW_BYTES;
    bind(all, 1, (WGPUBindGroupEntry){.buffer = all->table, .offset = base, .size = 16},
         below(all, ROWS) * ROW_BYTES);
}

static void set_some_immediates(jumble *all) {
    uint32_t words = immediate_bytes[all->kernel] / 4, values[8];
    if (words == 0)
        return;
    uint32_t first = below(all, words), count = 1 + below(all, words - first);
    for (uint32_t index = 0; index < count; index++)
        values[index] = below(all, 1000);
    set_immediates(all->pass, 4 * first, 4 * count, values);
}

static void change_state(jumble *all) {
    switch (below(all, 6)) {
    case 0:
        all->kernel = below(all, KERNELS);
        wgpuComputePassEncoderSetPipeline(all->pass, all->kernels[all->kernel]);
        break;
    case 1:
        bind_row(all);
        break;
    case 2:
        if (all->depth < 2 && below(all, 2)) {
            wgpuComputePassEncoderPushDebugGroup(all->pass, text(all->depth++ ? "inner" : "outer"));
        } else if (all->depth > 0) {
            wgpuComputePassEncoderPopDebugGroup(all->pass);
            all->depth--;
        }
        break;
    case 3:
        wgpuComputePassEncoderInsertDebugMarker(all->pass, text("marker"));
        break;
    default:
        set_some_immediates(all);
    }
}

/* The argument is the number of dispatches. It needs the special device. */
STEP(jumble) {
    static jumble all = {.random = 1};
    if (!all.table)
        prepare(&all);
    all.pass = wgpuCommandEncoderBeginComputePass(
        encoder(), &(WGPUComputePassDescriptor){.label = text("jumble")});
    wgpuComputePassEncoderSetPipeline(all.pass, all.kernels[all.kernel]);
    bind(&all, 0, (WGPUBindGroupEntry){.buffer = gpu->total, .size = 4}, 0);
    bind_row(&all);
    zero_immediates(all.pass);
    for (int count = number_in(self); count > 0; count--) {
        for (uint32_t changes = below(&all, 4); changes > 0; changes--)
            change_state(&all);
        if (below(&all, 20) == 0)
            wgpuComputePassEncoderDispatchWorkgroupsIndirect(all.pass, all.counts, 0);
        else
            wgpuComputePassEncoderDispatchWorkgroups(all.pass, 1 + below(&all, 2), 1, 1);
    }
    for (; all.depth > 0; all.depth--)
        wgpuComputePassEncoderPopDebugGroup(all.pass);
    wgpuComputePassEncoderEnd(all.pass);
    wgpuComputePassEncoderRelease(all.pass);
}
