/* The WebGPU functions that the backend calls, as a table, so that it need not link them. */
#ifndef LAP_API_H
#define LAP_API_H

#include "webgpu/generation.h"

#if defined(LAP_CURRENT_HEADER)
#define LAP_IMMEDIATE_FUNCTIONS(X) X(ComputePassEncoderSetImmediates)
#elif defined(LAP_LEGACY_HEADER)
#define LAP_IMMEDIATE_FUNCTIONS(X)
#else
#define LAP_IMMEDIATE_FUNCTIONS(X) X(ComputePassEncoderSetPushConstants)
typedef void (*WGPUProcComputePassEncoderSetPushConstants)(WGPUComputePassEncoder, uint32_t offset,
                                                           uint32_t size, const void *data);
#endif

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
    LAP_IMMEDIATE_FUNCTIONS(X)                                                                     \
    LAP_UNLESS_LEGACY(X(SupportedFeaturesFreeMembers))

/* A native table also has one of these two lists, and NULL for the rest. That says whose it is. */
#define LAP_NATIVE_FUNCTIONS(X)                                                                    \
    X(ComputePassEncoderWriteTimestamp)                                                            \
    X(RenderPassEncoderWriteTimestamp)                                                             \
    X(DevicePoll)                                                                                  \
    X(QueueGetTimestampPeriod)                                                                     \
    X(QueueSubmitForIndex)

#define LAP_DAWN_FUNCTIONS(X)                                                                      \
    X(ComputePassEncoderWriteTimestamp)                                                            \
    X(RenderPassEncoderWriteTimestamp)                                                             \
    X(AdapterGetInstance)                                                                          \
    X(AdapterRelease)                                                                              \
    X(DeviceGetAdapter)                                                                            \
    X(DeviceGetLostFuture)                                                                         \
    X(DeviceTick)                                                                                  \
    X(InstanceRelease)                                                                             \
    X(InstanceWaitAny)

typedef struct lap_api {
#define LAP_API_FIELD(name) WGPUProc##name name;
    LAP_STANDARD_FUNCTIONS(LAP_API_FIELD)
    void (*ComputePassEncoderWriteTimestamp)(WGPUComputePassEncoder, WGPUQuerySet, uint32_t);
    void (*RenderPassEncoderWriteTimestamp)(WGPURenderPassEncoder, WGPUQuerySet, uint32_t);

    WGPUBool (*DevicePoll)(WGPUDevice, WGPUBool, const uint64_t *);
    float (*QueueGetTimestampPeriod)(WGPUQueue);
    uint64_t (*QueueSubmitForIndex)(WGPUQueue, size_t, const WGPUCommandBuffer *);

    void (*InstanceRelease)(WGPUInstance);
#ifndef LAP_BROWSER_HEADER
    WGPUInstance (*AdapterGetInstance)(WGPUAdapter);
    void (*AdapterRelease)(WGPUAdapter);
    WGPUAdapter (*DeviceGetAdapter)(WGPUDevice);
    WGPUFuture (*DeviceGetLostFuture)(WGPUDevice);
    void (*DeviceTick)(WGPUDevice);
    WGPUWaitStatus (*InstanceWaitAny)(WGPUInstance, size_t, WGPUFutureWaitInfo *, uint64_t);
#endif
} lap_api;

/* The legacy header has no immediates, so no pipeline there could read them. */
static inline void lap_set_immediates(const lap_api *api, WGPUComputePassEncoder pass,
                                      uint32_t offset, uint32_t size, const void *data) {
#if defined(LAP_CURRENT_HEADER)
    api->ComputePassEncoderSetImmediates(pass, offset, data, size);
#elif defined(LAP_LEGACY_HEADER)
    (void)api, (void)pass, (void)offset, (void)size, (void)data;
#else
    api->ComputePassEncoderSetPushConstants(pass, offset, size, data);
#endif
}

#endif
