#include "gpu.h"

#include <wgpu.h>

WGPUInstance make_instance(void) {
    WGPUInstanceExtras vulkan = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Vulkan};
    return wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &vulkan.chain});
}

void await_answer(WGPUFuture future) {
    (void)future;
}

void make_special(WGPUDeviceDescriptor *descriptor, WGPULimits *limits) {
    static const WGPUFeatureName features[] = {WGPUFeatureName_DepthClipControl,
                                               (WGPUFeatureName)WGPUNativeFeature_PushConstants};
    static WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits,
                                      .maxPushConstantSize = 64,
                                      .maxNonSamplerBindings = WGPU_LIMIT_U32_UNDEFINED};
    limits->nextInChain = &native.chain;
    descriptor->requiredFeatures = features;
    descriptor->requiredFeatureCount = 2;
}

void describe_extensions(void) {
    const unsigned stamps[] = {WGPUNativeFeature_TimestampQueryInsideEncoders,
                               WGPUNativeFeature_TimestampQueryInsidePasses};
    for (size_t index = 0; index < 2; index++)
        printf("has %x: %u\n", stamps[index], wgpuDeviceHasFeature(gpu->device, stamps[index]));
    WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits};
    WGPULimits limits = {.nextInChain = &native.chain};
    wgpuDeviceGetLimits(gpu->device, &limits);
    printf("limits %u %u\n", limits.maxBindGroups, native.maxPushConstantSize);
}

void wait_for_queue(void) {
    wgpuDevicePoll(gpu->device, true, NULL);
}

void poll_queue(void) {
    wgpuDevicePoll(gpu->device, false, NULL);
}

uint64_t submit_for_index(WGPUCommandBuffer commands) {
    return wgpuQueueSubmitForIndex(gpu->queue, 1, &commands);
}

void wait_for_index(uint64_t index) {
    wgpuDevicePoll(gpu->device, true, &index);
}

WGPUPipelineLayout make_layout_with_immediates(WGPUPipelineLayoutDescriptor layout,
                                               uint32_t bytes) {
    WGPUPushConstantRange range = {WGPUShaderStage_Compute, 0, bytes};
    WGPUPipelineLayoutExtras extras = {
        {.sType = (WGPUSType)WGPUSType_PipelineLayoutExtras}, bytes != 0, &range};
    layout.nextInChain = &extras.chain;
    return wgpuDeviceCreatePipelineLayout(gpu->device, &layout);
}

void zero_immediates(WGPUComputePassEncoder pass) {
    (void)pass;
}

void set_immediates(WGPUComputePassEncoder pass, uint32_t offset, uint32_t size, const void *data) {
    wgpuComputePassEncoderSetPushConstants(pass, offset, size, data);
}

void multi_draw(WGPURenderPassEncoder pass, WGPUBuffer zeros) {
    wgpuRenderPassEncoderMultiDrawIndirect(pass, zeros, 0, 2);
    wgpuRenderPassEncoderMultiDrawIndexedIndirect(pass, zeros, 0, 2);
}

STEP(count_objects) {
    WGPUGlobalReport report = {0};
    wgpuGenerateReport(gpu->instance, &report);
    printf("objects %zu\n", report.hub.buffers.numKeptFromUser +
                                report.hub.querySets.numKeptFromUser +
                                report.hub.commandBuffers.numKeptFromUser);
}

WGPUComputePipeline build_kernel(const WGPUComputePipelineDescriptor *descriptor) {
    return wgpuDeviceCreateComputePipeline(gpu->device, descriptor);
}
