/* The dispatches detail on webgpu.h, for the public calls and the capture library. These only
 * watch: after each, the caller makes the program's own call, on pass->compute or pass->render. All
 * do nothing for a pass whose work is not being timed. */
#ifndef LAP_WEBGPU_DISPATCHES_H
#define LAP_WEBGPU_DISPATCHES_H

#include "profiler/dispatches.h"
#include "webgpu/api.h"

#include <gpulap/dispatches.h>

/* For a pass that has just begun, with a NULL for the kind that it is not. The result has the
 * caller's reference, and may swap it for another pass's. */
gpulap_pass lap_watch_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                           WGPUComputePassEncoder compute, WGPURenderPassEncoder render);
/* Leaves the pass open. */
void lap_unwatch_pass(gpulap_pass *pass);

/* A render pass gives only the name. */
void lap_see_pipeline(gpulap_pass *pass, WGPUComputePipeline pipeline, const char *name);
void lap_see_bind_group(gpulap_pass *pass, uint32_t index, WGPUBindGroup group, size_t offset_count,
                        const uint32_t *offsets);
void lap_see_immediates(gpulap_pass *pass, uint32_t offset, uint32_t size, const void *data);
void lap_see_push(gpulap_pass *pass, lap_label label);
void lap_see_pop(gpulap_pass *pass);
/* For state that cannot be set again. */
void lap_keep_whole(gpulap_pass *pass);

/* Around a dispatch or draw. A NULL pipeline in `work` means the one that is set. */
void lap_before_work(gpulap_pass *pass, lap_dispatch work);
void lap_after_work(gpulap_pass *pass);

/* Adds to the pass's workload at any detail, if it is `counted`. */
void lap_count_work(gpulap_pass *pass, const lap_workload *work);

#endif
