#include "webgpu/dispatches.h"

#include "base/lives.h"
#include "profiler/profiler.h"
#include "webgpu/backend.h"
#include "webgpu/calls.h"
#include "webgpu/informant.h"
#include "webgpu/pass_state.h"

static const lap_api *api_of(const gpulap_profiler *profiler) {
    return ((const lap_webgpu *)profiler->backend)->api;
}

static void *handle_of(const gpulap_pass *pass) {
    return pass->compute ? (void *)pass->compute : (void *)pass->render;
}

static bool profiler_lives(const gpulap_pass *pass) {
    return lap_life_of(pass->own.profiler, LAP_PROFILER_LIFE) != 0;
}

/* A pass goes on untimed once its profiler is destroyed, and in a forked child. */
static bool is_timed(const gpulap_pass *pass) {
    return pass->own.timed && profiler_lives(pass) && LAP_OWN(pass->own.profiler);
}

static bool is_splitting(const gpulap_pass *pass) {
    return pass->own.state && is_timed(pass);
}

gpulap_pass lap_watch_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                           WGPUComputePassEncoder compute, WGPURenderPassEncoder render) {
    gpulap_pass pass = {compute, render, {.profiler = profiler, .encoder = encoder}};
    lap_dispatch_method method = LAP_OWN(profiler) && handle_of(&pass)
                                     ? lap_choose_method(profiler, encoder)
                                     : LAP_PASS_ONLY;
    pass.own.timed = method != LAP_PASS_ONLY;
    if (method == LAP_BY_SPLITTING) {
        pass.own.state =
            lap_pass_state_create(api_of(profiler), &profiler->frames.options.allocator);
        if (!pass.own.state)
            lap_stop_splitting(profiler, encoder);
    }
    return pass;
}

void lap_unwatch_pass(gpulap_pass *pass) {
    if (!profiler_lives(pass))
        pass->own.profiler = NULL;
    /* What a parent made is not a child's to release. */
    if (!pass->own.profiler || LAP_OWN(pass->own.profiler))
        lap_pass_state_destroy(pass->own.state);
    pass->own.state = NULL;
    pass->own.timed = false;
}

static void apply(gpulap_pass *pass, lap_split split) {
    if (!split.needed)
        return;
    const lap_api *api = api_of(pass->own.profiler);
    void *so_far = lap_lift_pass(pass->own.profiler, pass->compute);
    lap_unwind_state(pass->own.state, pass->compute);
    api->ComputePassEncoderEnd(pass->compute);
    api->ComputePassEncoderRelease(pass->compute);
    pass->compute = lap_begin_piece(pass->own.profiler, pass->own.encoder, split.stamps);
    if (so_far)
        lap_follow_pass(pass->own.profiler, pass->own.encoder, pass->compute, NULL, so_far);
    lap_restore_state(pass->own.state, pass->compute);
}

void lap_keep_whole(gpulap_pass *pass) {
    if (!is_splitting(pass))
        return;
    apply(pass, lap_stop_splitting(pass->own.profiler, pass->own.encoder));
    lap_pass_state_destroy(pass->own.state);
    pass->own.state = NULL;
}

void lap_see_pipeline(gpulap_pass *pass, WGPUComputePipeline pipeline, const char *name) {
    if (is_timed(pass))
        pass->own.pipeline =
            name ? lap_frames_name(&pass->own.profiler->frames, (lap_label){name, SIZE_MAX}) : NULL;
    if (is_splitting(pass) && !lap_keep_pipeline(pass->own.state, pipeline))
        lap_keep_whole(pass);
}

void lap_see_bind_group(gpulap_pass *pass, uint32_t index, WGPUBindGroup group, size_t offset_count,
                        const uint32_t *offsets) {
    if (is_splitting(pass) &&
        !lap_keep_bind_group(pass->own.state, index, group, offset_count, offsets))
        lap_keep_whole(pass);
}

void lap_see_immediates(gpulap_pass *pass, uint32_t offset, uint32_t size, const void *data) {
    if (is_splitting(pass) && !lap_keep_immediates(pass->own.state, offset, size, data))
        lap_keep_whole(pass);
}

void lap_see_push(gpulap_pass *pass, lap_label label) {
    if (!is_timed(pass))
        return;
    if (is_splitting(pass) &&
        !lap_keep_push(pass->own.state,
                       label.text ? lap_frames_name(&pass->own.profiler->frames, label) : ""))
        lap_keep_whole(pass);
    lap_push_work_group(pass->own.profiler, pass->own.encoder, label);
}

void lap_see_pop(gpulap_pass *pass) {
    if (!is_timed(pass))
        return;
    if (is_splitting(pass) && !lap_keep_pop(pass->own.state))
        lap_keep_whole(pass);
    lap_pop_work_group(pass->own.profiler, pass->own.encoder);
}

void lap_before_work(gpulap_pass *pass, lap_dispatch work) {
    if (!is_timed(pass))
        return;
    work.pipeline = work.pipeline ? work.pipeline : pass->own.pipeline;
    apply(pass, lap_begin_work(pass->own.profiler, pass->own.encoder, handle_of(pass), work));
    lap_follow_scope(pass->own.profiler, handle_of(pass));
}

void lap_after_work(gpulap_pass *pass) {
    if (!is_timed(pass))
        return;
    lap_hear_of_scope(pass->own.profiler, pass->own.encoder, handle_of(pass));
    lap_end_work(pass->own.profiler, pass->own.encoder, handle_of(pass));
}

void lap_count_work(gpulap_pass *pass, const lap_workload *work) {
    if (pass->own.counted && profiler_lives(pass) && LAP_OWN(pass->own.profiler))
        lap_add_to_pass(pass->own.profiler, pass->own.encoder, work);
}
