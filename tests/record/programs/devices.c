/* Steps that open, describe and close devices. */
#include "gpu.h"

static gpu_state devices[64];
static size_t device_count;
gpu_state *gpu = devices;
static const step *error_block;

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *first, void *second) {
    (void)first, (void)second;
    print_message("adapter", status, message);
    gpu->adapter = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *first, void *second) {
    printf("%s %s ", (char *)first, (char *)second);
    print_message("device", status, message);
    gpu->device = device;
}

static void on_error(const WGPUDevice *device, WGPUErrorType type, WGPUStringView message,
                     void *first, void *second) {
    (void)device, (void)first, (void)second;
    print_message("error", type, message);
    run_steps(error_block);
}

STEP(on_error) {
    error_block = self->block;
}

static void on_lost(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *first, void *second) {
    (void)device, (void)first, (void)second;
    print_message("lost", reason, message);
}

STEP(adapter) {
    gpu = &devices[device_count++];
    WGPUInstanceExtras vulkan = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Vulkan};
    gpu->instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &vulkan.chain});
    wgpuInstanceRequestAdapter(gpu->instance,
                               &(WGPURequestAdapterOptions){.forceFallbackAdapter = true},
                               (WGPURequestAdapterCallbackInfo){.callback = on_adapter});
}

static void request_device(const char *kind) {
    static const WGPUFeatureName features[] = {WGPUFeatureName_TimestampQuery,
                                               WGPUFeatureName_DepthClipControl,
                                               (WGPUFeatureName)WGPUNativeFeature_PushConstants};
    WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits,
                               .maxPushConstantSize = 64,
                               .maxNonSamplerBindings = WGPU_LIMIT_U32_UNDEFINED};
    WGPULimits limits;
    memset(&limits, 0xFF, sizeof limits); /* All undefined. */
    limits.nextInChain = &native.chain;
    limits.maxBindGroups = strcmp(kind, "impossible") == 0 ? 1000 : 5;
    WGPUDeviceDescriptor descriptor = {.requiredFeatures = features,
                                       .deviceLostCallbackInfo.callback = on_lost,
                                       .uncapturedErrorCallbackInfo.callback = on_error};
    if (strcmp(kind, "stamps") == 0) {
        descriptor.requiredFeatureCount = 1;
    } else if (*kind) {
        descriptor.requiredFeatures = features + 1;
        descriptor.requiredFeatureCount = 2;
        descriptor.requiredLimits = &limits;
    }
    wgpuAdapterRequestDevice(gpu->adapter, strcmp(kind, "default") == 0 ? NULL : &descriptor,
                             (WGPURequestDeviceCallbackInfo){
                                 .callback = on_device, .userdata1 = "my", .userdata2 = "own"});
}

WGPUShaderModule make_shader(const char *label, const char *wgsl) {
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL, .code = text(wgsl)};
    return wgpuDeviceCreateShaderModule(
        gpu->device,
        &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain, .label = text(label)});
}

WGPUBuffer make_buffer(WGPUBufferUsage usage, uint64_t size) {
    return wgpuDeviceCreateBuffer(gpu->device,
                                  &(WGPUBufferDescriptor){.usage = usage, .size = size});
}

/* The argument is the kind of request: default, stamps, special, impossible, or none. */
STEP(open) {
    step_adapter(self);
    request_device(self->argument);
    if (!gpu->device)
        return;
    gpu->queue = wgpuDeviceGetQueue(gpu->device);
    gpu->total =
        make_buffer(WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst, 4);
    WGPUShaderModule module =
        make_shader("", "@group(0) @binding(0) var<storage, read_write> total: u32;\n"
                        "@compute @workgroup_size(1) fn advance() { total = total * 3 + 1; }");
    gpu->advance = wgpuDeviceCreateComputePipeline(
        gpu->device,
        &(WGPUComputePipelineDescriptor){.compute = {.module = module, .entryPoint = text("")}});
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(gpu->advance, 0);
    WGPUBindGroupEntry entry = {.buffer = gpu->total, .size = 4};
    gpu->bindings = wgpuDeviceCreateBindGroup(
        gpu->device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});
    wgpuBindGroupLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
}

STEP(use) {
    gpu = &devices[number_in(self)];
}

STEP(describe) {
    WGPUSupportedFeatures features = {0};
    wgpuDeviceGetFeatures(gpu->device, &features);
    for (size_t index = 0; index < features.featureCount; index++)
        printf("feature %x\n", features.features[index]);
    wgpuSupportedFeaturesFreeMembers(features);
    const unsigned stamps[] = {WGPUFeatureName_TimestampQuery,
                               WGPUNativeFeature_TimestampQueryInsideEncoders,
                               WGPUNativeFeature_TimestampQueryInsidePasses};
    for (size_t index = 0; index < 3; index++)
        printf("has %x: %u\n", stamps[index], wgpuDeviceHasFeature(gpu->device, stamps[index]));
    WGPUNativeLimits native = {.chain.sType = (WGPUSType)WGPUSType_NativeLimits};
    WGPULimits limits = {.nextInChain = &native.chain};
    wgpuDeviceGetLimits(gpu->device, &limits);
    printf("limits %u %u\n", limits.maxBindGroups, native.maxPushConstantSize);
}

static void on_scope(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                     void *first, void *second) {
    (void)status, (void)first, (void)second;
    print_message("scope", type, message);
}

STEP(error_scope) {
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_Validation);
    run_steps(self->block);
    wgpuDevicePopErrorScope(gpu->device, (WGPUPopErrorScopeCallbackInfo){.callback = on_scope});
}

STEP(count_objects) {
    WGPUGlobalReport report = {0};
    wgpuGenerateReport(gpu->instance, &report);
    printf("objects %zu\n", report.hub.buffers.numKeptFromUser +
                                report.hub.querySets.numKeptFromUser +
                                report.hub.commandBuffers.numKeptFromUser);
}

STEP(retain) {
    wgpuDeviceAddRef(gpu->device);
}

STEP(release) {
    wgpuDeviceRelease(gpu->device);
}

STEP(destroy) {
    wgpuDeviceDestroy(gpu->device);
}
