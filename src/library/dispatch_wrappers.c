/* gpulap/dispatches.h, linked straight to the program's WebGPU. */
#include "library/linked.h"
#include "profiler/profiler.h"
#include "webgpu/dispatches.h"

/* The library sees no pipeline's shader or topology, and nothing of what a group binds. */
static const lap_workload blank = {.unknown =
                                       LAP_BIT(LAP_BUFFER_BYTES) | LAP_BIT(LAP_TEXTURE_BYTES)};

gpulap_pass gpulap_open_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                     const WGPUComputePassDescriptor *descriptor) {
    gpulap_pass pass = lap_watch_pass(
        profiler, encoder, gpulap_begin_compute_pass(profiler, encoder, descriptor), NULL);
    pass.own.counted = LAP_OWN(profiler) && lap_records_encoder(profiler, encoder);
    return pass;
}

gpulap_pass gpulap_open_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                    const WGPURenderPassDescriptor *descriptor) {
    return lap_watch_pass(profiler, encoder, NULL,
                          gpulap_begin_render_pass(profiler, encoder, descriptor));
}

void gpulap_close_pass(gpulap_pass *pass) {
    lap_unwatch_pass(pass);
    if (pass->compute) {
        gpulap_end_compute_pass(pass->own.profiler, pass->own.encoder, pass->compute);
        wgpuComputePassEncoderRelease(pass->compute);
    } else if (pass->render) {
        gpulap_end_render_pass(pass->own.profiler, pass->own.encoder, pass->render);
        wgpuRenderPassEncoderRelease(pass->render);
    }
    *pass = (gpulap_pass){0};
}

void gpulap_push_debug_group(gpulap_pass *pass, const char *name) {
    name = name ? name : "";
    lap_see_push(pass, (lap_label){name, SIZE_MAX});
    if (pass->compute)
        wgpuComputePassEncoderPushDebugGroup(pass->compute, lap_text_of(name));
    else
        wgpuRenderPassEncoderPushDebugGroup(pass->render, lap_text_of(name));
}

void gpulap_pop_debug_group(gpulap_pass *pass) {
    lap_see_pop(pass);
    if (pass->compute)
        wgpuComputePassEncoderPopDebugGroup(pass->compute);
    else
        wgpuRenderPassEncoderPopDebugGroup(pass->render);
}

void gpulap_set_compute_pipeline(gpulap_pass *pass, WGPUComputePipeline pipeline,
                                 const char *name) {
    lap_see_pipeline(pass, pipeline, name);
    wgpuComputePassEncoderSetPipeline(pass->compute, pipeline);
}

void gpulap_set_bind_group(gpulap_pass *pass, uint32_t index, WGPUBindGroup group,
                           size_t offset_count, const uint32_t *dynamic_offsets) {
    lap_see_bind_group(pass, index, group, offset_count, dynamic_offsets);
    if (pass->compute)
        wgpuComputePassEncoderSetBindGroup(pass->compute, index, group, offset_count,
                                           dynamic_offsets);
    else
        wgpuRenderPassEncoderSetBindGroup(pass->render, index, group, offset_count,
                                          dynamic_offsets);
}

void gpulap_set_immediates(gpulap_pass *pass, uint32_t offset, uint32_t size, const void *data) {
    lap_see_immediates(pass, offset, size, data);
    lap_set_immediates(&lap_linked, pass->compute, offset, size, data);
}

static void before_dispatch(gpulap_pass *pass, lap_dispatch dispatch) {
    if (!pass->own.counted)
        return;
    lap_workload work = blank;
    lap_count_dispatch(&work, NULL, dispatch.indirect ? NULL : dispatch.workgroups);
    lap_count_work(pass, &work);
    dispatch.workload = &work;
    lap_before_work(pass, dispatch);
}

/* A render pass has no total, since bundles and multi-draws have no stand-in. */
static void before_draw(gpulap_pass *pass, bool indirect, uint32_t vertices, uint32_t instances) {
    if (!pass->own.timed)
        return;
    lap_workload work = blank;
    if (indirect)
        lap_count_indirect_draws(&work, 1);
    else
        lap_count_draw(&work, LAP_UNKNOWN_TOPOLOGY, vertices, instances);
    lap_before_work(pass, (lap_dispatch){.indirect = indirect, .workload = &work});
}

void gpulap_dispatch(gpulap_pass *pass, uint32_t x, uint32_t y, uint32_t z) {
    before_dispatch(pass, (lap_dispatch){.workgroups = {x, y, z}});
    wgpuComputePassEncoderDispatchWorkgroups(pass->compute, x, y, z);
    lap_after_work(pass);
}

void gpulap_dispatch_indirect(gpulap_pass *pass, WGPUBuffer buffer, uint64_t offset) {
    before_dispatch(pass, (lap_dispatch){.indirect = true});
    wgpuComputePassEncoderDispatchWorkgroupsIndirect(pass->compute, buffer, offset);
    lap_after_work(pass);
}

void gpulap_set_render_pipeline(gpulap_pass *pass, WGPURenderPipeline pipeline, const char *name) {
    lap_see_pipeline(pass, NULL, name);
    wgpuRenderPassEncoderSetPipeline(pass->render, pipeline);
}

void gpulap_draw(gpulap_pass *pass, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                 uint32_t first_instance) {
    before_draw(pass, false, vertices, instances);
    wgpuRenderPassEncoderDraw(pass->render, vertices, instances, first_vertex, first_instance);
    lap_after_work(pass);
}

void gpulap_draw_indexed(gpulap_pass *pass, uint32_t indices, uint32_t instances,
                         uint32_t first_index, int32_t base_vertex, uint32_t first_instance) {
    before_draw(pass, false, indices, instances);
    wgpuRenderPassEncoderDrawIndexed(pass->render, indices, instances, first_index, base_vertex,
                                     first_instance);
    lap_after_work(pass);
}

void gpulap_draw_indirect(gpulap_pass *pass, WGPUBuffer buffer, uint64_t offset) {
    before_draw(pass, true, 0, 0);
    wgpuRenderPassEncoderDrawIndirect(pass->render, buffer, offset);
    lap_after_work(pass);
}

void gpulap_draw_indexed_indirect(gpulap_pass *pass, WGPUBuffer buffer, uint64_t offset) {
    before_draw(pass, true, 0, 0);
    wgpuRenderPassEncoderDrawIndexedIndirect(pass->render, buffer, offset);
    lap_after_work(pass);
}
