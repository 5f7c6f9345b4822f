/* What has been set on a compute pass, so that it can be set again on the next. It holds a
 * reference to each object, which the program may release as soon as it has set it. */
#ifndef LAP_PASS_STATE_H
#define LAP_PASS_STATE_H

#include "webgpu/api.h"

typedef struct lap_pass_state lap_pass_state;

/* NULL when out of memory. Both arguments are borrowed. */
lap_pass_state *lap_pass_state_create(const lap_api *api, const gpulap_allocator *allocator);
void lap_pass_state_destroy(lap_pass_state *state);

/* Each returns false, and leaves the state as it was, if it cannot keep this. */
bool lap_keep_pipeline(lap_pass_state *state, WGPUComputePipeline pipeline);
bool lap_keep_bind_group(lap_pass_state *state, uint32_t index, WGPUBindGroup group,
                         size_t offset_count, const uint32_t *offsets);
bool lap_keep_immediates(lap_pass_state *state, uint32_t offset, uint32_t size, const void *data);
/* The name is borrowed. */
bool lap_keep_push(lap_pass_state *state, const char *name);
bool lap_keep_pop(lap_pass_state *state);

/* Pops the open debug groups, so that the pass can end. */
void lap_unwind_state(const lap_pass_state *state, WGPUComputePassEncoder pass);
void lap_restore_state(const lap_pass_state *state, WGPUComputePassEncoder pass);

#endif
