/* A device, and work of any length to try its clock with. */
#ifndef LAP_DOCTOR_RIG_H
#define LAP_DOCTOR_RIG_H

#include "device.h"
#include "timeline/sharing.h"

/* The lanes share nothing that is written, so a device is free to run them at once. */
enum {
    LAP_LANES = 2
};

typedef struct lap_work {
    unsigned lane;
    uint32_t steps;
    bool wide; /* Enough to fill a GPU, and not one workgroup. */
} lap_work;

/* What a submit of one or two passes showed. */
typedef struct lap_attempt {
    bool done;
    int64_t submitted_ns, seen_done_ns; /* On the CPU's clock. */
    gpulap_span spans[LAP_LANES];
    gpulap_clock_offset clock;
} lap_attempt;

typedef struct lap_rig {
    example_device gpu;
    gpulap_profiler *profiler;
    WGPUComputePipeline pipeline;
    struct {
        WGPUBuffer steps;
        WGPUBindGroup bindings;
        uint32_t written_steps;
    } lanes[LAP_LANES];
    lap_attempt latest;
    bool failed; /* The device was lost, or stopped answering. Nothing more is submitted. */
} lap_rig;

/* Says why, if it fails. *rig starts zeroed, must not move, and is to be closed in either case. */
bool lap_open_rig(lap_rig *rig, bool timestamps);
void lap_close_rig(lap_rig *rig);

WGPUBuffer lap_make_buffer(const lap_rig *rig, WGPUBufferUsage usage, uint64_t size);

/* Blocks until all that was submitted is done. False if the device failed. */
bool lap_await_work(lap_rig *rig);

/* Each of these blocks. The passes of `works` are repeated `times` over, in one submit. */
lap_attempt lap_attempt_work(lap_rig *rig, const lap_work *works, size_t count, size_t times,
                             bool stamped);
void lap_take_probe(lap_rig *rig, lap_probe *probe);

#endif
