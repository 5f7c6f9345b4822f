#include "workload.h"

#include <stdio.h>

static const char shader[] = "@group(0) @binding(0) var<storage, read_write> cells: array<u32>;\n"
                             "@compute @workgroup_size(64)\n"
                             "fn churn(@builtin(global_invocation_id) id: vec3u) {\n"
                             "    var cell = cells[id.x] + id.x;\n"
                             "    for (var done = 0u; done < STEPS; done++) {\n"
                             "        cell = (cell ^ (cell >> 13u)) * 1664525u + 1013904223u;\n"
                             "    }\n"
                             "    cells[id.x] = cell;\n"
                             "}\n";

workload workload_create(const example_device *gpu, unsigned steps) {
    char source[sizeof shader + 64];
    snprintf(source, sizeof source, "const STEPS = %uu;\n%s", steps, shader);
    WGPUShaderModule module = example_shader(gpu, source);
    workload work = {.workgroups = gpu->software ? 1 : 4096};
    work.pipeline = wgpuDeviceCreateComputePipeline(
        gpu->device, &(WGPUComputePipelineDescriptor){
                         .compute = {.module = module, .entryPoint = example_text("churn")}});
    WGPUBindGroupEntry cells = {.size = sizeof(uint32_t) * 64 * work.workgroups};
    cells.buffer = wgpuDeviceCreateBuffer(
        gpu->device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Storage, .size = cells.size});
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(work.pipeline, 0);
    work.bindings = wgpuDeviceCreateBindGroup(
        gpu->device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &cells});
    wgpuBindGroupLayoutRelease(layout);
    wgpuBufferRelease(cells.buffer);
    wgpuShaderModuleRelease(module);
    return work;
}

void workload_release(workload *work) {
    wgpuBindGroupRelease(work->bindings);
    wgpuComputePipelineRelease(work->pipeline);
}

void workload_dispatch(const workload *work, WGPUComputePassEncoder pass) {
    wgpuComputePassEncoderSetPipeline(pass, work->pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, work->bindings, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, work->workgroups, 1, 1);
}

void workload_run(const workload *work, WGPUComputePassEncoder pass) {
    workload_dispatch(work, pass);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

WGPUStringView pass_label(unsigned pass) {
    static char labels[FRAME_PASSES][16];
    if (!*labels[pass])
        snprintf(labels[pass], sizeof labels[pass], "pass %u", pass + 1);
    return example_text(labels[pass]);
}
