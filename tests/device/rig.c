#include "rig.h"

#include <stdlib.h>
#include <string.h>

/* Each run changes the data, so a lost or repeated command shows in the results. */
static const char wgsl[] =
    "fn stir(seed: u32, rounds: u32) -> u32 {\n"
    "    var x = seed;\n"
    "    for (var i = 0u; i < rounds; i++) { x = (x ^ (x >> 13u)) * 1664525u + i; }\n"
    "    return x;\n"
    "}\n"
    "@group(0) @binding(0) var<storage, read_write> data: array<u32>;\n"
    "@compute @workgroup_size(64) fn compute(@builtin(global_invocation_id) id: vec3u) {\n"
    "    data[id.x] = stir(data[id.x] + id.x, 2000u);\n"
    "}\n"
    "@vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
    "    return vec4f(f32(i / 2u) * 4 - 1, f32(i % 2u) * 4 - 1, 0, 1);\n"
    "}\n"
    "@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {\n"
    "    return unpack4x8unorm(stir(u32(at.x * at.y), 8u));\n"
    "}\n";

static void make_compute_work(test_rig *rig, WGPUShaderModule shader) {
    WGPUDevice device = rig->gpu.device;
    rig->compute = wgpuDeviceCreateComputePipeline(
        device, &(WGPUComputePipelineDescriptor){
                    .compute = {.module = shader, .entryPoint = example_text("compute")}});
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(rig->compute, 0);
    WGPUBufferDescriptor buffer = {.usage = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc |
                                            WGPUBufferUsage_CopyDst | WGPUBufferUsage_QueryResolve,
                                   .size = RIG_BUFFER_BYTES};
    for (size_t index = 0; index < RIG_BUFFERS; index++) {
        rig->buffers[index] = wgpuDeviceCreateBuffer(device, &buffer);
        WGPUBindGroupEntry entry = {.buffer = rig->buffers[index], .size = RIG_BUFFER_BYTES};
        rig->bindings[index] = wgpuDeviceCreateBindGroup(
            device,
            &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 1, .entries = &entry});
    }
    wgpuBindGroupLayoutRelease(layout);
}

static void make_render_work(test_rig *rig, WGPUShaderModule shader) {
    WGPUBlendComponent over = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha,
                               WGPUBlendFactor_OneMinusSrcAlpha};
    WGPUColorTargetState target = {.format = WGPUTextureFormat_RGBA8Unorm,
                                   .blend = &(WGPUBlendState){over, over},
                                   .writeMask = WGPUColorWriteMask_All};
    WGPUFragmentState fragment = {.module = shader,
                                  .entryPoint = example_text("fragment"),
                                  .targetCount = 1,
                                  .targets = &target};
    WGPURenderPipelineDescriptor pipeline = {
        .vertex = {.module = shader, .entryPoint = example_text("vertex")},
        .primitive.topology = WGPUPrimitiveTopology_TriangleList,
        .multisample = {.count = 1, .mask = UINT32_MAX},
        .fragment = &fragment};
    WGPUTextureDescriptor texture = {.usage = WGPUTextureUsage_RenderAttachment |
                                              WGPUTextureUsage_CopySrc,
                                     .dimension = WGPUTextureDimension_2D,
                                     .size = {RIG_TARGET_SIDE, RIG_TARGET_SIDE, 1},
                                     .format = target.format,
                                     .mipLevelCount = 1,
                                     .sampleCount = 1};
    rig->render = wgpuDeviceCreateRenderPipeline(rig->gpu.device, &pipeline);
    rig->target = wgpuDeviceCreateTexture(rig->gpu.device, &texture);
    rig->target_view = wgpuTextureCreateView(rig->target, NULL);
}

static void on_lost(const WGPUDevice *device, WGPUDeviceLostReason reason, WGPUStringView message,
                    void *user, void *unused) {
    (void)device, (void)reason, (void)message, (void)unused;
    ((test_rig *)user)->losses++;
}

static void forget_frames(test_rig *rig) {
    while (rig->frame_count)
        free(rig->frames[--rig->frame_count].spans);
}

/* Returns how many errors the device reported. */
static unsigned close_rig(test_rig *rig) {
    rig_destroy_profiler(rig, PATIENCE);
    forget_frames(rig);
    rig_release_device(rig);
    unsigned errors = rig->gpu.errors;
    memset(rig, 0, sizeof *rig);
    return errors;
}

int rig_set_up(void **state) {
    *state = calloc(1, sizeof(test_rig));
    return *state ? 0 : -1;
}

int rig_tear_down(void **state) {
    unsigned errors = close_rig(*state);
    free(*state);
    return errors ? -1 : 0;
}

test_rig *rig_open(void **state, rig_stamps stamps) {
    test_rig *rig = *state;
    assert_int_equal(close_rig(rig), 0);
    rig_open_adapter(&rig->gpu, stamps);
    WGPUDeviceDescriptor descriptor = {
        .deviceLostCallbackInfo = {
            .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_lost, .userdata1 = rig}};
    gpulap_features features;
    rig_ask_for(stamps, rig->gpu.adapter, &descriptor, &features);
    assert_true(example_open_device(&rig->gpu, descriptor));
    WGPUShaderModule shader = example_shader(&rig->gpu, wgsl);
    make_compute_work(rig, shader);
    make_render_work(rig, shader);
    wgpuShaderModuleRelease(shader);
    return rig;
}

void rig_release_device(test_rig *rig) {
    if (rig->compute) {
        for (size_t index = 0; index < RIG_BUFFERS; index++) {
            wgpuBindGroupRelease(rig->bindings[index]);
            wgpuBufferRelease(rig->buffers[index]);
        }
        wgpuTextureViewRelease(rig->target_view);
        wgpuTextureRelease(rig->target);
        wgpuRenderPipelineRelease(rig->render);
        wgpuComputePipelineRelease(rig->compute);
        rig->compute = NULL;
    }
    example_close(&rig->gpu);
}

static void keep_frame(void *user, const gpulap_frame *frame) {
    test_rig *rig = user;
    if (rig->frame_count == RIG_MAX_FRAMES)
        return;
    kept_frame *kept = &rig->frames[rig->frame_count++];
    *kept = (kept_frame){*frame, calloc(frame->span_count + 1, sizeof(gpulap_span))};
    for (size_t index = 0; kept->spans && index < frame->span_count; index++)
        kept->spans[index] = *gpulap_frame_span(frame, index);
}

static void profile(test_rig *rig, WGPUAdapter adapter, gpulap_options options) {
    assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_OK);
    forget_frames(rig);
    options.on_frame = keep_frame;
    options.user = rig;
    gpulap_error error;
    rig->lap = gpulap_create(adapter, rig->gpu.device, &options, &error);
    if (!rig->lap)
        fail_msg("%s", error.message);
}

void rig_profile(test_rig *rig, gpulap_options options) {
    profile(rig, rig->gpu.adapter, options);
}

void rig_profile_without_adapter(test_rig *rig, gpulap_options options) {
    profile(rig, NULL, options);
}

gpulap_status rig_destroy_profiler(test_rig *rig, int64_t timeout_ns) {
    gpulap_status status = gpulap_destroy(rig->lap, timeout_ns);
    rig->lap = NULL;
    return status;
}

const kept_frame *rig_end_frame(test_rig *rig) {
    size_t before = rig->frame_count;
    gpulap_end_frame(rig->lap);
    assert_int_equal(gpulap_flush(rig->lap, PATIENCE), GPULAP_OK);
    assert_true(rig->frame_count > before);
    return &rig->frames[rig->frame_count - 1];
}

const gpulap_span *span_named(const kept_frame *frame, const char *name) {
    for (size_t index = 0; index < frame->frame.span_count; index++)
        if (strcmp(frame->spans[index].name, name) == 0)
            return &frame->spans[index];
    fail_msg("no span is named '%s'", name);
    abort();
}

void assert_timed(const kept_frame *frame, const char *name, gpulap_source source) {
    const gpulap_span *span = span_named(frame, name);
    assert_int_equal(span->reason, GPULAP_MEASURED);
    assert_int_equal(span->source, source);
    assert_true(span->gpu.ns > 0);
}
