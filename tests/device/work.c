#include "work.h"

#include <string.h>

WGPUCommandEncoder new_encoder(const test_rig *rig) {
    return wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
}

void submit(test_rig *rig, WGPUCommandEncoder encoder) {
    gpulap_finish_and_submit(rig->lap, rig->gpu.queue, encoder);
    wgpuCommandEncoderRelease(encoder);
}

void dispatch(const test_rig *rig, WGPUComputePassEncoder pass, size_t buffer, uint32_t units) {
    wgpuComputePassEncoderSetPipeline(pass, rig->compute);
    wgpuComputePassEncoderSetBindGroup(pass, 0, rig->bindings[buffer], 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, units, 1, 1);
}

void draw(const test_rig *rig, WGPURenderPassEncoder pass, uint32_t units) {
    wgpuRenderPassEncoderSetPipeline(pass, rig->render);
    wgpuRenderPassEncoderDraw(pass, 3, units, 0, 0);
}

WGPUComputePassEncoder begin_compute(test_rig *rig, WGPUCommandEncoder encoder, const char *name) {
    return gpulap_begin_compute_pass(rig->lap, encoder,
                                     &(WGPUComputePassDescriptor){.label = example_text(name)});
}

WGPURenderPassEncoder begin_render(test_rig *rig, WGPUCommandEncoder encoder, const char *name,
                                   const render_writes *own_stamps) {
    WGPURenderPassColorAttachment target = {.view = rig->target_view,
                                            .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                            .loadOp = WGPULoadOp_Load,
                                            .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDescriptor descriptor = {.label = example_text(name),
                                           .colorAttachmentCount = 1,
                                           .colorAttachments = &target,
                                           .timestampWrites = own_stamps};
    return gpulap_begin_render_pass(rig->lap, encoder, &descriptor);
}

void end_compute(test_rig *rig, WGPUCommandEncoder encoder, WGPUComputePassEncoder pass) {
    gpulap_end_compute_pass(rig->lap, encoder, pass);
    wgpuComputePassEncoderRelease(pass);
}

void end_render(test_rig *rig, WGPUCommandEncoder encoder, WGPURenderPassEncoder pass) {
    gpulap_end_render_pass(rig->lap, encoder, pass);
    wgpuRenderPassEncoderRelease(pass);
}

void compute_pass(test_rig *rig, WGPUCommandEncoder encoder, const char *name, size_t buffer,
                  uint32_t units) {
    WGPUComputePassEncoder pass = begin_compute(rig, encoder, name);
    dispatch(rig, pass, buffer, units);
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
}

void render_pass(test_rig *rig, WGPUCommandEncoder encoder, const char *name, uint32_t units) {
    WGPURenderPassEncoder pass = begin_render(rig, encoder, name, NULL);
    draw(rig, pass, units);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
}

void submit_pass(test_rig *rig) {
    WGPUCommandEncoder encoder = new_encoder(rig);
    compute_pass(rig, encoder, "pass", 0, 8);
    submit(rig, encoder);
}

static void copy_target(const test_rig *rig, WGPUCommandEncoder encoder, WGPUBuffer buffer) {
    WGPUTexelCopyTextureInfo from = {.texture = rig->target, .aspect = WGPUTextureAspect_All};
    WGPUTexelCopyBufferInfo to = {
        .layout = {.bytesPerRow = 4 * RIG_TARGET_SIDE, .rowsPerImage = RIG_TARGET_SIDE},
        .buffer = buffer};
    wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to,
                                          &(WGPUExtent3D){RIG_TARGET_SIDE, RIG_TARGET_SIDE, 1});
}

void submit_every_kind(test_rig *rig) {
    gpulap_cpu_scope cpu = gpulap_begin_cpu(rig->lap, "cpu");
    WGPUCommandEncoder encoder = new_encoder(rig);
    assert_int_equal(gpulap_begin_group(rig->lap, encoder, "group"), GPULAP_OK);

    WGPUComputePassEncoder compute = begin_compute(rig, encoder, "compute");
    assert_int_equal(gpulap_begin_dispatches(rig->lap, encoder, compute, "dispatches"), GPULAP_OK);
    dispatch(rig, compute, 0, 16);
    assert_int_equal(gpulap_end_dispatches(rig->lap, encoder, compute), GPULAP_OK);
    end_compute(rig, encoder, compute);

    WGPURenderPassEncoder render = begin_render(rig, encoder, "render", NULL);
    assert_int_equal(gpulap_begin_draws(rig->lap, encoder, render, "draws"), GPULAP_OK);
    draw(rig, render, 1);
    assert_int_equal(gpulap_end_draws(rig->lap, encoder, render), GPULAP_OK);
    end_render(rig, encoder, render);

    assert_int_equal(gpulap_end_group(rig->lap, encoder), GPULAP_OK);
    assert_int_equal(gpulap_begin_copy(rig->lap, encoder, "copy"), GPULAP_OK);
    copy_target(rig, encoder, rig->buffers[1]);
    assert_int_equal(gpulap_end_copy(rig->lap, encoder), GPULAP_OK);
    submit(rig, encoder);
    gpulap_end_cpu(rig->lap, cpu);
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *result,
                      void *unused) {
    (void)message, (void)unused;
    *(WGPUMapAsyncStatus *)result = status;
}

void read_buffer(const test_rig *rig, size_t buffer, void *to, size_t bytes) {
    WGPUBuffer readable = wgpuDeviceCreateBuffer(
        rig->gpu.device,
        &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                .size = bytes});
    WGPUCommandEncoder encoder = new_encoder(rig);
    wgpuCommandEncoderCopyBufferToBuffer(encoder, rig->buffers[buffer], 0, readable, 0, bytes);
    gpulap_finish_and_submit(NULL, rig->gpu.queue, encoder);
    wgpuCommandEncoderRelease(encoder);
    WGPUMapAsyncStatus status = WGPUMapAsyncStatus_Error;
    wgpuBufferMapAsync(readable, WGPUMapMode_Read, 0, bytes,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped,
                                                   .userdata1 = &status});
    rig_poll(rig, true);
    assert_int_equal(status, WGPUMapAsyncStatus_Success);
    memcpy(to, wgpuBufferGetConstMappedRange(readable, 0, bytes), bytes);
    wgpuBufferRelease(readable);
}
