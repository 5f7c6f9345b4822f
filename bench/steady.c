/* What the profiler costs the CPU: allocations and waits in a steady frame, and a CPU scope. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <wgpu.h>

enum {
    FRAME_SCOPES = 100,
    SCOPE_ROUNDS = 2001
};

static _Atomic unsigned long allocations, waits;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_nanosleep(const struct timespec *duration, struct timespec *left);
int __wrap_nanosleep(const struct timespec *duration, struct timespec *left);
WGPUBool __real_wgpuDevicePoll(WGPUDevice device, WGPUBool wait, const WGPUSubmissionIndex *index);
WGPUBool __wrap_wgpuDevicePoll(WGPUDevice device, WGPUBool wait, const WGPUSubmissionIndex *index);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int __wrap_nanosleep(const struct timespec *duration, struct timespec *left) {
    waits++;
    return __real_nanosleep(duration, left);
}

WGPUBool __wrap_wgpuDevicePoll(WGPUDevice device, WGPUBool wait, const WGPUSubmissionIndex *index) {
    waits += wait;
    return __real_wgpuDevicePoll(device, wait, index);
}

static void *counting_reallocate(void *unused, void *block, size_t size) {
    (void)unused;
    if (size == 0) {
        free(block);
        return NULL;
    }
    allocations++;
    return realloc(block, size);
}

static void run_frames(const example_device *gpu, const workload *work, gpulap_profiler *profiler,
                       unsigned frames) {
    WGPUSubmissionIndex in_flight[FRAMES_IN_FLIGHT] = {0};
    for (unsigned frame = 0; frame < frames; frame++) {
        WGPUSubmissionIndex *oldest = &in_flight[frame % FRAMES_IN_FLIGHT];
        /* The program's own wait, which is not counted. */
        __real_wgpuDevicePoll(gpu->device, true, *oldest ? oldest : NULL);
        gpulap_cpu_scope encoding = gpulap_begin_cpu(profiler, "encode");
        WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(gpu->device, NULL);
        gpulap_begin_group(profiler, encoder, "all");
        for (unsigned pass = 0; pass < FRAME_PASSES; pass++) {
            WGPUComputePassDescriptor descriptor = {.label = pass_label(pass)};
            workload_run(work, gpulap_begin_compute_pass(profiler, encoder, &descriptor));
        }
        gpulap_end_group(profiler, encoder);
        WGPUCommandBuffer commands = gpulap_finish(profiler, encoder, NULL);
        *oldest = gpulap_submit_for_index(profiler, gpu->queue, 1, &commands);
        wgpuCommandBufferRelease(commands);
        wgpuCommandEncoderRelease(encoder);
        gpulap_end_cpu(profiler, encoding);
        gpulap_count(profiler, "passes", FRAME_PASSES);
        gpulap_end_frame(profiler);
        gpulap_live(profiler);
    }
}

static bool count_steady_frames(const example_device *gpu, const char *recording, unsigned frames) {
    workload work = workload_create(gpu, 4);
    bool timed = true;
    for (gpulap_detail detail = 0; detail <= GPULAP_DETAIL_FENCE; detail++) {
        gpulap_options options = {
            .recording = recording, .detail = detail, .allocator.reallocate = counting_reallocate};
        allocations = 0;
        gpulap_profiler *profiler = gpulap_create(gpu->adapter, gpu->device, &options, NULL);
        run_frames(gpu, &work, profiler, frames / 2);
        unsigned long at_first = allocations;
        allocations = waits = 0;
        run_frames(gpu, &work, profiler, frames);
        printf("  %-6s %lu allocations and %lu waits in %u frames (%lu allocations before them)\n",
               gpulap_detail_name(detail), allocations, waits, frames, at_first);
        timed &= profiler && gpulap_live(profiler)->frames_seen >= frames;
        gpulap_destroy(profiler, 10 * GPULAP_SECOND);
    }
    workload_release(&work);
    return timed;
}

static double median_ns(double *seconds) {
    return 1e9 * median(seconds, SCOPE_ROUNDS) / FRAME_SCOPES;
}

static void time_cpu_scope(const example_device *gpu) {
    static double reading[SCOPE_ROUNDS], scoping[SCOPE_ROUNDS], ending[SCOPE_ROUNDS];
    gpulap_profiler *profiler = gpulap_create(gpu->adapter, gpu->device, NULL, NULL);
    for (size_t round = 0; round < SCOPE_ROUNDS; round++) {
        double began = seconds_now();
        for (int read = 0; read < 2 * FRAME_SCOPES; read++)
            clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
        double read = seconds_now();
        for (int scope = 0; scope < FRAME_SCOPES; scope++)
            gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, "update physics"));
        double scoped = seconds_now();
        gpulap_end_frame(profiler);
        ending[round] = seconds_now() - scoped;
        scoping[round] = scoped - read;
        reading[round] = read - began;
    }
    gpulap_destroy(profiler, GPULAP_SECOND);
    double reads = median_ns(reading), scope = median_ns(scoping), end = median_ns(ending);
    printf("CPU scope, against two clock reads of %.0f ns together (target: at most 2)\n"
           "  %.2f  begin and end: %.0f ns\n"
           "  %.2f  with its share of gpulap_end_frame: %.0f ns\n",
           reads, scope / reads, scope, (scope + end) / reads, scope + end);
}

int main(int argc, char **argv) {
    example_device gpu;
    if (argc != 3 || !example_open(&gpu, true)) {
        fputs("Usage: bench-steady FRAMES RECORDING\n", stderr);
        return EXIT_FAILURE;
    }
    puts("Steady frames, recorded and summarised live (target: no allocation, no wait)");
    bool sound = count_steady_frames(&gpu, argv[2], (unsigned)strtoul(argv[1], NULL, 10));
    time_cpu_scope(&gpu);
    example_close(&gpu);
    return sound && gpu.errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
