/* A second layer of hooks, for a checking run of gpulap bench. The program calls lap_checked_Name,
 * which goes on to lap_on_Name. In any other run these are not bound, and so cost nothing. */
#ifndef LAP_CAPTURE_CHECK_HOOKS_H
#define LAP_CAPTURE_CHECK_HOOKS_H

#include "capture/functions.h"

/* clang-format off */
#define LAP_CHECKED_DRAWS(X, type) \
    X(type##SetPipeline) X(type##SetBindGroup) X(type##SetVertexBuffer) X(type##SetIndexBuffer) \
    X(type##Draw) X(type##DrawIndexed) X(type##DrawIndirect) X(type##DrawIndexedIndirect)

#define LAP_CHECKING_HOOKS(X) \
    X(AdapterRequestDevice) X(AdapterCreateDevice) \
    X(DeviceCreateBuffer) X(DeviceCreateTexture) X(DeviceCreateQuerySet) \
    X(BufferSetLabel) X(BufferMapAsync) X(BufferUnmap) X(BufferDestroy) \
    X(SurfaceConfigure) X(SurfaceGetCurrentTexture) X(SurfacePresent) \
    X(DeviceCreateComputePipeline) X(DeviceCreateComputePipelineAsync) \
    X(DeviceCreateRenderPipeline) X(DeviceCreateRenderPipelineAsync) \
    X(DeviceCreateCommandEncoder) X(CommandEncoderFinish) X(CommandEncoderClearBuffer) \
    X(CommandEncoderCopyBufferToBuffer) X(CommandEncoderCopyBufferToTexture) \
    X(CommandEncoderCopyTextureToBuffer) X(CommandEncoderCopyTextureToTexture) \
    X(CommandEncoderResolveQuerySet) X(QueueSubmit) X(QueueSubmitForIndex) X(QueueWriteBuffer) \
    X(CommandEncoderBeginComputePass) X(ComputePassEncoderSetPipeline) \
    X(ComputePassEncoderSetBindGroup) X(ComputePassEncoderDispatchWorkgroups) \
    X(ComputePassEncoderDispatchWorkgroupsIndirect) \
    X(CommandEncoderBeginRenderPass) X(RenderPassEncoderEnd) X(RenderPassEncoderExecuteBundles) \
    X(DeviceCreateRenderBundleEncoder) X(RenderBundleEncoderFinish) \
    LAP_CHECKED_DRAWS(X, RenderPassEncoder) LAP_CHECKED_DRAWS(X, RenderBundleEncoder) \
    LAP_MULTI_DRAW_HOOKS(X) \
    X(RenderPassEncoderMultiDrawIndirectCount) X(RenderPassEncoderMultiDrawIndexedIndirectCount)

/* What these hooks call beside what the others do. */
#define LAP_CHECKING_FUNCTIONS(X) \
    X(AdapterAddRef) X(SurfaceGetCapabilities) X(SurfaceCapabilitiesFreeMembers)
/* clang-format on */

#define LAP_DECLARE_CHECKING_HOOK(name) __typeof__(wgpu##name) lap_checked_##name;
LAP_CHECKING_HOOKS(LAP_DECLARE_CHECKING_HOOK)

#endif
