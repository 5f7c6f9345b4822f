/* Objects, passes and requests of gpulap's own, which the backend and its implementations share. */
#ifndef LAP_WEBGPU_OWN_WORK_H
#define LAP_WEBGPU_OWN_WORK_H

#include "webgpu/backend.h"

/* As the backend's `create`, but takes the device to be alive. */
void *lap_create_unchecked(lap_webgpu *gpu, lap_object type, uint32_t size);

/* Returns false when out of memory. */
bool lap_start_probing(lap_webgpu *gpu);
/* Returns false, having done nothing, while the last probe is unanswered. */
bool lap_probe_queue(lap_webgpu *gpu);

static inline lap_answer lap_probe_answer(const lap_webgpu *gpu) {
    return gpu->probe->items->answer;
}

void lap_encode_empty_pass(const lap_api *api, WGPUCommandEncoder encoder, lap_pass_stamps stamps);

#endif
