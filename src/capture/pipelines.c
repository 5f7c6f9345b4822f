/* Hooks for pipelines, which passes and dispatches get their names and their shaders from. */
#include "capture/books.h"
#include "capture/memory.h"
#include "capture/shaders.h"
#include "capture/swaps.h"

#include <stdlib.h>
#include <string.h>

LAP_HOOK_ADD_REF(ComputePipeline)
LAP_HOOK_ADD_REF(RenderPipeline)

/* What a descriptor says, which may be gone by the time that the pipeline is built. */
typedef struct blueprint {
    lap_device *device; /* NULL if it is not watched. The rest is then zeroed. */
    lap_guess name;
    lap_pipeline pipeline;
    const lap_entry *stages[2];
    bool whole; /* Each of its stages found room in the catalog. */
} blueprint;

/* It is named after the stage that is given. */
static blueprint draft(lap_device *device, WGPUStringView label, WGPUPipelineLayout handle,
                       lap_given_stage given) {
    static _Atomic uint64_t automatic_layouts;
    lap_stage_facts stage = lap_read_stage(given);
    const lap_resource *layout = lap_find_resource(handle);
    blueprint plan = {
        .device = device,
        .name = lap_guess_for_pipeline(lap_label_of(label), stage.entry_point, stage.shader),
        .pipeline = {.edits = {NULL, stage.edit},
                     .layout_known = layout || !handle,
                     .groups = layout ? layout->groups : UINT32_MAX,
                     .automatic_layout = handle ? 0 : ++automatic_layouts},
        .stages = {NULL, stage.entry},
        .whole = stage.entry != NULL};
    memcpy(plan.pipeline.workgroup_size, stage.workgroup_size, sizeof stage.workgroup_size);
    return plan;
}

static blueprint draft_Compute(lap_device *device, const WGPUComputePipelineDescriptor *given) {
    return LAP_OWN(device) ? draft(device, given->label, given->layout,
                                   LAP_GIVEN_STAGE("compute", given->compute))
                           : (blueprint){0};
}

static lap_topology topology_of(WGPUPrimitiveTopology topology) {
    return topology == WGPUPrimitiveTopology_TriangleStrip ? LAP_TRIANGLE_STRIP
           : topology == WGPUPrimitiveTopology_TriangleList ||
                   topology == WGPUPrimitiveTopology_Undefined
               ? LAP_TRIANGLE_LIST
               : LAP_NO_TRIANGLES;
}

static blueprint draft_Render(lap_device *device, const WGPURenderPipelineDescriptor *given) {
    if (!LAP_OWN(device))
        return (blueprint){0};
    lap_given_stage vertex = LAP_GIVEN_STAGE("vertex", given->vertex);
    blueprint plan =
        draft(device, given->label, given->layout,
              given->fragment ? LAP_GIVEN_STAGE("fragment", *given->fragment) : vertex);
    if (given->fragment) {
        lap_stage_facts first = lap_read_stage(vertex);
        plan.stages[0] = first.entry;
        plan.pipeline.edits[0] = first.edit;
        plan.whole &= plan.stages[0] != NULL;
    }
    plan.pipeline.topology = topology_of(given->primitive.topology);
    plan.pipeline.vertex_buffers = (uint32_t)given->vertex.bufferCount;
    return plan;
}

static void describe(lap_facts *facts, const blueprint *plan) {
    facts->name = plan->name;
    facts->ordinal = lap_take_ordinal(&facts->device->ordinals, &facts->name);
    facts->pipeline = plan->pipeline;
    lap_entry entry = {.kind = LAP_ENTRY_PIPELINE,
                       .name = facts->name.text,
                       .part_count = LAP_COUNT(plan->stages),
                       .parts = plan->stages};
    memcpy(entry.size, plan->pipeline.workgroup_size, sizeof entry.size);
    facts->pipeline.entry = plan->whole ? lap_catalog_add(lap_shared_catalog(), &entry) : NULL;
}

/* Returns its name, which is numbered if another has it. */
static lap_guess watch(void *pipeline, const blueprint *plan) {
    lap_device *device = pipeline ? LAP_OWN(plan->device) : NULL;
    lap_count_object(device, LAP_OBJECT_PIPELINE);
    lap_lock_alike();
    lap_facts *facts = lap_retain_object(pipeline);
    if (!facts && (facts = lap_add_object(pipeline, device)))
        describe(facts, plan);
    lap_unlock_alike();
    return facts ? facts->name : plan->name;
}

/* Ends the call's scope, with the pipeline's name added to its own. */
static void end_build(lap_hooked_call call, lap_guess name) {
    if (call.scope.name)
        call.scope.name =
            gpulap_begin_cpu(call.device->profiler, lap_name_build(call.scope.name, &name).text)
                .name;
    lap_end_call(call);
}

static void release(const void *pipeline) {
    lap_facts last;
    lap_lock_alike();
    if (lap_release_object(pipeline, &last) && LAP_OWN(last.device))
        lap_return_ordinal(&last.device->ordinals, last.ordinal);
    lap_unlock_alike();
}

/* A build in the background counts as one, but its time is only that of asking for it. */
#define HOOK_PIPELINE(Kind)                                                                        \
    WGPU##Kind##Pipeline lap_on_DeviceCreate##Kind##Pipeline(                                      \
        WGPUDevice device, const WGPU##Kind##PipelineDescriptor *descriptor) {                     \
        blueprint plan = draft_##Kind(lap_device_of(device), descriptor);                          \
        lap_hooked_call call =                                                                     \
            lap_begin_call(device, "create" #Kind "Pipeline", GPULAP_ACTIVITY_PIPELINE);           \
        lap_begin_edited_call(device, plan.pipeline.edits);                                        \
        WGPU##Kind##Pipeline pipeline = lap_real.DeviceCreate##Kind##Pipeline(device, descriptor); \
        lap_end_edited_call(device, plan.pipeline.edits, LAP_EDIT_MISFIT);                         \
        end_build(call, watch(pipeline, &plan));                                                   \
        return pipeline;                                                                           \
    }                                                                                              \
    typedef struct Kind##_build {                                                                  \
        blueprint plan;                                                                            \
        WGPUCreate##Kind##PipelineAsyncCallbackInfo theirs;                                        \
    } Kind##_build;                                                                                \
    static void on_##Kind##_built(WGPUCreatePipelineAsyncStatus status,                            \
                                  WGPU##Kind##Pipeline pipeline, WGPUStringView message,           \
                                  void *user, void *unused) {                                      \
        (void)unused;                                                                              \
        Kind##_build build = *(Kind##_build *)user;                                                \
        free(user);                                                                                \
        if (status == WGPUCreatePipelineAsyncStatus_ValidationError)                               \
            lap_report_misfit(build.plan.pipeline.edits, message);                                 \
        watch(pipeline, &build.plan);                                                              \
        build.theirs.callback(status, pipeline, message, build.theirs.userdata1,                   \
                              build.theirs.userdata2);                                             \
    }                                                                                              \
    WGPUFuture lap_on_DeviceCreate##Kind##PipelineAsync(                                           \
        WGPUDevice device, const WGPU##Kind##PipelineDescriptor *descriptor,                       \
        WGPUCreate##Kind##PipelineAsyncCallbackInfo callback) {                                    \
        blueprint plan = draft_##Kind(lap_device_of(device), descriptor);                          \
        lap_hooked_call call =                                                                     \
            lap_begin_call(device, "create" #Kind "PipelineAsync", GPULAP_ACTIVITY_PIPELINE);      \
        Kind##_build *build = callback.callback ? malloc(sizeof *build) : NULL;                    \
        if (build) {                                                                               \
            *build = (Kind##_build){plan, callback};                                               \
            callback.callback = on_##Kind##_built;                                                 \
            callback.userdata1 = build;                                                            \
        }                                                                                          \
        WGPUFuture future =                                                                        \
            lap_real.DeviceCreate##Kind##PipelineAsync(device, descriptor, callback);              \
        end_build(call, plan.name);                                                                \
        return future;                                                                             \
    }                                                                                              \
    void lap_on_##Kind##PipelineRelease(WGPU##Kind##Pipeline pipeline) {                           \
        release(pipeline);                                                                         \
        lap_real.Kind##PipelineRelease(pipeline);                                                  \
    }

HOOK_PIPELINE(Compute)
HOOK_PIPELINE(Render)
