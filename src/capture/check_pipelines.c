/* Checking hooks that note what each pipeline may write, and which edits it has. */
#include "base/index.h"
#include "capture/check_hooks.h"
#include "capture/check_notes.h"
#include "capture/shaders.h"
#include "channel/session.h"
#include "watch/wgsl.h"

#include <stdlib.h>

static const gpulap_allocator heap;

/* Steps point into these, and many pipelines share one. lap_lock_alike guards them. */
static LAP_ARRAY(const lap_stage_writes *) stages;
static lap_index stage_numbers;

static const lap_stage_writes *add_stage(uint64_t key, lap_label code, lap_label entry_point,
                                         lap_edit_mask edits) {
    size_t count = lap_wgsl_written_bindings(code, entry_point, NULL, 0);
    lap_stage_writes *stage = malloc(sizeof *stage + count * sizeof *stage->bindings);
    if (!stage || !LAP_RESERVE(&heap, stages, stages.count + 1) ||
        !lap_index_add(&stage_numbers, key, stages.count + 1, &heap)) {
        free(stage);
        lap_lose_steps();
        return NULL;
    }
    stage->id = code.text ? lap_wgsl_entry_point_id(code, entry_point) : key;
    lap_fit_name(stage->name, sizeof stage->name, entry_point.text ? entry_point.text : "",
                 lap_label_length(entry_point));
    stage->edits = edits;
    stage->unknown = !code.text;
    stage->count = lap_wgsl_written_bindings(code, entry_point, stage->bindings, count);
    stage->count = LAP_MIN(stage->count, count);
    return stages.items[stages.count++] = stage;
}

static const lap_stage_writes *writes_of(lap_given_stage given) {
    const lap_facts *module = lap_find_object(given.module);
    const lap_edit *edit = module ? module->shader.edit : NULL;
    lap_edit_mask edits = edit ? lap_edit_bit((uint64_t)(edit - lap_session_edits().items)) : 0;
    lap_label code = {module ? module->shader.wgsl : NULL, SIZE_MAX};
    lap_label entry_point = lap_label_of(given.entry_point);
    if (lap_label_length(entry_point) == 0)
        entry_point = lap_wgsl_entry_point(code, given.type);
    const lap_entry *listed = module ? module->shader.entry : NULL;
    uint64_t key = code.text ? lap_hash_text(code.text) : listed ? listed->id : 0;
    key = lap_hash_word(lap_hash_word(LAP_EMPTY_HASH, key), edits);
    key = lap_hash_more(key, entry_point.text, lap_label_length(entry_point));
    lap_lock_alike();
    uint32_t number = lap_index_find(&stage_numbers, key);
    const lap_stage_writes *stage =
        number ? stages.items[number - 1] : add_stage(key, code, entry_point, edits);
    lap_unlock_alike();
    return stage;
}

static lap_pipeline_writes writes_of_Compute(const WGPUComputePipelineDescriptor *given) {
    return (lap_pipeline_writes){{writes_of(LAP_GIVEN_STAGE("compute", given->compute))}};
}

static lap_pipeline_writes writes_of_Render(const WGPURenderPipelineDescriptor *given) {
    return (lap_pipeline_writes){
        {writes_of(LAP_GIVEN_STAGE("vertex", given->vertex)),
         given->fragment ? writes_of(LAP_GIVEN_STAGE("fragment", *given->fragment)) : NULL}};
}

static void *note_pipeline(void *pipeline, lap_pipeline_writes writes) {
    lap_note_on_object *note = lap_begin_note(pipeline);
    if (note)
        note->pipeline = writes;
    return pipeline;
}

#define CHECK_PIPELINE(Kind)                                                                       \
    WGPU##Kind##Pipeline lap_checked_DeviceCreate##Kind##Pipeline(                                 \
        WGPUDevice device, const WGPU##Kind##PipelineDescriptor *descriptor) {                     \
        return note_pipeline(lap_on_DeviceCreate##Kind##Pipeline(device, descriptor),              \
                             writes_of_##Kind(descriptor));                                        \
    }                                                                                              \
    typedef struct Kind##_build {                                                                  \
        lap_pipeline_writes writes;                                                                \
        WGPUCreate##Kind##PipelineAsyncCallbackInfo theirs;                                        \
    } Kind##_build;                                                                                \
    static void on_##Kind##_built(WGPUCreatePipelineAsyncStatus status,                            \
                                  WGPU##Kind##Pipeline pipeline, WGPUStringView message,           \
                                  void *user, void *unused) {                                      \
        (void)unused;                                                                              \
        Kind##_build build = *(Kind##_build *)user;                                                \
        free(user);                                                                                \
        build.theirs.callback(status, note_pipeline(pipeline, build.writes), message,              \
                              build.theirs.userdata1, build.theirs.userdata2);                     \
    }                                                                                              \
    WGPUFuture lap_checked_DeviceCreate##Kind##PipelineAsync(                                      \
        WGPUDevice device, const WGPU##Kind##PipelineDescriptor *descriptor,                       \
        WGPUCreate##Kind##PipelineAsyncCallbackInfo callback) {                                    \
        Kind##_build *build = callback.callback ? malloc(sizeof *build) : NULL;                    \
        if (build) {                                                                               \
            *build = (Kind##_build){writes_of_##Kind(descriptor), callback};                       \
            callback.callback = on_##Kind##_built;                                                 \
            callback.userdata1 = build;                                                            \
        } else if (callback.callback) {                                                            \
            lap_lose_steps();                                                                      \
        }                                                                                          \
        return lap_on_DeviceCreate##Kind##PipelineAsync(device, descriptor, callback);             \
    }

CHECK_PIPELINE(Compute)
CHECK_PIPELINE(Render)
