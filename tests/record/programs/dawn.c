#include "gpu.h"

static const char *unsafe_toggle;

/* For the instances that follow. It brings stamps between passes and inside them. */
STEP(allow_unsafe_apis) {
    unsafe_toggle = self->name;
}

/* The argument is spontaneous, events or wait_any. */
STEP(callback_mode) {
    callback_mode = *self->argument == 's'   ? WGPUCallbackMode_AllowSpontaneous
                    : *self->argument == 'e' ? WGPUCallbackMode_AllowProcessEvents
                                             : WGPUCallbackMode_WaitAnyOnly;
}

WGPUInstance make_instance(void) {
    WGPUDawnTogglesDescriptor toggles = {.chain.sType = WGPUSType_DawnTogglesDescriptor,
                                         .enabledToggleCount = unsafe_toggle != NULL,
                                         .enabledToggles = &unsafe_toggle};
    WGPUInstanceFeatureName timed_waits = WGPUInstanceFeatureName_TimedWaitAny;
    return wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &toggles.chain,
                                                        .requiredFeatureCount = 1,
                                                        .requiredFeatures = &timed_waits});
}

void await_answer(WGPUFuture future) {
    wgpuInstanceWaitAny(gpu->instance, 1, &(WGPUFutureWaitInfo){.future = future}, UINT64_MAX);
}

/* Its feature lets threads share the device. It has toggles of its own too, to which capture must
 * add. */
void make_special(WGPUDeviceDescriptor *descriptor, WGPULimits *limits) {
    static const WGPUFeatureName feature = WGPUFeatureName_ImplicitDeviceSynchronization;
    static const char *const disabled = "lazy_clear_resource_on_first_use";
    static WGPUDawnTogglesDescriptor toggles = {.chain.sType = WGPUSType_DawnTogglesDescriptor,
                                                .disabledToggleCount = 1,
                                                .disabledToggles = &disabled};
    limits->maxImmediateSize = 64;
    descriptor->nextInChain = &toggles.chain;
    descriptor->requiredFeatures = &feature;
    descriptor->requiredFeatureCount = 1;
}

void describe_extensions(void) {
    WGPUFeatureName in_pass = WGPUFeatureName_ChromiumExperimentalTimestampQueryInsidePasses;
    printf("has %x: %u\n", in_pass, wgpuDeviceHasFeature(gpu->device, in_pass));
    WGPULimits limits = {0};
    wgpuDeviceGetLimits(gpu->device, &limits);
    printf("limits %u %u\n", limits.maxBindGroups, limits.maxImmediateSize);
}

static void ignore(WGPUQueueWorkDoneStatus status, WGPUStringView message, void *first,
                   void *second) {
    (void)status, (void)message, (void)first, (void)second;
}

static WGPUFuture when_done(void) {
    return wgpuQueueOnSubmittedWorkDone(
        gpu->queue,
        (WGPUQueueWorkDoneCallbackInfo){.mode = WGPUCallbackMode_WaitAnyOnly, .callback = ignore});
}

void wait_for_queue(void) {
    await_answer(when_done());
    if (callback_mode != WGPUCallbackMode_WaitAnyOnly)
        wgpuInstanceProcessEvents(gpu->instance);
}

void poll_queue(void) {
    wgpuDeviceTick(gpu->device);
    if (callback_mode != WGPUCallbackMode_AllowSpontaneous)
        wgpuInstanceProcessEvents(gpu->instance);
}

uint64_t submit_for_index(WGPUCommandBuffer commands) {
    wgpuQueueSubmit(gpu->queue, 1, &commands);
    return when_done().id;
}

void wait_for_index(uint64_t index) {
    await_answer((WGPUFuture){index});
}

WGPUPipelineLayout make_layout_with_immediates(WGPUPipelineLayoutDescriptor layout,
                                               uint32_t bytes) {
    layout.immediateSize = bytes;
    return wgpuDeviceCreatePipelineLayout(gpu->device, &layout);
}

void zero_immediates(WGPUComputePassEncoder pass) {
    set_immediates(pass, 0, 32, (char[32]){0});
}

void set_immediates(WGPUComputePassEncoder pass, uint32_t offset, uint32_t size, const void *data) {
    wgpuComputePassEncoderSetImmediates(pass, offset, data, size);
}

/* Multi-draw is a feature that SwiftShader lacks. */
void multi_draw(WGPURenderPassEncoder pass, WGPUBuffer zeros) {
    for (int draw = 0; draw < 4; draw++)
        wgpuRenderPassEncoderDrawIndirect(pass, zeros, 0);
}

/* Eight draws, and two calls whose count is in a buffer. Here they are refused, but only later. */
STEP(multi_draws) {
    WGPURenderPassEncoder render = open_render_pass();
    WGPUBuffer zeros = make_buffer(WGPUBufferUsage_Indirect, 256);
    for (int counted = 0; counted < 2; counted++) {
        wgpuRenderPassEncoderMultiDrawIndirect(render, zeros, 0, 3, counted ? zeros : NULL, 0);
        wgpuRenderPassEncoderMultiDrawIndexedIndirect(render, zeros, 0, 5, counted ? zeros : NULL,
                                                      0);
    }
    wgpuBufferRelease(zeros);
}

STEP(force_loss) {
    wgpuDeviceForceLoss(gpu->device, WGPUDeviceLostReason_Unknown, text("on purpose"));
}

/* Replaces the device with one that is made without a request. */
STEP(create_device) {
    use_device(wgpuAdapterCreateDevice(gpu->adapter, NULL));
}

static void on_pipeline(WGPUCreatePipelineAsyncStatus status, WGPUComputePipeline pipeline,
                        WGPUStringView message, void *first, void *second) {
    printf("%s %s ", (char *)first, (char *)second);
    print_message("pipeline", status, message);
    gpu->advance = pipeline;
}

/* Replaces the plain pass's pipeline with one that is built in the background. */
STEP(async_kernel) {
    WGPUBindGroupLayoutEntry entry = {.visibility = WGPUShaderStage_Compute,
                                      .buffer.type = WGPUBufferBindingType_Storage};
    WGPUBindGroupLayout layout = wgpuDeviceCreateBindGroupLayout(
        gpu->device, &(WGPUBindGroupLayoutDescriptor){.entryCount = 1, .entries = &entry});
    bind_total(layout);
    WGPUComputePipelineDescriptor descriptor = {
        .label = text(self->argument),
        .layout = make_layout_with_immediates(
            (WGPUPipelineLayoutDescriptor){.bindGroupLayoutCount = 1, .bindGroupLayouts = &layout},
            0),
        .compute = {.module = make_shader("", "@compute @workgroup_size(1) fn later() {}"),
                    .entryPoint = text("")}};
    await_answer(wgpuDeviceCreateComputePipelineAsync(
        gpu->device, &descriptor,
        (WGPUCreateComputePipelineAsyncCallbackInfo){.mode = callback_mode,
                                                     .callback = on_pipeline,
                                                     .userdata1 = "my",
                                                     .userdata2 = "own"}));
}

/* Submits through a pointer that Dawn gave out. */
STEP(submit_by_address) {
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(take_encoder(), NULL);
    ((WGPUProcQueueSubmit)wgpuGetProcAddress(text("wgpuQueueSubmit")))(gpu->queue, 1, &commands);
}

static void take_kernel(WGPUCreatePipelineAsyncStatus status, WGPUComputePipeline pipeline,
                        WGPUStringView message, void *built, void *unused) {
    (void)status, (void)message, (void)unused;
    *(WGPUComputePipeline *)built = pipeline;
}

WGPUComputePipeline build_kernel(const WGPUComputePipelineDescriptor *descriptor) {
    WGPUComputePipeline built = NULL;
    await_answer(wgpuDeviceCreateComputePipelineAsync(
        gpu->device, descriptor,
        (WGPUCreateComputePipelineAsyncCallbackInfo){
            .mode = callback_mode, .callback = take_kernel, .userdata1 = (void *)&built}));
    return built;
}
