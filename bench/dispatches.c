/* Usage: bench-dispatches FRAMES DISPATCHES
 * Times work of 1 : 2 : 4 as passes and as dispatches in one pass, then frames of many dispatches.
 */
#include "workload.h"

#include <gpulap/dispatches.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LOADS = 3
};

typedef struct way {
    const char *name;
    gpulap_options options;
} way;

static const way ways[] = {{"passes", {.detail = GPULAP_DETAIL_SPANS}},
                           {"in-pass", {.detail = GPULAP_DETAIL_DISPATCHES}},
                           {"split", {.detail = GPULAP_DETAIL_DISPATCHES, .split_passes = true}}};
static const char *const labels[LOADS] = {"x1", "x2", "x4"};
static example_device gpu;

static void encode(gpulap_profiler *lap, WGPUCommandEncoder encoder, const workload *loads,
                   long count, bool one_pass) {
    gpulap_pass pass = {0};
    for (long index = 0; index < count; index++) {
        const workload *load = &loads[index % LOADS];
        const char *label = labels[index % LOADS];
        if (!pass.compute)
            pass = gpulap_open_compute_pass(
                lap, encoder, &(WGPUComputePassDescriptor){.label = example_text(label)});
        gpulap_set_compute_pipeline(&pass, load->pipeline, label);
        gpulap_set_bind_group(&pass, 0, load->bindings, 0, NULL);
        gpulap_dispatch(&pass, load->workgroups, 1, 1);
        if (!one_pass)
            gpulap_close_pass(&pass);
    }
    gpulap_close_pass(&pass);
}

/* The caller destroys the profiler. */
static gpulap_profiler *run(way method, const workload *loads, long frames, long count) {
    method.options.window = 4096;
    gpulap_profiler *lap = gpulap_create(gpu.adapter, gpu.device, &method.options, NULL);
    gpulap_completion *done = gpulap_profiler_completion(lap);
    gpulap_ticket tickets[FRAMES_IN_FLIGHT] = {0};
    for (long frame = 0; lap && frame < frames; frame++) {
        if (frame >= FRAMES_IN_FLIGHT)
            gpulap_wait(done, tickets[frame % FRAMES_IN_FLIGHT], 60 * GPULAP_SECOND);
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu.device, NULL);
        encode(lap, encoder, loads, count, method.options.detail == GPULAP_DETAIL_DISPATCHES);
        gpulap_finish_and_submit(lap, gpu.queue, encoder);
        wgpuCommandEncoderRelease(encoder);
        tickets[frame % FRAMES_IN_FLIGHT] = gpulap_take_ticket(done);
        gpulap_end_frame(lap);
    }
    if (!lap || gpulap_flush(lap, 60 * GPULAP_SECOND) != GPULAP_OK || !gpulap_live(lap))
        exit(EXIT_FAILURE);
    return lap;
}

/* The rows of the three loads are the last three. */
static const gpulap_scope_summary *row_of(const gpulap_summary *live, size_t load) {
    return gpulap_summary_scope(live, live->scope_count - LOADS + load);
}

static void compare(const workload *loads, long frames) {
    double as_passes[LOADS];
    puts(
        "Work of 1 : 2 : 4 in one pass, against the same in passes of its own (target: within 2%)");
    for (size_t index = 0; index < sizeof ways / sizeof *ways; index++) {
        gpulap_profiler *lap = run(ways[index], loads, frames, FRAME_PASSES);
        const gpulap_summary *live = gpulap_live(lap);
        printf("  %-8s", ways[index].name);
        for (size_t load = 0; load < LOADS; load++) {
            double ns = (double)row_of(live, load)->gpu.p50.ns;
            if (index == 0)
                as_passes[load] = ns;
            printf("  %.4f (%.1f µs)", ns / as_passes[load], ns / 1000);
        }
        puts("");
        gpulap_destroy(lap, 0);
    }
}

static void crowd(const workload *loads, long frames, long count) {
    printf("%ld small dispatches a frame, in one pass (target: no sample lost)\n", count);
    for (size_t index = 1; index < sizeof ways / sizeof *ways; index++) {
        gpulap_profiler *lap = run(ways[index], loads, frames, count);
        const gpulap_summary *live = gpulap_live(lap);
        uint64_t timed = 0, wanted = (uint64_t)count * (frames - live->undisturbed.count);
        for (size_t load = 0; load < LOADS; load++)
            timed += row_of(live, load)->calls - row_of(live, load)->unmeasured;
        printf("  %-8s  %" PRIu64 " of %" PRIu64
               " timed; a frame takes %.2f times its undisturbed %.2f ms\n",
               ways[index].name, timed, wanted,
               (double)live->gpu.p50.ns / (double)live->undisturbed.p50.ns,
               (double)live->undisturbed.p50.ns / 1e6);
        gpulap_destroy(lap, 0);
    }
}

int main(int argc, char **argv) {
    long frames = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    long count = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (frames < 3 || count < LOADS || !example_open(&gpu, true))
        return EXIT_FAILURE;
    workload heavy[LOADS], light[LOADS];
    for (unsigned load = 0; load < LOADS; load++) {
        heavy[load] = workload_create(&gpu, 4000U << load);
        light[load] = workload_create(&gpu, 4);
    }
    compare(heavy, frames);
    crowd(light, frames, count);
    for (unsigned load = 0; load < LOADS; load++) {
        workload_release(&heavy[load]);
        workload_release(&light[load]);
    }
    example_close(&gpu);
    return gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
