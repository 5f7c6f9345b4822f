/* Steps for the one program here that times itself. */
#include "gpu.h"

#include <gpulap/webgpu.h>

static gpulap_profiler *profiler;

/* The argument names its own recording. */
STEP(profile) {
    profiler = gpulap_create(gpu->adapter, gpu->device,
                             &(gpulap_options){.recording = text(self->argument).data}, NULL);
    run_steps(self->block);
    printf("profiled %d\n", gpulap_destroy(profiler, 60 * GPULAP_SECOND));
}

STEP(profiled_frame) {
    advance_total(gpulap_begin_compute_pass(
        profiler, encoder(), &(WGPUComputePassDescriptor){.label = text(self->argument)}));
    WGPUCommandEncoder taken = take_encoder();
    gpulap_finish_and_submit(profiler, gpu->queue, taken);
    wgpuCommandEncoderRelease(taken);
    gpulap_end_frame(profiler);
}
