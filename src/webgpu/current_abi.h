/* Turns wgpu-native 27's header into the ABI of Dawn and wgpu-native 29, as far as the backend and
 * capture use it. It must come before any other header: link the target gpulap-current-abi.
 * tests/dawn/layout.c holds it against Dawn's own header. */
#ifndef LAP_CURRENT_ABI_H
#define LAP_CURRENT_ABI_H

/* What has changed is first moved out of the way. */
#define WGPUAdapterInfo lap_27_AdapterInfo
#define WGPUBindGroupLayoutEntry lap_27_BindGroupLayoutEntry
#define WGPUBindGroupLayoutDescriptor lap_27_BindGroupLayoutDescriptor
#define WGPUPipelineLayoutDescriptor lap_27_PipelineLayoutDescriptor
#define WGPUComputePassDescriptor lap_27_ComputePassDescriptor
#define WGPURenderPassDescriptor lap_27_RenderPassDescriptor
#define WGPURenderPassDepthStencilAttachment lap_27_DepthStencilAttachment
#define WGPUQueueWorkDoneCallback lap_27_WorkDoneCallback
#define WGPUQueueWorkDoneCallbackInfo lap_27_WorkDoneCallbackInfo
#define WGPUProcAdapterGetInfo lap_27_ProcGetInfo
#define WGPUProcAdapterInfoFreeMembers lap_27_ProcFreeInfo
#define WGPUProcCommandEncoderBeginComputePass lap_27_ProcBeginComputePass
#define WGPUProcCommandEncoderBeginRenderPass lap_27_ProcBeginRenderPass
#define WGPUProcDeviceCreateBindGroupLayout lap_27_ProcCreateBindGroupLayout
#define WGPUProcDeviceCreatePipelineLayout lap_27_ProcCreatePipelineLayout
#define WGPUProcQueueOnSubmittedWorkDone lap_27_ProcOnWorkDone
#define wgpuAdapterGetInfo lap_27_GetInfo
#define wgpuAdapterInfoFreeMembers lap_27_FreeInfo
#define wgpuCommandEncoderBeginComputePass lap_27_BeginComputePass
#define wgpuCommandEncoderBeginRenderPass lap_27_BeginRenderPass
#define wgpuDeviceCreateBindGroupLayout lap_27_CreateBindGroupLayout
#define wgpuDeviceCreatePipelineLayout lap_27_CreatePipelineLayout
#define wgpuQueueOnSubmittedWorkDone lap_27_OnWorkDone
#define wgpuRenderPassEncoderMultiDrawIndirect lap_27_MultiDraw
#define wgpuRenderPassEncoderMultiDrawIndexedIndirect lap_27_MultiDrawIndexed
#include <wgpu.h>
#undef WGPUAdapterInfo
#undef WGPUBindGroupLayoutEntry
#undef WGPUBindGroupLayoutDescriptor
#undef WGPUPipelineLayoutDescriptor
#undef WGPUComputePassDescriptor
#undef WGPURenderPassDescriptor
#undef WGPURenderPassDepthStencilAttachment
#undef WGPUQueueWorkDoneCallback
#undef WGPUQueueWorkDoneCallbackInfo
#undef WGPUProcAdapterGetInfo
#undef WGPUProcAdapterInfoFreeMembers
#undef WGPUProcCommandEncoderBeginComputePass
#undef WGPUProcCommandEncoderBeginRenderPass
#undef WGPUProcDeviceCreateBindGroupLayout
#undef WGPUProcDeviceCreatePipelineLayout
#undef WGPUProcQueueOnSubmittedWorkDone
#undef wgpuAdapterGetInfo
#undef wgpuAdapterInfoFreeMembers
#undef wgpuCommandEncoderBeginComputePass
#undef wgpuCommandEncoderBeginRenderPass
#undef wgpuDeviceCreateBindGroupLayout
#undef wgpuDeviceCreatePipelineLayout
#undef wgpuQueueOnSubmittedWorkDone
#undef wgpuRenderPassEncoderMultiDrawIndirect
#undef wgpuRenderPassEncoderMultiDrawIndexedIndirect

/* These have changed too. Declare one here before using it. */
#pragma GCC poison WGPUComputePassTimestampWrites WGPULimits WGPURenderPassTimestampWrites
#pragma GCC poison WGPUVertexAttribute WGPUVertexBufferLayout

/* Most features and texture formats were renumbered. Only this is right. */
#define WGPUFeatureName_TimestampQuery ((WGPUFeatureName)9)

typedef struct WGPUAdapterInfo {
    WGPUChainedStruct *nextInChain;
    WGPUStringView vendor, architecture, device, description;
    WGPUBackendType backendType;
    WGPUAdapterType adapterType;
    uint32_t unused[4];
} WGPUAdapterInfo;

typedef struct WGPUBindGroupLayoutEntry {
    WGPUChainedStruct *nextInChain;
    uint32_t binding;
    WGPUShaderStage visibility;
    uint32_t bindingArraySize;
    WGPUBufferBindingLayout buffer;
    WGPUSamplerBindingLayout sampler;
    WGPUTextureBindingLayout texture;
    WGPUStorageTextureBindingLayout storageTexture;
} WGPUBindGroupLayoutEntry;

typedef struct WGPUBindGroupLayoutDescriptor {
    WGPUChainedStruct *nextInChain;
    WGPUStringView label;
    size_t entryCount;
    const WGPUBindGroupLayoutEntry *entries;
} WGPUBindGroupLayoutDescriptor;

typedef struct WGPUPipelineLayoutDescriptor {
    WGPUChainedStruct *nextInChain;
    WGPUStringView label;
    size_t bindGroupLayoutCount;
    const WGPUBindGroupLayout *bindGroupLayouts;
    uint32_t immediateSize;
} WGPUPipelineLayoutDescriptor;

typedef struct WGPUPassTimestampWrites {
    WGPUChainedStruct *nextInChain;
    WGPUQuerySet querySet;
    uint32_t beginningOfPassWriteIndex, endOfPassWriteIndex;
} WGPUPassTimestampWrites;
/* The mark of a current header. */
#define WGPU_PASS_TIMESTAMP_WRITES_INIT

typedef struct WGPUComputePassDescriptor {
    WGPUChainedStruct *nextInChain;
    WGPUStringView label;
    const WGPUPassTimestampWrites *timestampWrites;
} WGPUComputePassDescriptor;

typedef struct WGPURenderPassDepthStencilAttachment {
    WGPUChainedStruct *nextInChain;
    WGPUTextureView view;
    uint32_t unused[8];
} WGPURenderPassDepthStencilAttachment;

typedef struct WGPURenderPassDescriptor {
    WGPUChainedStruct *nextInChain;
    WGPUStringView label;
    size_t colorAttachmentCount;
    const WGPURenderPassColorAttachment *colorAttachments;
    const WGPURenderPassDepthStencilAttachment *depthStencilAttachment;
    WGPUQuerySet occlusionQuerySet;
    const WGPUPassTimestampWrites *timestampWrites;
} WGPURenderPassDescriptor;

typedef void (*WGPUQueueWorkDoneCallback)(WGPUQueueWorkDoneStatus, WGPUStringView, void *, void *);

typedef struct WGPUQueueWorkDoneCallbackInfo {
    WGPUChainedStruct *nextInChain;
    WGPUCallbackMode mode;
    WGPUQueueWorkDoneCallback callback;
    void *userdata1, *userdata2;
} WGPUQueueWorkDoneCallbackInfo;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LAP_DECLARE(result, name, ...)                                                             \
    result wgpu##name(__VA_ARGS__);                                                                \
    typedef result (*WGPUProc##name)(__VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */
LAP_DECLARE(WGPUStatus, AdapterGetInfo, WGPUAdapter, WGPUAdapterInfo *);
LAP_DECLARE(void, AdapterInfoFreeMembers, WGPUAdapterInfo);
LAP_DECLARE(WGPUComputePassEncoder, CommandEncoderBeginComputePass, WGPUCommandEncoder,
            const WGPUComputePassDescriptor *);
LAP_DECLARE(WGPURenderPassEncoder, CommandEncoderBeginRenderPass, WGPUCommandEncoder,
            const WGPURenderPassDescriptor *);
LAP_DECLARE(WGPUBindGroupLayout, DeviceCreateBindGroupLayout, WGPUDevice,
            const WGPUBindGroupLayoutDescriptor *);
LAP_DECLARE(WGPUPipelineLayout, DeviceCreatePipelineLayout, WGPUDevice,
            const WGPUPipelineLayoutDescriptor *);
LAP_DECLARE(WGPUFuture, QueueOnSubmittedWorkDone, WGPUQueue, WGPUQueueWorkDoneCallbackInfo);
LAP_DECLARE(void, ComputePassEncoderSetImmediates, WGPUComputePassEncoder, uint32_t offset,
            const void *data, size_t size);
/* wgpu-native's lack the last two parameters. Those travel in registers, which it then ignores. */
LAP_DECLARE(void, RenderPassEncoderMultiDrawIndirect, WGPURenderPassEncoder, WGPUBuffer, uint64_t,
            uint32_t, WGPUBuffer counts, uint64_t count_at);
LAP_DECLARE(void, RenderPassEncoderMultiDrawIndexedIndirect, WGPURenderPassEncoder, WGPUBuffer,
            uint64_t, uint32_t, WGPUBuffer counts, uint64_t count_at);
/* Dawn's alone. */
LAP_DECLARE(WGPUInstance, AdapterGetInstance, WGPUAdapter);
LAP_DECLARE(WGPUAdapter, DeviceGetAdapter, WGPUDevice);
LAP_DECLARE(void, DeviceTick, WGPUDevice);
#undef LAP_DECLARE

#endif
