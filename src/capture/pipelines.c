/* Hooks for pipelines, which passes and dispatches get their names from. */
#include "capture/device.h"

#include <stdlib.h>

LAP_HOOK_ADD_REF(ComputePipeline)
LAP_HOOK_ADD_REF(RenderPipeline)

static lap_guess guess_name(WGPUStringView label, WGPUShaderModule module,
                            WGPUStringView entry_point, WGPUShaderStage stage) {
    const lap_facts *found = lap_find_object(module), unknown = {0};
    const lap_facts *shader = found ? found : &unknown;
    lap_guess entry = lap_guess_for_entry_point(lap_label_of(entry_point));
    if (entry.rank == LAP_RANK_NONE && stage != WGPUShaderStage_Vertex)
        entry = stage == WGPUShaderStage_Compute ? shader->shader.compute : shader->shader.fragment;
    return lap_guess_for_pipeline(lap_label_of(label), entry, shader->name);
}

static lap_guess guess_Compute(const WGPUComputePipelineDescriptor *descriptor) {
    return guess_name(descriptor->label, descriptor->compute.module, descriptor->compute.entryPoint,
                      WGPUShaderStage_Compute);
}

static lap_guess guess_Render(const WGPURenderPipelineDescriptor *descriptor) {
    const WGPUFragmentState *fragment = descriptor->fragment;
    return fragment ? guess_name(descriptor->label, fragment->module, fragment->entryPoint,
                                 WGPUShaderStage_Fragment)
                    : guess_name(descriptor->label, descriptor->vertex.module,
                                 descriptor->vertex.entryPoint, WGPUShaderStage_Vertex);
}

/* Returns its name, which is numbered if another has it. */
static lap_guess watch(void *pipeline, lap_device *device, lap_guess name) {
    lap_facts *facts = lap_add_object(pipeline, LAP_OWN(device));
    if (!facts)
        return name;
    facts->name = name;
    facts->ordinal = lap_take_ordinal(&device->ordinals, &facts->name);
    return facts->name;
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
    if (lap_release_object(pipeline, &last) && LAP_OWN(last.device))
        lap_return_ordinal(&last.device->ordinals, last.ordinal);
}

/* A build in the background counts as one, but its time is only that of asking for it. */
#define HOOK_PIPELINE(Kind)                                                                        \
    WGPU##Kind##Pipeline lap_on_DeviceCreate##Kind##Pipeline(                                      \
        WGPUDevice device, const WGPU##Kind##PipelineDescriptor *descriptor) {                     \
        lap_hooked_call call =                                                                     \
            lap_begin_call(device, "create" #Kind "Pipeline", GPULAP_ACTIVITY_PIPELINE);           \
        WGPU##Kind##Pipeline pipeline = lap_real.DeviceCreate##Kind##Pipeline(device, descriptor); \
        end_build(call, watch(pipeline, call.device, guess_##Kind(descriptor)));                   \
        return pipeline;                                                                           \
    }                                                                                              \
    typedef struct Kind##_build {                                                                  \
        lap_device *device;                                                                        \
        lap_guess name;                                                                            \
        WGPUCreate##Kind##PipelineAsyncCallbackInfo theirs;                                        \
    } Kind##_build;                                                                                \
    static void on_##Kind##_built(WGPUCreatePipelineAsyncStatus status,                            \
                                  WGPU##Kind##Pipeline pipeline, WGPUStringView message,           \
                                  void *user, void *unused) {                                      \
        (void)unused;                                                                              \
        Kind##_build build = *(Kind##_build *)user;                                                \
        free(user);                                                                                \
        watch(pipeline, build.device, build.name);                                                 \
        build.theirs.callback(status, pipeline, message, build.theirs.userdata1,                   \
                              build.theirs.userdata2);                                             \
    }                                                                                              \
    WGPUFuture lap_on_DeviceCreate##Kind##PipelineAsync(                                           \
        WGPUDevice device, const WGPU##Kind##PipelineDescriptor *descriptor,                       \
        WGPUCreate##Kind##PipelineAsyncCallbackInfo callback) {                                    \
        lap_hooked_call call =                                                                     \
            lap_begin_call(device, "create" #Kind "PipelineAsync", GPULAP_ACTIVITY_PIPELINE);      \
        lap_guess name = guess_##Kind(descriptor);                                                 \
        Kind##_build *build = callback.callback ? malloc(sizeof *build) : NULL;                    \
        if (build) {                                                                               \
            *build = (Kind##_build){lap_device_of(device), name, callback};                        \
            callback.callback = on_##Kind##_built;                                                 \
            callback.userdata1 = build;                                                            \
        }                                                                                          \
        WGPUFuture future =                                                                        \
            lap_real.DeviceCreate##Kind##PipelineAsync(device, descriptor, callback);              \
        end_build(call, name);                                                                     \
        return future;                                                                             \
    }                                                                                              \
    void lap_on_##Kind##PipelineRelease(WGPU##Kind##Pipeline pipeline) {                           \
        release(pipeline);                                                                         \
        lap_real.Kind##PipelineRelease(pipeline);                                                  \
    }

HOOK_PIPELINE(Compute)
HOOK_PIPELINE(Render)
