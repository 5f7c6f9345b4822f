#include "webgpu/pass_state.h"

#include "base/memory.h"

#include <string.h>

/* Each is above what any device allows, or any program needs. */
enum {
    MAX_BIND_GROUPS = 8,
    MAX_OFFSETS = 64,
    MAX_IMMEDIATE_BYTES = 4096,
    MAX_GROUP_DEPTH = 256
};

typedef struct binding {
    WGPUBindGroup group;
    size_t offset_count;
    uint32_t offsets[MAX_OFFSETS];
} binding;

/* A pipeline, or else a write of immediates. */
typedef struct step {
    WGPUComputePipeline pipeline;
    uint32_t offset, size;
    unsigned char *bytes;
} step;

struct lap_pass_state {
    const lap_api *api;
    gpulap_allocator allocator; /* A copy, since the pass may outlive its profiler. */
    binding bindings[MAX_BIND_GROUPS];
    /* A pipeline decides which immediates may be written, and clears them if its layout is another.
     * No call tells either, so the steps that still matter are repeated in their order. */
    LAP_ARRAY(step) steps;
    size_t depth;
    const char *groups[MAX_GROUP_DEPTH];
};

lap_pass_state *lap_pass_state_create(const lap_api *api, const gpulap_allocator *allocator) {
    lap_pass_state *state = lap_allocate(allocator, sizeof *state);
    if (state) {
        state->api = api;
        state->allocator = *allocator;
    }
    return state;
}

static void drop_step(lap_pass_state *state, size_t index) {
    step *at = &state->steps.items[index];
    if (at->pipeline)
        state->api->ComputePipelineRelease(at->pipeline);
    lap_free(&state->allocator, at->bytes);
    memmove(at, at + 1, (--state->steps.count - index) * sizeof *at);
}

void lap_pass_state_destroy(lap_pass_state *state) {
    if (!state)
        return;
    for (size_t index = 0; index < MAX_BIND_GROUPS; index++)
        if (state->bindings[index].group)
            state->api->BindGroupRelease(state->bindings[index].group);
    while (state->steps.count)
        drop_step(state, state->steps.count - 1);
    lap_free(&state->allocator, state->steps.items);
    gpulap_allocator allocator = state->allocator;
    lap_free(&allocator, state);
}

/* Whether the pipeline at this index is set again before the next write. */
static bool recurs(const lap_pass_state *state, size_t index) {
    const step *steps = state->steps.items;
    for (size_t later = index + 1; later < state->steps.count && steps[later].pipeline; later++)
        if (steps[later].pipeline == steps[index].pipeline)
            return true;
    return false;
}

static void drop_idle_pipelines(lap_pass_state *state) {
    const step *steps = state->steps.items;
    while (state->steps.count > 1 && steps[0].pipeline && steps[1].pipeline)
        drop_step(state, 0);
    for (size_t index = state->steps.count; index-- > 0;)
        if (steps[index].pipeline && recurs(state, index))
            drop_step(state, index);
}

bool lap_keep_pipeline(lap_pass_state *state, WGPUComputePipeline pipeline) {
    step *added = pipeline ? LAP_PUSH(&state->allocator, state->steps) : NULL;
    if (!added)
        return false;
    *added = (step){.pipeline = pipeline};
    state->api->ComputePipelineAddRef(pipeline);
    drop_idle_pipelines(state);
    return true;
}

bool lap_keep_immediates(lap_pass_state *state, uint32_t offset, uint32_t size, const void *data) {
    if (size == 0)
        return true;
    if (!data || size > MAX_IMMEDIATE_BYTES || offset > MAX_IMMEDIATE_BYTES ||
        !LAP_RESERVE(&state->allocator, state->steps, state->steps.count + 1))
        return false;
    unsigned char *bytes = lap_allocate(&state->allocator, size);
    if (!bytes)
        return false;
    memcpy(bytes, data, size);
    for (size_t index = state->steps.count; index-- > 0;) {
        const step *earlier = &state->steps.items[index];
        if (earlier->bytes && earlier->offset >= offset &&
            earlier->offset + earlier->size <= offset + size)
            drop_step(state, index);
    }
    state->steps.items[state->steps.count++] = (step){NULL, offset, size, bytes};
    drop_idle_pipelines(state);
    return true;
}

bool lap_keep_bind_group(lap_pass_state *state, uint32_t index, WGPUBindGroup group,
                         size_t offset_count, const uint32_t *offsets) {
    if (index >= MAX_BIND_GROUPS || offset_count > MAX_OFFSETS || (offset_count && !offsets))
        return false;
    binding *kept = &state->bindings[index];
    if (group)
        state->api->BindGroupAddRef(group);
    if (kept->group)
        state->api->BindGroupRelease(kept->group);
    kept->group = group;
    kept->offset_count = offset_count;
    if (offset_count)
        memcpy(kept->offsets, offsets, offset_count * sizeof *offsets);
    return true;
}

bool lap_keep_push(lap_pass_state *state, const char *name) {
    if (state->depth == MAX_GROUP_DEPTH)
        return false;
    state->groups[state->depth++] = name;
    return true;
}

bool lap_keep_pop(lap_pass_state *state) {
    if (state->depth == 0)
        return false;
    state->depth--;
    return true;
}

void lap_unwind_state(const lap_pass_state *state, WGPUComputePassEncoder pass) {
    for (size_t level = 0; level < state->depth; level++)
        state->api->ComputePassEncoderPopDebugGroup(pass);
}

void lap_restore_state(const lap_pass_state *state, WGPUComputePassEncoder pass) {
    const lap_api *api = state->api;
    for (size_t level = 0; level < state->depth; level++)
        api->ComputePassEncoderPushDebugGroup(pass, lap_text_of(state->groups[level]));
    for (size_t index = 0; index < state->steps.count; index++) {
        const step *next = &state->steps.items[index];
        if (next->pipeline)
            api->ComputePassEncoderSetPipeline(pass, next->pipeline);
        else
            lap_set_immediates(api, pass, next->offset, next->size, next->bytes);
    }
    for (uint32_t index = 0; index < MAX_BIND_GROUPS; index++) {
        const binding *kept = &state->bindings[index];
        if (kept->group)
            api->ComputePassEncoderSetBindGroup(pass, index, kept->group, kept->offset_count,
                                                kept->offsets);
    }
}
