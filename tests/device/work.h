/* Work for a rig, encoded through its profiler, which may be NULL. Its cost grows with `units`. */
#ifndef WORK_H
#define WORK_H

#include "rig.h"

WGPUCommandEncoder new_encoder(const test_rig *rig);
/* Also releases the encoder. */
void submit(test_rig *rig, WGPUCommandEncoder encoder);

void dispatch(const test_rig *rig, WGPUComputePassEncoder pass, size_t buffer, uint32_t units);
void draw(const test_rig *rig, WGPURenderPassEncoder pass, uint32_t units);

WGPUComputePassEncoder begin_compute(test_rig *rig, WGPUCommandEncoder encoder, const char *name);
WGPURenderPassEncoder begin_render(test_rig *rig, WGPUCommandEncoder encoder, const char *name,
                                   const render_writes *own_stamps);
/* Also release the pass. */
void end_compute(test_rig *rig, WGPUCommandEncoder encoder, WGPUComputePassEncoder pass);
void end_render(test_rig *rig, WGPUCommandEncoder encoder, WGPURenderPassEncoder pass);

/* Whole passes, ended without gpulap. */
void compute_pass(test_rig *rig, WGPUCommandEncoder encoder, const char *name, size_t buffer,
                  uint32_t units);
void render_pass(test_rig *rig, WGPUCommandEncoder encoder, const char *name, uint32_t units);

/* One compute pass, named "pass", in a submit of its own. */
void submit_pass(test_rig *rig);

/* One scope of each kind, in one submit:
 *     cpu
 *     group
 *         compute
 *             dispatches
 *         render
 *             draws
 *     copy
 * It changes buffer 0 and the target, and copies the target to buffer 1. */
void submit_every_kind(test_rig *rig);

/* Waits for the queue, without gpulap. */
void read_buffer(const test_rig *rig, size_t buffer, void *to, size_t bytes);

#endif
