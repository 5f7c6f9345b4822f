/* Runs one frame loop, timed in one way, and prints its wall time a frame in microseconds. */
#include "by_hand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wgpu.h>

static const char usage[] =
    "Usage: bench-frames METHOD STEPS SECONDS RECORDING\n"
    "METHOD is none, hand-spans, hand-laps, hand-wait, budget (1%), or one of gpulap's details.\n";

typedef struct frame_loop {
    example_device gpu;
    workload work;
    gpulap_profiler *profiler;
    by_hand hand;
    bool waits_each_frame;
    uint64_t frames;
    WGPUSubmissionIndex in_flight[FRAMES_IN_FLIGHT];
} frame_loop;

static void run_frame(frame_loop *loop) {
    WGPUSubmissionIndex *oldest = &loop->in_flight[loop->frames++ % FRAMES_IN_FLIGHT];
    if (*oldest)
        wgpuDevicePoll(loop->gpu.device, true, oldest);
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(loop->gpu.device, NULL);
    for (unsigned pass = 0; pass < FRAME_PASSES; pass++) {
        WGPUComputePassTimestampWrites writes = by_hand_writes(&loop->hand, pass);
        WGPUComputePassDescriptor descriptor = {
            .label = pass_label(pass), .timestampWrites = loop->hand.stamps ? &writes : NULL};
        workload_run(&loop->work, gpulap_begin_compute_pass(loop->profiler, encoder, &descriptor));
    }
    if (loop->hand.stamps)
        by_hand_resolve(&loop->hand, encoder);
    WGPUCommandBuffer commands = gpulap_finish(loop->profiler, encoder, NULL);
    *oldest = gpulap_submit_for_index(loop->profiler, loop->gpu.queue, 1, &commands);
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    if (loop->hand.stamps)
        by_hand_read(&loop->hand);
    if (loop->waits_each_frame)
        wgpuDevicePoll(loop->gpu.device, true, NULL);
    gpulap_end_frame(loop->profiler);
}

static double seconds_a_frame(frame_loop *loop, double seconds) {
    uint64_t first = loop->frames;
    double began = seconds_now();
    do
        run_frame(loop);
    while (seconds_now() < began + seconds);
    wgpuDevicePoll(loop->gpu.device, true, NULL);
    return (seconds_now() - began) / (double)(loop->frames - first);
}

static bool start_method(frame_loop *loop, const char *method, const char *recording) {
    gpulap_options options = {.recording = recording,
                              .overhead = strcmp(method, "budget") == 0 ? 0.01 : 0};
    if (options.overhead > 0 || gpulap_detail_from_name(method, &options.detail)) {
        loop->profiler = gpulap_create(loop->gpu.adapter, loop->gpu.device, &options, NULL);
        return loop->profiler != NULL;
    }
    bool ends_only = strcmp(method, "hand-laps") == 0;
    loop->waits_each_frame = strcmp(method, "hand-wait") == 0;
    if (ends_only || loop->waits_each_frame || strcmp(method, "hand-spans") == 0)
        loop->hand = by_hand_create(&loop->gpu, ends_only);
    return loop->hand.stamps || strcmp(method, "none") == 0;
}

/* A method that skipped frames would look cheap. */
static bool timed_every_frame(frame_loop *loop) {
    if (loop->hand.stamps)
        return loop->hand.frames_read == loop->frames && loop->hand.ticks[FRAME_PASSES] != 0;
    gpulap_flush(loop->profiler, 10 * GPULAP_SECOND);
    const gpulap_summary *live = gpulap_live(loop->profiler);
    if (live && live->info->overhead_budget > 0)
        return live->frames_timed + live->info->frames_unsampled == loop->frames;
    return !live || (live->frames_timed == loop->frames && !live->info->late_resolve &&
                     live->info->detail == live->info->requested);
}

int main(int argc, char **argv) {
    static frame_loop loop;
    if (argc != 5 || !example_open(&loop.gpu, strcmp(argv[1], "none") != 0) ||
        !start_method(&loop, argv[1], argv[4])) {
        fputs(usage, stderr);
        return EXIT_FAILURE;
    }
    loop.work = workload_create(&loop.gpu, (unsigned)strtoul(argv[2], NULL, 10));
    double seconds = strtod(argv[3], NULL);
    seconds_a_frame(&loop, seconds / 4);
    printf("%.2f\n", 1e6 * seconds_a_frame(&loop, seconds));

    bool sound = timed_every_frame(&loop) && loop.gpu.errors == 0;
    if (!sound)
        fprintf(stderr, "%s did not time every frame\n", argv[1]);
    gpulap_destroy(loop.profiler, GPULAP_SECOND);
    if (loop.hand.stamps)
        by_hand_release(&loop.hand);
    workload_release(&loop.work);
    example_close(&loop.gpu);
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
