/* Checking hooks that turn passes and bundles into steps. Each dispatch is a piece of work, and so
 * is each render pass. */
#include "capture/check_hooks.h"
#include "capture/check_notes.h"

static const uint32_t no_group = UINT32_MAX;

static void add_read(lap_note_on_object *to, WGPUBuffer buffer) {
    lap_add_step(to, (lap_gpu_step){LAP_STEP_READ, .resource = lap_number_of_handle(buffer)});
}

static void add_use(lap_note_on_object *to, lap_gpu_step_kind kind, const lap_bound_range *range,
                    const char *layout) {
    lap_add_step(
        to, (lap_gpu_step){kind, range->resource, range->offset, range->size, .layout = layout});
}

static void set_pipeline(const void *pass, const void *pipeline) {
    lap_note_on_object *note = lap_find_note(pass);
    const lap_note_on_object *set = lap_find_note(pipeline);
    if (note)
        note->pipeline = set ? set->pipeline : (lap_pipeline_writes){0};
}

static void set_group(lap_note_on_object *pass, uint32_t index, WGPUBindGroup handle, size_t count,
                      const uint32_t *offsets) {
    if (!pass)
        return;
    size_t kept = 0;
    for (size_t at = 0; at < pass->bound.count; at++)
        if (pass->bound.items[at].group != index)
            pass->bound.items[kept++] = pass->bound.items[at];
    pass->bound.count = kept;
    const lap_resource *group = lap_find_resource(handle);
    for (size_t at = 0; group && at < group->part_count; at++) {
        const lap_part *part = &group->parts[at];
        bool moves = part->dynamic && part->dynamic <= count && offsets;
        lap_add_bound_range(
            pass, (lap_bound_range){index, part->binding, lap_number_of_resource(part->held),
                                    part->offset + (moves ? offsets[part->dynamic - 1] : 0),
                                    part->bound.texture ? 0 : part->bound.bytes});
    }
}

static void add_shaders(lap_note_on_object *to, const lap_note_on_object *pass) {
    for (size_t index = 0; index < LAP_COUNT(pass->pipeline.stages); index++) {
        const lap_stage_writes *stage = pass->pipeline.stages[index];
        if (stage)
            lap_add_step(to, (lap_gpu_step){LAP_STEP_SHADER, stage->id, .edits = stage->edits,
                                            .name = stage->name});
    }
}

static void add_stage_writes(lap_note_on_object *to, const lap_note_on_object *pass,
                             const lap_stage_writes *stage) {
    for (size_t at = 0; stage && at < pass->bound.count; at++) {
        const lap_bound_range *range = &pass->bound.items[at];
        if (stage->unknown && range->group != no_group)
            add_use(to, LAP_STEP_WRITE, range, NULL);
        for (const lap_wgsl_binding *written = stage->bindings;
             written < stage->bindings + stage->count; written++)
            if (written->group == range->group && written->binding == range->binding)
                add_use(to, LAP_STEP_WRITE, range, written->layout);
    }
}

WGPUComputePassEncoder
lap_checked_CommandEncoderBeginComputePass(WGPUCommandEncoder encoder,
                                           const WGPUComputePassDescriptor *descriptor) {
    WGPUComputePassEncoder pass = lap_on_CommandEncoderBeginComputePass(encoder, descriptor);
    lap_note_on_object *note = lap_begin_note(pass);
    if (note)
        note->encoder = lap_find_note(encoder);
    return pass;
}

void lap_checked_ComputePassEncoderSetPipeline(WGPUComputePassEncoder pass,
                                               WGPUComputePipeline pipeline) {
    set_pipeline(pass, pipeline);
    lap_on_ComputePassEncoderSetPipeline(pass, pipeline);
}

void lap_checked_ComputePassEncoderSetBindGroup(WGPUComputePassEncoder pass, uint32_t index,
                                                WGPUBindGroup group, size_t count,
                                                const uint32_t *offsets) {
    set_group(lap_find_note(pass), index, group, count, offsets);
    lap_on_ComputePassEncoderSetBindGroup(pass, index, group, count, offsets);
}

static void add_dispatch(WGPUComputePassEncoder handle, WGPUBuffer indirect) {
    const lap_note_on_object *pass = lap_find_note(handle);
    if (!pass)
        return;
    lap_add_step(pass->encoder, (lap_gpu_step){.kind = LAP_STEP_WORK});
    add_shaders(pass->encoder, pass);
    add_read(pass->encoder, indirect);
    for (size_t at = 0; at < pass->bound.count; at++)
        add_use(pass->encoder, LAP_STEP_READ, &pass->bound.items[at], NULL);
    add_stage_writes(pass->encoder, pass, pass->pipeline.stages[0]);
}

void lap_checked_ComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder pass, uint32_t x,
                                                      uint32_t y, uint32_t z) {
    if (x > 0 && y > 0 && z > 0)
        add_dispatch(pass, NULL);
    lap_on_ComputePassEncoderDispatchWorkgroups(pass, x, y, z);
}

void lap_checked_ComputePassEncoderDispatchWorkgroupsIndirect(WGPUComputePassEncoder pass,
                                                              WGPUBuffer from, uint64_t at) {
    add_dispatch(pass, from);
    lap_on_ComputePassEncoderDispatchWorkgroupsIndirect(pass, from, at);
}

static lap_note_on_object *begin_drawing(const void *handle) {
    lap_note_on_object *note = lap_begin_note(handle);
    lap_add_step(note, (lap_gpu_step){.kind = LAP_STEP_WORK});
    return note;
}

static void attach(lap_note_on_object *pass, WGPUTextureView view) {
    lap_add_bound_range(pass, (lap_bound_range){no_group, .resource = lap_number_of_handle(view)});
}

WGPURenderPassEncoder
lap_checked_CommandEncoderBeginRenderPass(WGPUCommandEncoder encoder,
                                          const WGPURenderPassDescriptor *descriptor) {
    WGPURenderPassEncoder pass = lap_on_CommandEncoderBeginRenderPass(encoder, descriptor);
    lap_note_on_object *note = begin_drawing(pass);
    if (!note || !descriptor)
        return pass;
    note->encoder = lap_find_note(encoder);
    for (size_t index = 0; index < descriptor->colorAttachmentCount; index++) {
        attach(note, descriptor->colorAttachments[index].view);
        attach(note, descriptor->colorAttachments[index].resolveTarget);
    }
    if (descriptor->depthStencilAttachment)
        attach(note, descriptor->depthStencilAttachment->view);
    for (size_t at = 0; at < note->bound.count; at++)
        add_use(note, LAP_STEP_READ, &note->bound.items[at], NULL);
    return pass;
}

void lap_checked_RenderPassEncoderEnd(WGPURenderPassEncoder handle) {
    const lap_note_on_object *pass = lap_find_note(handle);
    for (size_t at = 0; pass && at < pass->steps.count; at++)
        lap_add_step(pass->encoder, pass->steps.items[at]);
    for (size_t at = 0; pass && at < pass->bound.count; at++)
        if (pass->bound.items[at].group == no_group)
            add_use(pass->encoder, LAP_STEP_WRITE, &pass->bound.items[at], NULL);
    lap_on_RenderPassEncoderEnd(handle);
}

static void add_bundle(lap_note_on_object *to, const lap_note_on_object *bundle) {
    if (!to || !bundle || to->steps.count == 0 || bundle->steps.count == 0)
        return;
    for (size_t at = 1, count = bundle->steps.count; at < count; at++)
        lap_add_step(to, bundle->steps.items[at]);
}

void lap_checked_RenderPassEncoderExecuteBundles(WGPURenderPassEncoder pass, size_t count,
                                                 const WGPURenderBundle *bundles) {
    for (size_t index = 0; bundles && index < count; index++)
        add_bundle(lap_find_note(pass), lap_find_note(bundles[index]));
    lap_on_RenderPassEncoderExecuteBundles(pass, count, bundles);
}

WGPURenderBundleEncoder
lap_checked_DeviceCreateRenderBundleEncoder(WGPUDevice device,
                                            const WGPURenderBundleEncoderDescriptor *descriptor) {
    WGPURenderBundleEncoder encoder = lap_on_DeviceCreateRenderBundleEncoder(device, descriptor);
    begin_drawing(encoder);
    return encoder;
}

WGPURenderBundle
lap_checked_RenderBundleEncoderFinish(WGPURenderBundleEncoder encoder,
                                      const WGPURenderBundleDescriptor *descriptor) {
    WGPURenderBundle bundle = lap_on_RenderBundleEncoderFinish(encoder, descriptor);
    add_bundle(begin_drawing(bundle), lap_find_note(encoder));
    return bundle;
}

static void set_drawing_group(const void *handle, uint32_t index, WGPUBindGroup group, size_t count,
                              const uint32_t *offsets) {
    lap_note_on_object *pass = lap_find_note(handle);
    set_group(pass, index, group, count, offsets);
    for (size_t at = 0; pass && at < pass->bound.count; at++)
        if (pass->bound.items[at].group == index)
            add_use(pass, LAP_STEP_READ, &pass->bound.items[at], NULL);
}

static void add_draw(const void *handle, WGPUBuffer indirect, WGPUBuffer counts) {
    lap_note_on_object *pass = lap_find_note(handle);
    if (!pass || pass->steps.count == 0)
        return;
    add_shaders(pass, pass);
    add_read(pass, indirect);
    add_read(pass, counts);
    /* A vertex shader can write nothing. */
    add_stage_writes(pass, pass, pass->pipeline.stages[1]);
}

/* clang-format off */
#define CHECK(function, noting, parameters, ...) \
    void lap_checked_##function parameters { \
        noting; \
        lap_on_##function(in, __VA_ARGS__); \
    }

#define CHECK_DRAWS(type) \
    CHECK(type##SetPipeline, set_pipeline(in, pipeline), \
        (WGPU##type in, WGPURenderPipeline pipeline), pipeline) \
    CHECK(type##SetBindGroup, set_drawing_group(in, index, group, count, offsets), \
        (WGPU##type in, uint32_t index, WGPUBindGroup group, size_t count, const uint32_t *offsets), \
        index, group, count, offsets) \
    CHECK(type##SetVertexBuffer, add_read(lap_find_note(in), buffer), \
        (WGPU##type in, uint32_t index, WGPUBuffer buffer, uint64_t offset, uint64_t size), \
        index, buffer, offset, size) \
    CHECK(type##SetIndexBuffer, add_read(lap_find_note(in), buffer), \
        (WGPU##type in, WGPUBuffer buffer, WGPUIndexFormat format, uint64_t offset, uint64_t size), \
        buffer, format, offset, size) \
    CHECK(type##Draw, add_draw(in, NULL, NULL), \
        (WGPU##type in, uint32_t count, uint32_t instances, uint32_t first, uint32_t instance), \
        count, instances, first, instance) \
    CHECK(type##DrawIndexed, add_draw(in, NULL, NULL), \
        (WGPU##type in, uint32_t count, uint32_t instances, uint32_t first, int32_t base, \
         uint32_t instance), \
        count, instances, first, base, instance) \
    CHECK(type##DrawIndirect, add_draw(in, from, NULL), \
        (WGPU##type in, WGPUBuffer from, uint64_t at), from, at) \
    CHECK(type##DrawIndexedIndirect, add_draw(in, from, NULL), \
        (WGPU##type in, WGPUBuffer from, uint64_t at), from, at)

#ifdef LAP_CURRENT_HEADER
#define CHECK_MULTI_DRAW(function) \
    CHECK(function, add_draw(in, from, lap_is_dawn() ? counts : NULL), \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, uint32_t count, \
         WGPUBuffer counts, uint64_t count_at), \
        from, at, count, counts, count_at)
#else
#define CHECK_MULTI_DRAW(function) \
    CHECK(function, add_draw(in, from, NULL), \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, uint32_t count), from, at, count)
#endif

#define CHECK_MULTI_DRAWS(function) \
    CHECK_MULTI_DRAW(function) \
    CHECK(function##Count, add_draw(in, from, counts), \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, WGPUBuffer counts, \
         uint64_t count_at, uint32_t most), \
        from, at, counts, count_at, most)

CHECK_DRAWS(RenderPassEncoder)
CHECK_DRAWS(RenderBundleEncoder)
CHECK_MULTI_DRAWS(RenderPassEncoderMultiDrawIndirect)
CHECK_MULTI_DRAWS(RenderPassEncoderMultiDrawIndexedIndirect)
/* clang-format on */
