#include "doctor/copying.h"

#include "base/memory.h"
#include "base/platform.h"
#include "doctor/rig.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* Each is a source and a target of the largest size that every device can bind. Together they
     * are four times the largest caches. */
    PAIRS = 2,
    BUFFER_BYTES = 128 << 20,
    SOFTWARE_BUFFER_BYTES = 1 << 20,
    CELL_BYTES = 16,
    WORKGROUP = 256,
    TRIES = 3,
    MOST_ROUNDS = 256,
    LEAST_TRY_NS = 10 * GPULAP_MILLISECOND
};

/* Every dispatch is as long. Smaller data is just gone over more often, so that the cost of
 * starting a dispatch cannot hide a cache. */
static const char shader[] =
    "@group(0) @binding(0) var<storage, read> source: array<vec4u>;\n"
    "@group(0) @binding(1) var<storage, read_write> copied: array<vec4u>;\n"
    "@compute @workgroup_size(256)\n"
    "fn copy(@builtin(global_invocation_id) id: vec3u) {\n"
    "    let at = id.x & (arrayLength(&source) - 1u);\n"
    "    copied[at] = source[at] + id.x;\n"
    "}\n";

typedef struct copier {
    lap_rig *rig;
    uint64_t buffer_bytes;
    WGPUComputePipeline pipeline;
    WGPUBuffer buffers[PAIRS][2];
    WGPUBindGroup bindings[PAIRS];
} copier;

static void bind_part(copier *copies, uint64_t bytes) {
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(copies->pipeline, 0);
    for (size_t pair = 0; pair < PAIRS; pair++) {
        WGPUBindGroupEntry entries[] = {
            {.binding = 0, .buffer = copies->buffers[pair][0], .size = bytes},
            {.binding = 1, .buffer = copies->buffers[pair][1], .size = bytes}};
        if (copies->bindings[pair])
            wgpuBindGroupRelease(copies->bindings[pair]);
        copies->bindings[pair] = wgpuDeviceCreateBindGroup(
            copies->rig->gpu.device,
            &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 2, .entries = entries});
    }
    wgpuBindGroupLayoutRelease(layout);
}

/* By the CPU's clock, which every device has. NaN on failure. */
static double time_rounds(const copier *copies, unsigned rounds) {
    lap_rig *rig = copies->rig;
    if (rig->failed || rig->gpu.errors)
        return NAN;
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, copies->pipeline);
    for (unsigned turn = 0; turn < rounds * PAIRS; turn++) {
        wgpuComputePassEncoderSetBindGroup(pass, 0, copies->bindings[turn % PAIRS], 0, NULL);
        wgpuComputePassEncoderDispatchWorkgroups(
            pass, (uint32_t)(copies->buffer_bytes / CELL_BYTES / WORKGROUP), 1, 1);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    int64_t began_ns = lap_now();
    wgpuQueueSubmit(rig->gpu.queue, 1, &commands);
    double ns = lap_await_work(rig) ? (double)(lap_now() - began_ns) : NAN;
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    return ns;
}

static lap_bandwidth try_sizes(copier *copies, double floor_ns) {
    double rates[LAP_COPY_SIZES];
    unsigned rounds = 1;
    bind_part(copies, copies->buffer_bytes);
    time_rounds(copies, 1); /* The first use clears the buffers. */
    while (rounds < MOST_ROUNDS && time_rounds(copies, rounds) < LEAST_TRY_NS + 10 * floor_ns)
        rounds *= 2;
    uint64_t round_bytes = copies->buffer_bytes * 2 * PAIRS;
    for (size_t size = 0; size < LAP_COPY_SIZES; size++) {
        double least_ns = NAN;
        bind_part(copies, copies->buffer_bytes >> size);
        for (int tries = 0; tries < TRIES; tries++)
            least_ns = fmin(least_ns, time_rounds(copies, rounds));
        rates[size] =
            1e9 * (double)(round_bytes * rounds) / fmax(least_ns - floor_ns, least_ns / 2);
    }
    return lap_weigh_copies(rates, 2 * copies->buffer_bytes);
}

lap_bandwidth lap_weigh_copies(const double rates[LAP_COPY_SIZES], uint64_t most_bytes) {
    if (!(rates[0] > 0))
        return (lap_bandwidth){0};
    size_t size = 1;
    while (size < LAP_COPY_SIZES && rates[size] <= 1.1 * rates[0])
        size++;
    /* The least data that gained nothing from the caches. */
    return (lap_bandwidth){rates[0], most_bytes >> (size - 1)};
}

lap_bandwidth lap_measure_copying(lap_rig *rig, double floor_ns) {
    copier copies = {
        rig, rig->gpu.software ? SOFTWARE_BUFFER_BYTES : BUFFER_BYTES, NULL, {{0}}, {0}};
    WGPUShaderModule module = example_shader(&rig->gpu, shader);
    copies.pipeline = wgpuDeviceCreateComputePipeline(
        rig->gpu.device, &(WGPUComputePipelineDescriptor){
                             .compute = {.module = module, .entryPoint = example_text("copy")}});
    wgpuShaderModuleRelease(module);
    rig->gpu.quiet = true;
    for (size_t index = 0; index < (size_t)2 * PAIRS; index++)
        copies.buffers[index / 2][index % 2] =
            lap_make_buffer(rig, WGPUBufferUsage_Storage, copies.buffer_bytes);
    lap_bandwidth found = rig->gpu.errors ? (lap_bandwidth){0} : try_sizes(&copies, floor_ns);
    for (size_t pair = 0; pair < PAIRS; pair++) {
        if (copies.bindings[pair])
            wgpuBindGroupRelease(copies.bindings[pair]);
        wgpuBufferRelease(copies.buffers[pair][0]);
        wgpuBufferRelease(copies.buffers[pair][1]);
    }
    wgpuComputePipelineRelease(copies.pipeline);
    rig->gpu.quiet = false;
    return found;
}

bool lap_keep_bandwidth(const char *device, lap_bandwidth bandwidth) {
    char path[LAP_PATH_BYTES];
    if (!lap_bandwidth_path(device, path)) {
        errno = ENOENT;
        return false;
    }
    /* A folder that cannot be made shows when the file is opened. */
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    return lap_write_bandwidth(path, device, bandwidth);
}
