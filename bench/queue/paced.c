/* Usage: bench-paced STEPS SECONDS
 * Keeps the GPU busy with one pass a frame, uncapped but taking turns, until it has run that long
 * unfrozen. Prints the pass's time as JSON. */
#include "workload.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define PATIENCE_NS (60 * GPULAP_SECOND)

static double unfrozen_seconds(void) {
    return seconds_now() - (double)gpulap_frozen_ns() / GPULAP_SECOND;
}

static void run_frames(const example_device *gpu, const workload *work, gpulap_profiler *profiler,
                       double seconds) {
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    gpulap_ticket tickets[FRAMES_IN_FLIGHT] = {0};
    gpulap_pace *pace =
        gpulap_pace_create(&(gpulap_pace_options){.fps = -1, .profiler = profiler}, NULL);
    double until = unfrozen_seconds() + seconds;
    for (size_t frame = 0; frame < 8 || unfrozen_seconds() < until; frame++) {
        gpulap_wait(completion, tickets[frame % FRAMES_IN_FLIGHT], PATIENCE_NS);
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
        WGPUComputePassDescriptor descriptor = {.label = example_text("pass")};
        workload_run(work, gpulap_begin_compute_pass(profiler, encoder, &descriptor));
        gpulap_finish_and_submit(profiler, gpu->queue, encoder);
        wgpuCommandEncoderRelease(encoder);
        tickets[frame % FRAMES_IN_FLIGHT] = gpulap_take_ticket(completion);
        gpulap_end_frame(profiler);
        gpulap_pace_after(pace, GPULAP_NO_TIME);
    }
    gpulap_pace_finish(pace, true);
}

int main(int argc, char **argv) {
    static example_device gpu;
    if (argc != 3 || !example_open(&gpu, true))
        return EXIT_FAILURE;
    unsigned steps = (unsigned)strtoul(argv[1], NULL, 10);
    workload work = workload_create(&gpu, steps);
    gpulap_profiler *profiler =
        gpulap_create(gpu.adapter, gpu.device, &(gpulap_options){.window = 1 << 16}, NULL);
    run_frames(&gpu, &work, profiler, strtod(argv[2], NULL));
    const gpulap_summary *summary = gpulap_live(profiler);
    const gpulap_scope_summary *pass = summary ? gpulap_summary_find(summary, "pass") : NULL;
    bool timed = pass && pass->gpu.count > 0;
    if (timed)
        printf("{\"steps\": %u, \"p50_ns\": %" PRId64 ", \"p95_ns\": %" PRId64
               ", \"timed\": %" PRIu64 ", \"frames\": %" PRIu64 ", \"frozen_ms\": %" PRId64 "}\n",
               steps, pass->gpu.p50.ns, pass->gpu.p95.ns, summary->frames_timed,
               summary->frames_seen, gpulap_frozen_ns() / GPULAP_MILLISECOND);
    else
        fputs("bench-paced: the pass was never timed\n", stderr);
    gpulap_destroy(profiler, PATIENCE_NS);
    workload_release(&work);
    example_close(&gpu);
    return timed && gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
