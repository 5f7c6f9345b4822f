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

__attribute__((weak, visibility("default"))) bool
gpulap_capture_adopt(void *device, const char *build, void *sink);

/* What gpulap record sees of any other release of the library as it starts a profiler. */
STEP(other_release) {
    wgpuBufferRelease(make_buffer(WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst, 4));
    printf("adopted %d\n", gpulap_capture_adopt(gpu->device, "0.0.1+0", NULL));
}

STEP(profiled_frame) {
    advance_total(gpulap_begin_compute_pass(
        profiler, encoder(), &(WGPUComputePassDescriptor){.label = text(self->argument)}));
    WGPUCommandEncoder taken = take_encoder();
    gpulap_finish_and_submit(profiler, gpu->queue, taken);
    wgpuCommandEncoderRelease(taken);
    gpulap_end_frame(profiler);
}
