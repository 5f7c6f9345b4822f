/* Kernels whose traffic with memory is known, for checking what a report says of them:
 *
 *     gpulap doctor && gpulap record -- bench-bandwidth && gpulap report
 *
 * The large copy should come near a copy's bandwidth, and the loop far below it. The small copy
 * fits the caches, and the last two skip most of their data: those should get no figure. */
#include "device.h"

#include <stdlib.h>
#include <wgpu.h>

enum {
    FRAMES = 40,
    CELL_BYTES = 16,
    WORKGROUP = 256
};

static const char shader[] =
    "@group(0) @binding(0) var<storage, read> source: array<vec4u>;\n"
    "@group(0) @binding(1) var<storage, read_write> copied: array<vec4u>;\n"
    "@compute @workgroup_size(256) fn copy(@builtin(global_invocation_id) id: vec3u) {\n"
    "    copied[id.x] = source[id.x];\n"
    "}\n"
    "@compute @workgroup_size(256) fn churn(@builtin(global_invocation_id) id: vec3u) {\n"
    "    var cell = source[id.x] + id.x;\n"
    "    for (var turn = 0; turn < 64; turn++) { cell = (cell ^ (cell.yzwx >> vec4u(13))) * 77u; "
    "}\n"
    "    copied[id.x] = cell;\n"
    "}\n";

static const struct {
    const char *label, *entry_point;
    uint32_t buffer_bytes, cells_per_invocation;
} kernels[] = {
    {"large copy", "copy", 128 << 20, 1},        {"loop", "churn", 128 << 20, 1},
    {"medium copy", "copy", 32 << 20, 1},        {"small copy", "copy", 4 << 20, 1},
    {"copy of a quarter", "copy", 128 << 20, 4}, {"copy of a sliver", "copy", 128 << 20, 64}};
enum {
    KERNELS = sizeof kernels / sizeof *kernels
};

typedef struct prepared_kernel {
    WGPUComputePipeline pipeline;
    WGPUBindGroup bindings;
    uint32_t workgroups;
} prepared_kernel;

static prepared_kernel prepare(const example_device *gpu, WGPUShaderModule module, size_t index) {
    uint32_t bytes = kernels[index].buffer_bytes / (gpu->software ? 256 : 1);
    prepared_kernel kernel = {.workgroups = bytes / CELL_BYTES / WORKGROUP /
                                            kernels[index].cells_per_invocation};
    kernel.pipeline = wgpuDeviceCreateComputePipeline(
        gpu->device,
        &(WGPUComputePipelineDescriptor){
            .label = example_text(kernels[index].label),
            .compute = {.module = module, .entryPoint = example_text(kernels[index].entry_point)}});
    WGPUBindGroupEntry entries[2];
    for (uint32_t binding = 0; binding < 2; binding++)
        entries[binding] = (WGPUBindGroupEntry){
            .binding = binding,
            .size = bytes,
            .buffer = wgpuDeviceCreateBuffer(
                gpu->device, &(WGPUBufferDescriptor){.label = example_text(kernels[index].label),
                                                     .usage = WGPUBufferUsage_Storage,
                                                     .size = bytes})};
    kernel.bindings = wgpuDeviceCreateBindGroup(
        gpu->device, &(WGPUBindGroupDescriptor){
                         .layout = wgpuComputePipelineGetBindGroupLayout(kernel.pipeline, 0),
                         .entryCount = 2,
                         .entries = entries});
    return kernel;
}

static void run_frame(const example_device *gpu, const prepared_kernel *prepared) {
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
    for (const prepared_kernel *kernel = prepared; kernel < prepared + KERNELS; kernel++) {
        WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
        wgpuComputePassEncoderSetPipeline(pass, kernel->pipeline);
        wgpuComputePassEncoderSetBindGroup(pass, 0, kernel->bindings, 0, NULL);
        wgpuComputePassEncoderDispatchWorkgroups(pass, kernel->workgroups, 1, 1);
        wgpuComputePassEncoderEnd(pass);
        wgpuComputePassEncoderRelease(pass);
    }
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(gpu->queue, 1, &commands);
    wgpuDevicePoll(gpu->device, true, NULL);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
}

int main(void) {
    static example_device gpu;
    static prepared_kernel prepared[KERNELS];
    if (!example_open(&gpu, false))
        return EXIT_FAILURE;
    WGPUShaderModule module = example_shader(&gpu, shader);
    for (size_t index = 0; index < KERNELS && !gpu.errors; index++)
        prepared[index] = prepare(&gpu, module, index);
    for (int frame = 0; frame < FRAMES && !gpu.errors; frame++)
        run_frame(&gpu, prepared);
    return gpu.errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
