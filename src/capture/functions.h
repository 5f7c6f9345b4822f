/* The WebGPU functions that capture stands in for. For each wgpuName there is a hook,
 * lap_on_Name, and the program's own function is lap_real.Name. The build reads these lists too. */
#ifndef LAP_FUNCTIONS_H
#define LAP_FUNCTIONS_H

#include "webgpu/api.h"

/* clang-format off */
#define LAP_STANDARD_HOOKS(X) \
    X(CreateInstance) X(GetProcAddress) X(InstanceProcessEvents) X(InstanceWaitAny) \
    X(AdapterRequestDevice) X(DevicePopErrorScope) \
    X(DeviceAddRef) X(DeviceRelease) X(DeviceDestroy) X(DeviceGetFeatures) X(DeviceHasFeature) \
    X(DeviceGetQueue) X(DeviceCreateQuerySet) X(DeviceCreateBuffer) \
    X(DeviceCreateTexture) X(DeviceCreateShaderModule) X(DeviceCreateComputePipeline) \
    X(DeviceCreateRenderPipeline) X(DeviceCreateCommandEncoder) X(DeviceCreateRenderBundleEncoder) \
    X(DeviceCreateComputePipelineAsync) X(DeviceCreateRenderPipelineAsync) \
    X(QueueAddRef) X(QueueRelease) X(QueueSubmit) X(QueueWriteBuffer) \
    X(QueueWriteTexture) X(QueueOnSubmittedWorkDone) \
    X(BufferAddRef) X(BufferRelease) X(BufferMapAsync) X(BufferUnmap) X(BufferDestroy) \
    X(TextureAddRef) X(TextureRelease) X(TextureCreateView) X(TextureGetFormat) \
    X(TextureViewAddRef) X(TextureViewRelease) X(ShaderModuleAddRef) X(ShaderModuleRelease) \
    X(ComputePipelineAddRef) X(ComputePipelineRelease) \
    X(RenderPipelineAddRef) X(RenderPipelineRelease) \
    X(SurfaceConfigure) X(SurfaceGetCurrentTexture) X(SurfacePresent) \
    X(CommandEncoderAddRef) X(CommandEncoderRelease) X(CommandEncoderFinish) \
    X(CommandEncoderPushDebugGroup) X(CommandEncoderPopDebugGroup) \
    X(CommandEncoderBeginComputePass) X(CommandEncoderBeginRenderPass) \
    X(CommandEncoderClearBuffer) X(CommandEncoderCopyBufferToBuffer) \
    X(CommandEncoderCopyBufferToTexture) X(CommandEncoderCopyTextureToBuffer) \
    X(CommandEncoderCopyTextureToTexture) X(CommandBufferAddRef) X(CommandBufferRelease) \
    X(ComputePassEncoderAddRef) X(ComputePassEncoderRelease) X(ComputePassEncoderEnd) \
    X(ComputePassEncoderSetPipeline) X(ComputePassEncoderSetBindGroup) \
    X(ComputePassEncoderInsertDebugMarker) X(ComputePassEncoderWriteTimestamp) \
    X(ComputePassEncoderPushDebugGroup) X(ComputePassEncoderPopDebugGroup) \
    X(ComputePassEncoderDispatchWorkgroups) X(ComputePassEncoderDispatchWorkgroupsIndirect) \
    X(RenderPassEncoderAddRef) X(RenderPassEncoderRelease) X(RenderPassEncoderEnd) \
    X(RenderPassEncoderSetPipeline) X(RenderPassEncoderExecuteBundles) \
    X(RenderPassEncoderPushDebugGroup) X(RenderPassEncoderPopDebugGroup) \
    X(RenderPassEncoderDraw) X(RenderPassEncoderDrawIndexed) \
    X(RenderPassEncoderDrawIndirect) X(RenderPassEncoderDrawIndexedIndirect) \
    X(RenderBundleEncoderAddRef) X(RenderBundleEncoderRelease) X(RenderBundleEncoderFinish) \
    X(RenderBundleEncoderDraw) X(RenderBundleEncoderDrawIndexed) \
    X(RenderBundleEncoderDrawIndirect) X(RenderBundleEncoderDrawIndexedIndirect) \
    X(RenderBundleAddRef) X(RenderBundleRelease) \
    X(RenderPassEncoderSetBindGroup) X(RenderBundleEncoderSetBindGroup) \
    X(RenderPassEncoderSetVertexBuffer) X(RenderBundleEncoderSetVertexBuffer) \
    X(RenderPassEncoderSetIndexBuffer) X(RenderBundleEncoderSetIndexBuffer) \
    X(RenderBundleEncoderSetPipeline) X(BufferSetLabel) X(TextureSetLabel) X(TextureDestroy) \
    X(DeviceCreateBindGroup) X(BindGroupAddRef) X(BindGroupRelease) X(DeviceCreateSampler) \
    X(DeviceCreateBindGroupLayout) X(BindGroupLayoutAddRef) X(BindGroupLayoutRelease) \
    X(DeviceCreatePipelineLayout) X(PipelineLayoutAddRef) X(PipelineLayoutRelease) \
    X(ComputePipelineGetBindGroupLayout) X(RenderPipelineGetBindGroupLayout) \
    X(CommandEncoderResolveQuerySet)

/* Dawn's take two more parameters than wgpu-native's. */
#define LAP_MULTI_DRAW_HOOKS(X) \
    X(RenderPassEncoderMultiDrawIndirect) X(RenderPassEncoderMultiDrawIndexedIndirect)

#define LAP_NATIVE_HOOKS(X) \
    X(DevicePoll) X(QueueSubmitForIndex) X(DeviceCreateShaderModuleSpirV) \
    X(ComputePassEncoderBeginPipelineStatisticsQuery) \
    X(ComputePassEncoderEndPipelineStatisticsQuery) \
    X(RenderPassEncoderMultiDrawIndirectCount) X(RenderPassEncoderMultiDrawIndexedIndirectCount)

#define LAP_DAWN_HOOKS(X) \
    X(AdapterCreateDevice) X(DeviceTick) X(ComputePassEncoderSetResourceTable)

/* Each generation has one of these, which is LAP_IMMEDIATE_FUNCTIONS. */
#define LAP_IMMEDIATE_HOOKS(X) \
    X(ComputePassEncoderSetPushConstants) X(ComputePassEncoderSetImmediates)

#define LAP_HOOKED_FUNCTIONS(X) \
    LAP_STANDARD_HOOKS(X) LAP_MULTI_DRAW_HOOKS(X) LAP_NATIVE_HOOKS(X) LAP_DAWN_HOOKS(X) \
    LAP_IMMEDIATE_HOOKS(X)
#define LAP_HOOKS_OF_THIS_ABI(X) \
    LAP_STANDARD_HOOKS(X) LAP_MULTI_DRAW_HOOKS(X) LAP_NATIVE_HOOKS(X) LAP_DAWN_HOOKS(X) \
    LAP_IMMEDIATE_FUNCTIONS(X)
/* clang-format on */

/* Capture is built without Dawn's header. */
WGPUDevice wgpuAdapterCreateDevice(WGPUAdapter adapter, const WGPUDeviceDescriptor *descriptor);
void wgpuComputePassEncoderSetResourceTable(WGPUComputePassEncoder pass, void *table);
#ifndef LAP_CURRENT_HEADER
void wgpuDeviceTick(WGPUDevice device);
#endif

typedef struct lap_functions {
#define LAP_DECLARE_POINTER(name) __typeof__(wgpu##name) *name; /* NOLINT(*-macro-parentheses) */
    LAP_HOOKS_OF_THIS_ABI(LAP_DECLARE_POINTER)
} lap_functions;

#define LAP_DECLARE_HOOK(name) __typeof__(wgpu##name) lap_on_##name;
LAP_HOOKS_OF_THIS_ABI(LAP_DECLARE_HOOK)

/* Both are filled in before any hook runs. The second is the backend's. */
extern lap_functions lap_real;
extern lap_api lap_real_api;

static inline bool lap_is_dawn(void) {
    return !lap_real_api.DevicePoll;
}

#endif
