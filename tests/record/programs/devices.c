/* Steps that open, describe and close devices. */
#include "gpu.h"

static gpu_state devices[64];
static size_t device_count;
gpu_state *gpu = devices;
static const step *error_block, *lost_block;
WGPUCallbackMode callback_mode = WGPUCallbackMode_AllowProcessEvents;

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
    run_steps(lost_block);
}

STEP(on_lost) {
    lost_block = self->block;
}

STEP(adapter) {
    gpu = &devices[device_count++];
    gpu->instance = make_instance();
    await_answer(wgpuInstanceRequestAdapter(
        gpu->instance, &(WGPURequestAdapterOptions){.forceFallbackAdapter = true},
        (WGPURequestAdapterCallbackInfo){.mode = callback_mode, .callback = on_adapter}));
}

static void request_device(const char *kind) {
    static const WGPUFeatureName stamps = WGPUFeatureName_TimestampQuery;
    WGPULimits limits;
    memset(&limits, 0xFF, sizeof limits); /* All undefined. */
    limits.nextInChain = NULL;
    limits.maxBindGroups = strcmp(kind, "impossible") == 0 ? 1000 : SPECIAL_BIND_GROUPS;
    WGPUDeviceDescriptor descriptor = {
        .requiredFeatures = &stamps,
        .deviceLostCallbackInfo = {.mode = callback_mode, .callback = on_lost},
        .uncapturedErrorCallbackInfo.callback = on_error};
    if (strcmp(kind, "stamps") == 0) {
        descriptor.requiredFeatureCount = 1;
    } else if (*kind) {
        make_special(&descriptor, &limits);
        descriptor.requiredLimits = &limits;
    }
    await_answer(wgpuAdapterRequestDevice(
        gpu->adapter, strcmp(kind, "default") == 0 ? NULL : &descriptor,
        (WGPURequestDeviceCallbackInfo){
            .mode = callback_mode, .callback = on_device, .userdata1 = "my", .userdata2 = "own"}));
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

void bind_total(WGPUBindGroupLayout layout) {
    WGPUBindGroupEntry entry = {.buffer = gpu->total, .size = 4};
    gpu->bindings = wgpuDeviceCreateBindGroup(
        gpu->device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});
}

void use_device(WGPUDevice device) {
    gpu->device = device;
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
    bind_total(layout);
    wgpuBindGroupLayoutRelease(layout);
    wgpuShaderModuleRelease(module);
}

/* The argument is the kind of request: default, stamps, special, impossible, or none. */
STEP(open) {
    step_adapter(self);
    request_device(self->argument);
    if (gpu->device)
        use_device(gpu->device);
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
    printf("has stamps: %u\n", wgpuDeviceHasFeature(gpu->device, WGPUFeatureName_TimestampQuery));
    describe_extensions();
}

static void on_scope(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                     void *first, void *second) {
    (void)status, (void)first, (void)second;
    print_message("scope", type, message);
}

STEP(error_scope) {
    wgpuDevicePushErrorScope(gpu->device, WGPUErrorFilter_Validation);
    run_steps(self->block);
    await_answer(wgpuDevicePopErrorScope(
        gpu->device, (WGPUPopErrorScopeCallbackInfo){.mode = callback_mode, .callback = on_scope}));
}

STEP(bad_buffer) {
    wgpuBufferRelease(wgpuDeviceCreateBuffer(gpu->device, &(WGPUBufferDescriptor){.size = 4}));
}

STEP(bad_shader) {
    wgpuShaderModuleRelease(make_shader("", "fn secret_sum() -> f32 {\n  return 0.125 * lost;\n}"));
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
