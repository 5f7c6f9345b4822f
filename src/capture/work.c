/* Hooks for what goes into passes and render bundles: it is counted, gives clues to the pass's
 * name, and is timed at the dispatches detail. */
#include "capture/device.h"
#include "capture/resources.h"
#include "webgpu/calls.h"

static void see_pipeline(lap_facts *pass, const void *pipeline, WGPUComputePipeline compute) {
    if (!pass || !(pass->pass.tally || pass->pass.needs_name || pass->pass.work.own.timed))
        return;
    const lap_facts *facts = lap_find_object(pipeline);
    if (pass->pass.tally)
        lap_tally_pipeline(pass->pass.tally, facts ? &facts->pipeline : NULL);
    if (facts && pass->pass.needs_name)
        lap_clue_pipeline(&pass->pass.clues, pipeline, &facts->name);
    lap_see_pipeline(&pass->pass.work, compute, facts ? facts->name.text : NULL);
}

static void see_push(lap_facts *facts, WGPUStringView label) {
    if (!facts)
        return;
    if (facts->pass.needs_name)
        lap_clue_open_group(&facts->pass.clues, lap_label_of(label));
    lap_see_push(&facts->pass.work, lap_label_of(label));
}

static void see_pop(lap_facts *facts) {
    if (!facts)
        return;
    lap_clue_pop_group(&facts->pass.clues);
    lap_see_pop(&facts->pass.work);
}

/* At the dispatches detail, it has a span and a workload of its own. */
static void time_command(lap_facts *facts, const lap_command *command) {
    lap_tally *tally = facts->pass.tally;
    lap_dispatch work = {.pipeline = command->kind == LAP_BUNDLES_COMMAND ? "bundles" : NULL,
                         .workgroups = {command->sizes[0], command->sizes[1], command->sizes[2]},
                         .indirect = command->indirect};
    if (tally) {
        lap_begin_stretch(tally);
        lap_tally_command(tally, command);
        work.workload = lap_end_stretch(tally);
    }
    lap_before_work(&facts->pass.work, work);
}

static inline void before_work(lap_facts *facts, uint32_t draws, const lap_command *command) {
    if (!facts)
        return;
    facts->counts.dispatches += command->kind == LAP_DISPATCH_COMMAND;
    facts->counts.draws += draws;
    facts->counts.uncounted_draws += command->uncounted;
    lap_clue_work(&facts->pass.clues);
    if (facts->pass.work.own.timed)
        time_command(facts, command);
    else if (facts->pass.tally)
        lap_tally_command(facts->pass.tally, command);
}

static inline void after_work(lap_facts *facts) {
    if (facts && facts->pass.work.own.timed)
        lap_after_work(&facts->pass.work);
}

void lap_on_ComputePassEncoderSetPipeline(WGPUComputePassEncoder pass,
                                          WGPUComputePipeline pipeline) {
    lap_facts *facts = lap_find_object(pass);
    see_pipeline(facts, pipeline, pipeline);
    lap_real.ComputePassEncoderSetPipeline(lap_open_slice(facts, pass), pipeline);
}

void lap_on_ComputePassEncoderSetBindGroup(WGPUComputePassEncoder pass, uint32_t index,
                                           WGPUBindGroup group, size_t count,
                                           const uint32_t *offsets) {
    lap_facts *facts = lap_find_object(pass);
    if (facts && facts->pass.tally)
        lap_tally_bind_group(facts->pass.tally, index, group, count, offsets);
    if (facts && facts->pass.work.own.timed)
        lap_see_bind_group(&facts->pass.work, index, group, count, offsets);
    lap_real.ComputePassEncoderSetBindGroup(lap_open_slice(facts, pass), index, group, count,
                                            offsets);
}

static void set_immediates(WGPUComputePassEncoder pass, uint32_t offset, uint32_t size,
                           const void *data) {
    lap_facts *facts = lap_find_object(pass);
    if (facts)
        lap_see_immediates(&facts->pass.work, offset, size, data);
    lap_set_immediates(&lap_real_api, lap_open_slice(facts, pass), offset, size, data);
}

#ifdef LAP_CURRENT_HEADER
void lap_on_ComputePassEncoderSetImmediates(WGPUComputePassEncoder pass, uint32_t offset,
                                            const void *data, size_t size) {
    set_immediates(pass, offset, (uint32_t)LAP_MIN(size, UINT32_MAX), data);
}
#else
void lap_on_ComputePassEncoderSetPushConstants(WGPUComputePassEncoder pass, uint32_t offset,
                                               uint32_t size, const void *data) {
    set_immediates(pass, offset, size, data);
}
#endif

/* The table cannot be set again in a later slice, so the pass is not split. */
void lap_on_ComputePassEncoderSetResourceTable(WGPUComputePassEncoder pass, void *table) {
    lap_facts *facts = lap_find_object(pass);
    if (facts)
        lap_keep_whole(&facts->pass.work);
    lap_real.ComputePassEncoderSetResourceTable(lap_open_slice(facts, pass), table);
}

void lap_on_ComputePassEncoderPushDebugGroup(WGPUComputePassEncoder pass, WGPUStringView label) {
    lap_facts *facts = lap_find_object(pass);
    see_push(facts, label);
    lap_real.ComputePassEncoderPushDebugGroup(lap_open_slice(facts, pass), label);
}

void lap_on_ComputePassEncoderPopDebugGroup(WGPUComputePassEncoder pass) {
    lap_facts *facts = lap_find_object(pass);
    see_pop(facts);
    lap_real.ComputePassEncoderPopDebugGroup(lap_open_slice(facts, pass));
}

void lap_on_ComputePassEncoderInsertDebugMarker(WGPUComputePassEncoder pass, WGPUStringView label) {
    lap_real.ComputePassEncoderInsertDebugMarker(lap_open_slice(lap_find_object(pass), pass),
                                                 label);
}

void lap_on_ComputePassEncoderWriteTimestamp(WGPUComputePassEncoder pass, WGPUQuerySet set,
                                             uint32_t slot) {
    lap_real.ComputePassEncoderWriteTimestamp(lap_open_slice(lap_find_object(pass), pass), set,
                                              slot);
}

/* A query must end in the pass that began it, so the pass is not split. */
void lap_on_ComputePassEncoderBeginPipelineStatisticsQuery(WGPUComputePassEncoder pass,
                                                           WGPUQuerySet set, uint32_t slot) {
    lap_facts *facts = lap_find_object(pass);
    if (facts)
        lap_keep_whole(&facts->pass.work);
    lap_real.ComputePassEncoderBeginPipelineStatisticsQuery(lap_open_slice(facts, pass), set, slot);
}

void lap_on_ComputePassEncoderEndPipelineStatisticsQuery(WGPUComputePassEncoder pass) {
    lap_real.ComputePassEncoderEndPipelineStatisticsQuery(
        lap_open_slice(lap_find_object(pass), pass));
}

void lap_on_ComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder pass, uint32_t x,
                                                 uint32_t y, uint32_t z) {
    lap_facts *facts = lap_find_object(pass);
    before_work(facts, 0, &(lap_command){LAP_DISPATCH_COMMAND, .sizes = {x, y, z}});
    lap_real.ComputePassEncoderDispatchWorkgroups(lap_open_slice(facts, pass), x, y, z);
    after_work(facts);
}

void lap_on_ComputePassEncoderDispatchWorkgroupsIndirect(WGPUComputePassEncoder pass,
                                                         WGPUBuffer from, uint64_t at) {
    lap_facts *facts = lap_find_object(pass);
    before_work(facts, 0, &(lap_command){LAP_DISPATCH_COMMAND, .indirect = true});
    lap_real.ComputePassEncoderDispatchWorkgroupsIndirect(lap_open_slice(facts, pass), from, at);
    after_work(facts);
}

void lap_on_RenderPassEncoderSetPipeline(WGPURenderPassEncoder pass, WGPURenderPipeline pipeline) {
    see_pipeline(lap_find_object(pass), pipeline, NULL);
    lap_real.RenderPassEncoderSetPipeline(pass, pipeline);
}

void lap_on_RenderBundleEncoderSetPipeline(WGPURenderBundleEncoder encoder,
                                           WGPURenderPipeline pipeline) {
    see_pipeline(lap_find_object(encoder), pipeline, NULL);
    lap_real.RenderBundleEncoderSetPipeline(encoder, pipeline);
}

void lap_on_RenderPassEncoderPushDebugGroup(WGPURenderPassEncoder pass, WGPUStringView label) {
    see_push(lap_find_object(pass), label);
    lap_real.RenderPassEncoderPushDebugGroup(pass, label);
}

void lap_on_RenderPassEncoderPopDebugGroup(WGPURenderPassEncoder pass) {
    see_pop(lap_find_object(pass));
    lap_real.RenderPassEncoderPopDebugGroup(pass);
}

static inline lap_command direct(bool indexed, uint32_t vertices, uint32_t instances) {
    return (lap_command){LAP_DRAW_COMMAND, .indexed = indexed, .sizes = {vertices, instances}};
}

static inline lap_command indirect(bool indexed, uint32_t draws) {
    return (lap_command){LAP_DRAW_COMMAND, .indirect = true, .indexed = indexed, .sizes = {draws}};
}

/* A draw count that is in a buffer cannot be seen. The call counts as one draw, and as an uncounted
 * one. */
static inline lap_command uncounted(bool indexed) {
    lap_command command = indirect(indexed, 1);
    command.uncounted = true;
    return command;
}

/* clang-format off */
#define HOOK_DRAW(function, described, parameters, ...) \
    void lap_on_##function parameters { \
        lap_facts *facts = lap_find_object(in); \
        lap_command command = described; \
        before_work(facts, command.indirect ? command.sizes[0] : 1, &command); \
        lap_real.function(in, __VA_ARGS__); \
        after_work(facts); \
    }

#define HOOK_DRAWS(type) \
    HOOK_DRAW(type##Draw, direct(false, count, instances), \
        (WGPU##type in, uint32_t count, uint32_t instances, uint32_t first, uint32_t instance), \
        count, instances, first, instance) \
    HOOK_DRAW(type##DrawIndexed, direct(true, count, instances), \
        (WGPU##type in, uint32_t count, uint32_t instances, uint32_t first, int32_t base, \
         uint32_t instance), \
        count, instances, first, base, instance) \
    HOOK_DRAW(type##DrawIndirect, indirect(false, 1), \
        (WGPU##type in, WGPUBuffer from, uint64_t at), from, at) \
    HOOK_DRAW(type##DrawIndexedIndirect, indirect(true, 1), \
        (WGPU##type in, WGPUBuffer from, uint64_t at), from, at)

#ifdef LAP_CURRENT_HEADER
#define HOOK_MULTI_DRAW(function, indexed) \
    HOOK_DRAW(function, lap_is_dawn() && counts ? uncounted(indexed) : indirect(indexed, count), \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, uint32_t count, \
         WGPUBuffer counts, uint64_t count_at), \
        from, at, count, counts, count_at)
#else
#define HOOK_MULTI_DRAW(function, indexed) \
    HOOK_DRAW(function, indirect(indexed, count), \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, uint32_t count), from, at, count)
#endif

#define HOOK_MULTI_DRAWS(function, indexed) \
    HOOK_MULTI_DRAW(function, indexed) \
    HOOK_DRAW(function##Count, uncounted(indexed), \
        (WGPURenderPassEncoder in, WGPUBuffer from, uint64_t at, WGPUBuffer counts, \
         uint64_t count_at, uint32_t most), \
        from, at, counts, count_at, most)

HOOK_DRAWS(RenderPassEncoder)
HOOK_DRAWS(RenderBundleEncoder)
HOOK_MULTI_DRAWS(RenderPassEncoderMultiDrawIndirect, false)
HOOK_MULTI_DRAWS(RenderPassEncoderMultiDrawIndexedIndirect, true)
/* clang-format on */

void lap_on_RenderPassEncoderExecuteBundles(WGPURenderPassEncoder pass, size_t count,
                                            const WGPURenderBundle *bundles) {
    lap_command command = {LAP_BUNDLES_COMMAND, .sizes = {bundles ? (uint32_t)count : 0},
                           .bundles = bundles};
    uint32_t draws = 0;
    for (uint32_t index = 0; index < command.sizes[0]; index++) {
        const lap_bundle *bundle = lap_find_resource(bundles[index]);
        draws += bundle ? bundle->draws : 0;
    }
    lap_facts *facts = lap_find_object(pass);
    before_work(facts, draws, &command);
    lap_real.RenderPassEncoderExecuteBundles(pass, count, bundles);
    after_work(facts);
}
