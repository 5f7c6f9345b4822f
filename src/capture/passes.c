/* Hooks that begin and end passes: stamps, a tally of their work, and clues to a name. */
#include "capture/device.h"
#include "capture/resources.h"
#include "webgpu/calls.h"

LAP_HOOK_ADD_REF(ComputePassEncoder)
LAP_HOOK_ADD_REF(RenderPassEncoder)

/* Releases the device, unless the pass's work is timed. Returns the pass's facts if it is to be
 * named. */
static lap_facts *watch_pass(WGPUComputePassEncoder compute, WGPURenderPassEncoder render,
                             WGPUCommandEncoder encoder, lap_facts *outer, WGPUStringView label,
                             const WGPURenderPassDescriptor *targets) {
    lap_device *device = outer->device;
    if (!outer->encoder.asked)
        outer->encoder.recorded = lap_records_encoder(device->profiler, encoder);
    outer->encoder.asked = true;
    lap_facts *facts = lap_add_object(compute ? (void *)compute : (void *)render, device);
    outer->counts.passes++;
    outer->encoder.in_pass = facts != NULL;
    if (facts)
        facts->pass.encoder = encoder;
    if (facts && outer->encoder.recorded) {
        facts->pass.needs_name = !label.data || label.length == 0 || !*label.data;
        facts->pass.tally = lap_tally_pass(targets);
        facts->pass.work = lap_watch_pass(device->profiler, encoder, compute, render);
    }
    if (!facts || !facts->pass.work.own.timed)
        lap_device_release(device);
    else if (compute)
        lap_real.ComputePassEncoderAddRef(compute);
    return facts && facts->pass.needs_name ? facts : NULL;
}

static void stop_timing_work(lap_facts *facts) {
    gpulap_pass *work = &facts->pass.work;
    if (!work->own.timed)
        return;
    lap_unwatch_pass(work);
    if (work->compute)
        lap_real.ComputePassEncoderRelease(work->compute);
    lap_device_release(facts->device);
}

WGPUComputePassEncoder
lap_on_CommandEncoderBeginComputePass(WGPUCommandEncoder encoder,
                                      const WGPUComputePassDescriptor *descriptor) {
    lap_facts *outer = lap_find_object(encoder);
    if (!outer || !lap_device_acquire_for_encoder(outer, encoder))
        return lap_real.CommandEncoderBeginComputePass(encoder, descriptor);
    WGPUComputePassEncoder pass =
        lap_begin_compute_pass(outer->device->profiler, encoder, descriptor);
    watch_pass(pass, NULL, encoder, outer, descriptor ? descriptor->label : (WGPUStringView){0},
               NULL);
    return pass;
}

static void see_attachment(lap_facts *pass, WGPUTextureView view, bool depth_stencil) {
    const lap_image *image = lap_find_resource(view);
    if (image)
        lap_clue_attachment(&pass->name, &image->name, depth_stencil);
}

WGPURenderPassEncoder
lap_on_CommandEncoderBeginRenderPass(WGPUCommandEncoder encoder,
                                     const WGPURenderPassDescriptor *descriptor) {
    lap_facts *outer = lap_find_object(encoder);
    if (!descriptor || !outer || !lap_device_acquire_for_encoder(outer, encoder))
        return lap_real.CommandEncoderBeginRenderPass(encoder, descriptor);
    WGPURenderPassEncoder pass =
        lap_begin_render_pass(outer->device->profiler, encoder, descriptor);
    lap_facts *facts = watch_pass(NULL, pass, encoder, outer, descriptor->label, descriptor);
    if (!facts)
        return pass;
    for (size_t index = 0; index < descriptor->colorAttachmentCount; index++) {
        see_attachment(facts, descriptor->colorAttachments[index].resolveTarget, false);
        see_attachment(facts, descriptor->colorAttachments[index].view, false);
    }
    if (descriptor->depthStencilAttachment)
        see_attachment(facts, descriptor->depthStencilAttachment->view, true);
    return pass;
}

static void end_span(lap_facts *facts) {
    WGPUCommandEncoder encoder = facts->pass.encoder;
    lap_facts *outer = lap_find_object(encoder);
    if (!outer)
        return;
    facts->pass.encoder = NULL;
    outer->encoder.in_pass = false;
    outer->counts.dispatches += facts->counts.dispatches;
    outer->counts.draws += facts->counts.draws;
    outer->counts.uncounted_draws += facts->counts.uncounted_draws;
    lap_device *device = lap_device_acquire_for_encoder(outer, encoder);
    if (!device)
        return;
    if (facts->pass.needs_name) {
        lap_guess name = lap_guess_for_pass(&facts->pass.clues, &facts->name);
        if (name.rank != LAP_RANK_NONE)
            lap_name_pass(device->profiler, encoder, name.text, lap_is_vague(&name));
    }
    if (facts->pass.tally)
        lap_describe_pass(device->profiler, encoder, lap_read_tally(facts->pass.tally));
    lap_end_pass(device->profiler, encoder);
    lap_settle_stamps(device->profiler, encoder);
    lap_device_release(device);
}

static void end_pass(lap_facts *facts) {
    if (!facts)
        return;
    stop_timing_work(facts);
    end_span(facts);
    const lap_audience *audience = &facts->pass.audience;
    if (facts->pass.tally && audience->hear)
        audience->hear(audience->profiler, audience->encoder, lap_read_tally(facts->pass.tally));
    lap_drop_tally(facts->pass.tally);
    facts->pass.tally = NULL;
}

void lap_on_ComputePassEncoderEnd(WGPUComputePassEncoder pass) {
    lap_facts *facts = lap_find_object(pass);
    lap_real.ComputePassEncoderEnd(lap_open_slice(facts, pass));
    end_pass(facts);
}

void lap_on_RenderPassEncoderEnd(WGPURenderPassEncoder pass) {
    lap_real.RenderPassEncoderEnd(pass);
    end_pass(lap_find_object(pass));
}

static void release_pass(const void *pass) {
    lap_facts last;
    if (!lap_release_object(pass, &last))
        return;
    stop_timing_work(&last);
    lap_drop_tally(last.pass.tally);
}

void lap_on_ComputePassEncoderRelease(WGPUComputePassEncoder pass) {
    release_pass(pass);
    lap_real.ComputePassEncoderRelease(pass);
}

void lap_on_RenderPassEncoderRelease(WGPURenderPassEncoder pass) {
    release_pass(pass);
    lap_real.RenderPassEncoderRelease(pass);
}
