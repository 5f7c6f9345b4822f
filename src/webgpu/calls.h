/* What the public calls and the capture library share. The profiler must be on this backend. */
#ifndef LAP_CALLS_H
#define LAP_CALLS_H

#include "profiler/hooks.h"
#include "webgpu/api.h"

static inline lap_label lap_label_of(lap_string text) {
    return (lap_label){LAP_STRING_PARTS(text)};
}

gpulap_status lap_add_timestamp_features(const lap_api *api, WGPUAdapter adapter,
                                         WGPUDeviceDescriptor *descriptor,
                                         gpulap_features *storage);

WGPUComputePassEncoder lap_begin_compute_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                              const WGPUComputePassDescriptor *descriptor);
WGPURenderPassEncoder lap_begin_render_pass(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                            const WGPURenderPassDescriptor *descriptor);

/* The next piece of a compute pass that is being split. */
WGPUComputePassEncoder lap_begin_piece(gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                                       lap_pass_stamps stamps);

/* Has a pass's end stamp taken ahead of work that has no begin stamp. */
void lap_settle_stamps(gpulap_profiler *profiler, WGPUCommandEncoder encoder);

#endif
