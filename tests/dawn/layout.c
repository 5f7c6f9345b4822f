/* Prints what the backend and capture rely on in the current ABI. It is built with Dawn's header
 * and with gpulap's own declarations, and must print the same. */
#include <gpulap/webgpu.h>
#include <stdio.h>

#define SHOW(value) printf("%s %llu\n", #value, (unsigned long long)(value))
#define SIZE(type) SHOW(sizeof(WGPU##type))
#define AT(type, field) SHOW(offsetof(WGPU##type, field))

static void show_passes(void) {
    SIZE(PassTimestampWrites);
    AT(PassTimestampWrites, querySet);
    AT(PassTimestampWrites, beginningOfPassWriteIndex);
    AT(PassTimestampWrites, endOfPassWriteIndex);
    SIZE(ComputePassDescriptor);
    AT(ComputePassDescriptor, timestampWrites);
    SIZE(RenderPassDescriptor);
    AT(RenderPassDescriptor, colorAttachments);
    AT(RenderPassDescriptor, depthStencilAttachment);
    AT(RenderPassDescriptor, timestampWrites);
    SIZE(RenderPassColorAttachment);
    AT(RenderPassColorAttachment, resolveTarget);
    SIZE(RenderPassDepthStencilAttachment);
    AT(RenderPassDepthStencilAttachment, view);
}

static void show_devices(void) {
    SIZE(AdapterInfo);
    AT(AdapterInfo, device);
    AT(AdapterInfo, description);
    AT(AdapterInfo, backendType);
    AT(AdapterInfo, adapterType);
    SIZE(DeviceDescriptor);
    AT(DeviceDescriptor, requiredFeatures);
    AT(DeviceDescriptor, deviceLostCallbackInfo);
    SIZE(QueueWorkDoneCallbackInfo);
    AT(QueueWorkDoneCallbackInfo, callback);
    AT(QueueWorkDoneCallbackInfo, userdata1);
    SIZE(BufferMapCallbackInfo);
    SIZE(PopErrorScopeCallbackInfo);
    SIZE(RequestDeviceCallbackInfo);
    SIZE(FutureWaitInfo);
}

static void show_resources(void) {
    SIZE(BufferDescriptor);
    SIZE(QuerySetDescriptor);
    SIZE(TextureDescriptor);
    AT(TextureDescriptor, format);
    SIZE(TextureViewDescriptor);
    SIZE(ShaderSourceWGSL);
    SIZE(ComputePipelineDescriptor);
    AT(ComputePipelineDescriptor, compute.entryPoint);
    SIZE(RenderPipelineDescriptor);
    AT(RenderPipelineDescriptor, fragment);
    AT(SurfaceConfiguration, device);
    AT(SurfaceConfiguration, height);
    AT(SurfaceTexture, texture);
}

static void show_bindings(void) {
    SIZE(BindGroupDescriptor);
    SIZE(BindGroupEntry);
    SIZE(BindGroupLayoutDescriptor);
    SIZE(BindGroupLayoutEntry);
    AT(BindGroupLayoutEntry, buffer.hasDynamicOffset);
    SIZE(PipelineLayoutDescriptor);
    AT(PipelineLayoutDescriptor, bindGroupLayouts);
    SIZE(ConstantEntry);
    SIZE(ShaderSourceSPIRV);
    AT(RenderPipelineDescriptor, vertex.bufferCount);
    AT(RenderPipelineDescriptor, primitive.topology);
}

int main(void) {
    show_passes();
    show_devices();
    show_resources();
    show_bindings();
    SHOW(WGPUFeatureName_TimestampQuery + 0);
    SHOW(WGPUPrimitiveTopology_TriangleList);
    SHOW(WGPUPrimitiveTopology_TriangleStrip);
    SHOW(WGPUTextureDimension_3D);
    SHOW(WGPUTextureViewDimension_2D);
    SHOW(WGPUTextureViewDimension_Cube);
    SHOW(WGPUSType_ShaderSourceSPIRV);
    SHOW(WGPUAdapterType_CPU);
    SHOW(WGPUBackendType_Vulkan);
    SHOW(WGPUCallbackMode_AllowSpontaneous);
    SHOW(WGPUErrorFilter_OutOfMemory);
    SHOW(WGPUErrorType_NoError);
    SHOW(WGPUMapAsyncStatus_Aborted);
    SHOW(WGPUQueryType_Timestamp);
    SHOW(WGPUQueueWorkDoneStatus_Success);
    SHOW(WGPUSType_ShaderSourceWGSL);
    SHOW(WGPUBufferUsage_QueryResolve);
    return 0;
}
