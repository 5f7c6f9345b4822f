/* The WebGPU functions that the backend calls, as a table, so that it need not link them. */
#ifndef LAP_API_H
#define LAP_API_H

#include <gpulap/webgpu.h>
#include <wgpu.h>

#define LAP_STANDARD_FUNCTIONS(X)                                                                  \
    X(AdapterGetInfo)                                                                              \
    X(AdapterHasFeature)                                                                           \
    X(AdapterInfoFreeMembers)                                                                      \
    X(BindGroupAddRef)                                                                             \
    X(BindGroupRelease)                                                                            \
    X(BufferGetConstMappedRange)                                                                   \
    X(BufferMapAsync)                                                                              \
    X(BufferRelease)                                                                               \
    X(BufferUnmap)                                                                                 \
    X(CommandBufferAddRef)                                                                         \
    X(CommandBufferRelease)                                                                        \
    X(CommandEncoderAddRef)                                                                        \
    X(CommandEncoderBeginComputePass)                                                              \
    X(CommandEncoderBeginRenderPass)                                                               \
    X(CommandEncoderClearBuffer)                                                                   \
    X(CommandEncoderCopyBufferToBuffer)                                                            \
    X(CommandEncoderFinish)                                                                        \
    X(CommandEncoderRelease)                                                                       \
    X(CommandEncoderResolveQuerySet)                                                               \
    X(CommandEncoderWriteTimestamp)                                                                \
    X(ComputePassEncoderEnd)                                                                       \
    X(ComputePassEncoderPopDebugGroup)                                                             \
    X(ComputePassEncoderPushDebugGroup)                                                            \
    X(ComputePassEncoderRelease)                                                                   \
    X(ComputePassEncoderSetBindGroup)                                                              \
    X(ComputePassEncoderSetPipeline)                                                               \
    X(ComputePipelineAddRef)                                                                       \
    X(ComputePipelineRelease)                                                                      \
    X(DeviceAddRef)                                                                                \
    X(DeviceCreateBuffer)                                                                          \
    X(DeviceCreateCommandEncoder)                                                                  \
    X(DeviceCreateQuerySet)                                                                        \
    X(DeviceGetQueue)                                                                              \
    X(DeviceHasFeature)                                                                            \
    X(DevicePopErrorScope)                                                                         \
    X(DevicePushErrorScope)                                                                        \
    X(DeviceRelease)                                                                               \
    X(QuerySetRelease)                                                                             \
    X(QueueOnSubmittedWorkDone)                                                                    \
    X(QueueRelease)                                                                                \
    X(QueueSubmit)                                                                                 \
    X(QueueWriteBuffer)                                                                            \
    X(SupportedFeaturesFreeMembers)

/* wgpu.h gives these no pointer types. */
#define LAP_NATIVE_FUNCTIONS(X)                                                                    \
    X(ComputePassEncoderSetPushConstants)                                                          \
    X(ComputePassEncoderWriteTimestamp)                                                            \
    X(RenderPassEncoderWriteTimestamp)                                                             \
    X(DevicePoll)                                                                                  \
    X(QueueGetTimestampPeriod)                                                                     \
    X(QueueSubmitForIndex)

typedef struct lap_api {
#define LAP_API_FIELD(name) WGPUProc##name name;
    LAP_STANDARD_FUNCTIONS(LAP_API_FIELD)
    void (*ComputePassEncoderSetPushConstants)(WGPUComputePassEncoder, uint32_t, uint32_t,
                                               const void *);
    void (*ComputePassEncoderWriteTimestamp)(WGPUComputePassEncoder, WGPUQuerySet, uint32_t);
    void (*RenderPassEncoderWriteTimestamp)(WGPURenderPassEncoder, WGPUQuerySet, uint32_t);
    WGPUBool (*DevicePoll)(WGPUDevice, WGPUBool, const WGPUSubmissionIndex *);
    float (*QueueGetTimestampPeriod)(WGPUQueue);
    WGPUSubmissionIndex (*QueueSubmitForIndex)(WGPUQueue, size_t, const WGPUCommandBuffer *);
} lap_api;

static inline WGPUStringView lap_text_of(const char *text) {
    return (WGPUStringView){text, WGPU_STRLEN};
}

#define LAP_FEATURE_ENCODER_STAMPS ((WGPUFeatureName)WGPUNativeFeature_TimestampQueryInsideEncoders)
#define LAP_FEATURE_IN_PASS_STAMPS ((WGPUFeatureName)WGPUNativeFeature_TimestampQueryInsidePasses)

#endif
