/* A user's program, around README.md's snippet. */
#include "device.h"
#include "readme_host.h"

static WGPUComputePipeline blur;

bool running(void) {
    static int frames;
    return frames++ < 10;
}

void dispatch_blur(WGPUComputePassEncoder pass) {
    wgpuComputePassEncoderSetPipeline(pass, blur);
    wgpuComputePassEncoderDispatchWorkgroups(pass, 1, 1, 1);
}

/* The library has a function of this name, and must keep it to itself. */
int lap_now(void);
int lap_now(void) {
    return 0;
}

int main(void) {
    static example_device gpu;
    if (!example_open(&gpu, true))
        return 1;
    WGPUShaderModule shader = example_shader(&gpu, "@compute @workgroup_size(1) fn blur() {}");
    blur = wgpuDeviceCreateComputePipeline(
        gpu.device, &(WGPUComputePipelineDescriptor){
                        .compute = {.module = shader, .entryPoint = example_text("blur")}});
    run(gpu.adapter, gpu.device, gpu.queue);
    return gpu.errors != 0;
}
