/* The work that the benchmarks time. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "device.h"
#include "figures.h"

enum {
    FRAME_PASSES = 33,
    FRAMES_IN_FLIGHT = 2
};

typedef struct workload {
    WGPUComputePipeline pipeline;
    WGPUBindGroup bindings;
    uint32_t workgroups;
} workload;

/* Each of 64 threads in a workgroup takes this many dependent steps. A GPU gets 4,096 workgroups;
 * a software device gets one. */
workload workload_create(const example_device *gpu, unsigned steps);
void workload_release(workload *work);

void workload_dispatch(const workload *work, WGPUComputePassEncoder pass);

/* Fills the pass, ends it and releases it. */
void workload_run(const workload *work, WGPUComputePassEncoder pass);

WGPUStringView pass_label(unsigned pass);

#endif
