/* Hooks for passes and render bundles: stamps, counts of work, and clues to a name. */
#include "capture/device.h"
#include "webgpu/calls.h"

LAP_HOOK_REFERENCES(ComputePassEncoder)
LAP_HOOK_REFERENCES(RenderPassEncoder)
LAP_HOOK_REFERENCES(RenderBundleEncoder)
LAP_HOOK_REFERENCES(RenderBundle)

/* Leaves the device. Returns the pass's facts if it is to be named. */
static lap_facts *watch_pass(void *pass, WGPUCommandEncoder encoder, lap_facts *outer,
                             WGPUStringView label) {
    lap_device *device = outer->device;
    lap_facts *facts = lap_add_object(pass, device);
    outer->counts.passes++;
    outer->encoder.in_pass = facts != NULL;
    if (facts) {
        facts->pass.encoder = encoder;
        facts->pass.needs_name = (!label.data || label.length == 0 || !*label.data) &&
                                 lap_records_encoder(device->profiler, encoder);
    }
    lap_leave(device);
    return facts && facts->pass.needs_name ? facts : NULL;
}

WGPUComputePassEncoder
lap_on_CommandEncoderBeginComputePass(WGPUCommandEncoder encoder,
                                      const WGPUComputePassDescriptor *descriptor) {
    lap_facts *outer = lap_find_object(encoder);
    if (!outer || !lap_enter_encoder(outer, encoder))
        return lap_real.CommandEncoderBeginComputePass(encoder, descriptor);
    WGPUComputePassEncoder pass =
        lap_begin_compute_pass(outer->device->profiler, encoder, descriptor);
    watch_pass(pass, encoder, outer, descriptor ? descriptor->label : (WGPUStringView){0});
    return pass;
}

static void consider_target(lap_facts *pass, WGPUTextureView view) {
    const lap_facts *target = lap_find_object(view);
    if (target && target->name.rank > pass->name.rank)
        pass->name = target->name;
}

WGPURenderPassEncoder
lap_on_CommandEncoderBeginRenderPass(WGPUCommandEncoder encoder,
                                     const WGPURenderPassDescriptor *descriptor) {
    lap_facts *outer = lap_find_object(encoder);
    if (!descriptor || !outer || !lap_enter_encoder(outer, encoder))
        return lap_real.CommandEncoderBeginRenderPass(encoder, descriptor);
    WGPURenderPassEncoder pass =
        lap_begin_render_pass(outer->device->profiler, encoder, descriptor);
    lap_facts *facts = watch_pass(pass, encoder, outer, descriptor->label);
    if (!facts)
        return pass;
    for (size_t index = 0; index < descriptor->colorAttachmentCount; index++) {
        consider_target(facts, descriptor->colorAttachments[index].resolveTarget);
        consider_target(facts, descriptor->colorAttachments[index].view);
    }
    /* Many passes share one depth buffer, so it names only those that have nothing else. */
    if (facts->name.rank == LAP_RANK_NONE && descriptor->depthStencilAttachment)
        consider_target(facts, descriptor->depthStencilAttachment->view);
    return pass;
}

static void end_pass(const void *pass) {
    lap_facts *facts = lap_find_object(pass);
    WGPUCommandEncoder encoder = facts ? facts->pass.encoder : NULL;
    lap_facts *outer = lap_find_object(encoder);
    if (!facts || !outer)
        return;
    facts->pass.encoder = NULL;
    outer->encoder.in_pass = false;
    outer->counts.dispatches += facts->counts.dispatches;
    outer->counts.draws += facts->counts.draws;
    lap_device *device = lap_enter_encoder(outer, encoder);
    if (!device)
        return;
    if (facts->pass.needs_name) {
        lap_guess name = lap_guess_for_pass(&facts->pass.clues, &facts->name);
        if (name.rank != LAP_RANK_NONE)
            lap_name_pass(device->profiler, encoder, name.text, name.rank <= LAP_RANK_SURFACE);
    }
    lap_end_pass(device->profiler, encoder);
    lap_settle_stamps(device->profiler, encoder);
    lap_leave(device);
}

static lap_pass_clues *clues_of(const void *pass) {
    lap_facts *facts = lap_find_object(pass);
    return facts && facts->pass.needs_name ? &facts->pass.clues : NULL;
}

#define HOOK_PASS(kind)                                                                            \
    void lap_on_##kind##PassEncoderEnd(WGPU##kind##PassEncoder pass) {                             \
        lap_real.kind##PassEncoderEnd(pass);                                                       \
        end_pass(pass);                                                                            \
    }                                                                                              \
    void lap_on_##kind##PassEncoderSetPipeline(WGPU##kind##PassEncoder pass,                       \
                                               WGPU##kind##Pipeline pipeline) {                    \
        lap_pass_clues *clues = clues_of(pass);                                                    \
        const lap_facts *facts = clues ? lap_find_object(pipeline) : NULL;                         \
        if (facts)                                                                                 \
            lap_clue_pipeline(clues, pipeline, &facts->name);                                      \
        lap_real.kind##PassEncoderSetPipeline(pass, pipeline);                                     \
    }                                                                                              \
    void lap_on_##kind##PassEncoderPushDebugGroup(WGPU##kind##PassEncoder pass,                    \
                                                  WGPUStringView label) {                          \
        lap_pass_clues *clues = clues_of(pass);                                                    \
        if (clues)                                                                                 \
            lap_clue_push_group(clues, label);                                                     \
        lap_real.kind##PassEncoderPushDebugGroup(pass, label);                                     \
    }                                                                                              \
    void lap_on_##kind##PassEncoderPopDebugGroup(WGPU##kind##PassEncoder pass) {                   \
        lap_pass_clues *clues = clues_of(pass);                                                    \
        if (clues)                                                                                 \
            lap_clue_pop_group(clues);                                                             \
        lap_real.kind##PassEncoderPopDebugGroup(pass);                                             \
    }

HOOK_PASS(Compute)
HOOK_PASS(Render)

static void add_work(const void *pass_or_bundle, uint32_t dispatches, uint32_t draws) {
    lap_facts *facts = lap_find_object(pass_or_bundle);
    if (facts) {
        facts->counts.dispatches += dispatches;
        facts->counts.draws += draws;
        lap_clue_work(&facts->pass.clues);
    }
}

/* clang-format off */
#define HOOK_WORK(function, dispatches, draws, parameters, ...) \
    void lap_on_##function parameters { \
        add_work(in, dispatches, draws); \
        lap_real.function(in, __VA_ARGS__); \
    }

#define HOOK_DRAWS(type) \
    HOOK_WORK(type##Draw, 0, 1, \
        (WGPU##type in, uint32_t count, uint32_t instances, uint32_t first, uint32_t instance), \
        count, instances, first, instance) \
    HOOK_WORK(type##DrawIndexed, 0, 1, \
        (WGPU##type in, uint32_t count, uint32_t instances, uint32_t first, int32_t base, \
         uint32_t instance), \
        count, instances, first, base, instance) \
    HOOK_WORK(type##DrawIndirect, 0, 1, (WGPU##type in, WGPUBuffer from, uint64_t at), from, at) \
    HOOK_WORK(type##DrawIndexedIndirect, 0, 1, \
        (WGPU##type in, WGPUBuffer from, uint64_t at), from, at)

/* A count that is in a buffer cannot be seen, so that call counts as one draw. */
#define HOOK_MULTI_DRAWS(function) \
    HOOK_WORK(function, 0, count, \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, uint32_t count), from, at, count) \
    HOOK_WORK(function##Count, 0, 1, \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, WGPUBuffer counts, \
         uint64_t count_at, uint32_t most), \
        from, at, counts, count_at, most)

HOOK_WORK(ComputePassEncoderDispatchWorkgroups, 1, 0,
    (WGPUComputePassEncoder in, uint32_t x, uint32_t y, uint32_t z), x, y, z)
HOOK_WORK(ComputePassEncoderDispatchWorkgroupsIndirect, 1, 0,
    (WGPUComputePassEncoder in, WGPUBuffer from, uint64_t at), from, at)
HOOK_DRAWS(RenderPassEncoder)
HOOK_DRAWS(RenderBundleEncoder)
HOOK_MULTI_DRAWS(RenderPassEncoderMultiDrawIndirect)
HOOK_MULTI_DRAWS(RenderPassEncoderMultiDrawIndexedIndirect)
/* clang-format on */

WGPURenderBundleEncoder
lap_on_DeviceCreateRenderBundleEncoder(WGPUDevice device,
                                       const WGPURenderBundleEncoderDescriptor *descriptor) {
    WGPURenderBundleEncoder encoder = lap_real.DeviceCreateRenderBundleEncoder(device, descriptor);
    lap_add_object(encoder, lap_device_of(device));
    return encoder;
}

WGPURenderBundle lap_on_RenderBundleEncoderFinish(WGPURenderBundleEncoder encoder,
                                                  const WGPURenderBundleDescriptor *descriptor) {
    WGPURenderBundle bundle = lap_real.RenderBundleEncoderFinish(encoder, descriptor);
    const lap_facts *encoded = lap_find_object(encoder);
    lap_facts *facts = lap_add_object(bundle, encoded ? encoded->device : NULL);
    if (encoded && facts)
        facts->counts = encoded->counts;
    return bundle;
}

void lap_on_RenderPassEncoderExecuteBundles(WGPURenderPassEncoder pass, size_t count,
                                            const WGPURenderBundle *bundles) {
    lap_real.RenderPassEncoderExecuteBundles(pass, count, bundles);
    for (size_t index = 0; index < count; index++) {
        const lap_facts *bundle = lap_find_object(bundles[index]);
        add_work(pass, 0, bundle ? bundle->counts.draws : 0);
    }
}
