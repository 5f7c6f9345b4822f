#include "doctor/rig.h"

#include "base/platform.h"
#include "console/complaints.h"

#include <gpulap/profiler.h>
#include <stdio.h>
#include <sys/resource.h>

enum {
    WORKGROUP = 64,
    WIDE_WORKGROUPS = 2048,
    /* Longer than a frame of a program that draws at 60 Hz. */
    PROBE_NS = 20 * GPULAP_MILLISECOND,
    WAKING_TRIPS = 2,
    LEAST_TRIPS = 3
};
static const int64_t patience_ns = 20 * GPULAP_SECOND;

static const char shader[] = "@group(0) @binding(0) var<storage, read_write> cells: array<u32>;\n"
                             "@group(0) @binding(1) var<uniform> steps: u32;\n"
                             "@compute @workgroup_size(64)\n"
                             "fn churn(@builtin(global_invocation_id) id: vec3u) {\n"
                             "    var cell = cells[id.x] + id.x;\n"
                             "    for (var done = 0u; done < steps; done++) {\n"
                             "        cell = (cell ^ (cell >> 13u)) * 1664525u + 1013904223u;\n"
                             "    }\n"
                             "    cells[id.x] = cell;\n"
                             "}\n";

static void take_frame(void *user, const gpulap_frame *frame) {
    lap_attempt *attempt = &((lap_rig *)user)->latest;
    for (size_t index = 0; index < LAP_LANES && index < frame->span_count; index++)
        attempt->spans[index] = *gpulap_frame_span(frame, index);
    attempt->clock = frame->clock;
}

WGPUBuffer lap_make_buffer(const lap_rig *rig, WGPUBufferUsage usage, uint64_t size) {
    return wgpuDeviceCreateBuffer(rig->gpu.device,
                                  &(WGPUBufferDescriptor){.usage = usage, .size = size});
}

static void make_lane(lap_rig *rig, size_t lane) {
    WGPUBindGroupEntry entries[] = {
        {.binding = 0, .size = sizeof(uint32_t) * WORKGROUP * WIDE_WORKGROUPS},
        {.binding = 1, .size = 16}};
    entries[0].buffer = lap_make_buffer(rig, WGPUBufferUsage_Storage, entries[0].size);
    entries[1].buffer = rig->lanes[lane].steps =
        lap_make_buffer(rig, WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst, entries[1].size);
    WGPUBindGroupLayout layout = wgpuComputePipelineGetBindGroupLayout(rig->pipeline, 0);
    rig->lanes[lane].bindings = wgpuDeviceCreateBindGroup(
        rig->gpu.device,
        &(WGPUBindGroupDescriptor){.layout = layout, .entryCount = 2, .entries = entries});
    wgpuBindGroupLayoutRelease(layout);
    wgpuBufferRelease(entries[0].buffer);
}

bool lap_open_rig(lap_rig *rig, bool timestamps) {
    if (!example_open(&rig->gpu, timestamps))
        return false;
    gpulap_error error;
    rig->profiler = gpulap_create(rig->gpu.adapter, rig->gpu.device,
                                  &(gpulap_options){.on_frame = take_frame, .user = rig}, &error);
    if (!rig->profiler)
        return lap_complain(false, "%s", error.message);
    WGPUShaderModule module = example_shader(&rig->gpu, shader);
    rig->pipeline = wgpuDeviceCreateComputePipeline(
        rig->gpu.device, &(WGPUComputePipelineDescriptor){
                             .compute = {.module = module, .entryPoint = example_text("churn")}});
    wgpuShaderModuleRelease(module);
    for (size_t lane = 0; lane < LAP_LANES && rig->gpu.errors == 0; lane++)
        make_lane(rig, lane);
    return rig->gpu.errors == 0;
}

void lap_close_rig(lap_rig *rig) {
    gpulap_destroy(rig->profiler, GPULAP_SECOND);
    for (size_t lane = 0; lane < LAP_LANES && rig->lanes[lane].bindings; lane++) {
        wgpuBindGroupRelease(rig->lanes[lane].bindings);
        wgpuBufferRelease(rig->lanes[lane].steps);
    }
    if (rig->pipeline)
        wgpuComputePipelineRelease(rig->pipeline);
    example_close(&rig->gpu);
}

/* It spins, since a sleep would be longer than what it measures. */
bool lap_await_work(lap_rig *rig) {
    gpulap_completion *completion = gpulap_profiler_completion(rig->profiler);
    gpulap_ticket ticket = gpulap_take_ticket(completion);
    gpulap_work work;
    for (int64_t began_ns = lap_now();
         (work = gpulap_test(completion, ticket)) == GPULAP_WORK_PENDING &&
         lap_now() - began_ns < patience_ns;) {
    }
    rig->failed |= work != GPULAP_WORK_DONE;
    return !rig->failed;
}

static void set_steps(lap_rig *rig, lap_work work) {
    if (rig->failed || rig->lanes[work.lane].written_steps == work.steps)
        return;
    rig->lanes[work.lane].written_steps = work.steps;
    wgpuQueueWriteBuffer(rig->gpu.queue, rig->lanes[work.lane].steps, 0, &work.steps,
                         sizeof work.steps);
    wgpuQueueSubmit(rig->gpu.queue, 0, NULL);
    lap_await_work(rig);
}

static void encode(const lap_rig *rig, gpulap_profiler *profiler, WGPUCommandEncoder encoder,
                   lap_work work) {
    uint32_t wide = rig->gpu.software ? 16 : WIDE_WORKGROUPS;
    WGPUComputePassEncoder pass = gpulap_begin_compute_pass(profiler, encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, rig->pipeline);
    wgpuComputePassEncoderSetBindGroup(pass, 0, rig->lanes[work.lane].bindings, 0, NULL);
    wgpuComputePassEncoderDispatchWorkgroups(pass, work.wide ? wide : 1, 1, 1);
    gpulap_end_compute_pass(profiler, encoder, pass);
    wgpuComputePassEncoderRelease(pass);
}

lap_attempt lap_attempt_work(lap_rig *rig, const lap_work *works, size_t count, size_t times,
                             bool stamped) {
    lap_attempt *attempt = &rig->latest;
    *attempt = (lap_attempt){.clock.uncertainty_ns = GPULAP_NO_TIME};
    for (size_t index = 0; index < LAP_LANES; index++)
        attempt->spans[index].reason = GPULAP_REASON_UNFINISHED;
    for (size_t index = 0; index < count; index++)
        set_steps(rig, works[index]);
    if (rig->failed)
        return *attempt;
    gpulap_profiler *profiler = stamped ? rig->profiler : NULL;
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(rig->gpu.device, NULL);
    for (size_t index = 0; index < count * times; index++)
        encode(rig, profiler, encoder, works[index % count]);
    WGPUCommandBuffer commands = gpulap_finish(profiler, encoder, NULL);
    attempt->submitted_ns = lap_now();
    gpulap_submit(profiler, rig->gpu.queue, 1, &commands);
    attempt->done = lap_await_work(rig);
    attempt->seen_done_ns = lap_now();
    wgpuCommandBufferRelease(commands);
    wgpuCommandEncoderRelease(encoder);
    gpulap_end_frame(profiler);
    rig->failed |= gpulap_flush(profiler, patience_ns) != GPULAP_OK;
    return *attempt;
}

static long preemptions(void) {
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nivcsw : 0;
}

/* A trip in which this thread lost its CPU says nothing of the GPU, and is left out. */
void lap_take_probe(lap_rig *rig, lap_probe *probe) {
    *probe = (lap_probe){.software = rig->gpu.software};
    snprintf(probe->device, sizeof probe->device, "%s", rig->gpu.name);
    for (int trip = 0; trip < WAKING_TRIPS; trip++)
        lap_attempt_work(rig, &(lap_work){0}, 1, 1, false);
    int64_t began_ns = lap_now();
    while (probe->count < LAP_MAX_TRIPS && !rig->failed &&
           (probe->count < LEAST_TRIPS || lap_now() - began_ns < PROBE_NS)) {
        long before = preemptions();
        lap_attempt trip = lap_attempt_work(rig, &(lap_work){0}, 1, 1, false);
        if (trip.done && (preemptions() == before || lap_now() - began_ns > 5 * (int64_t)PROBE_NS))
            probe->trips_ns[probe->count++] = (double)(trip.seen_done_ns - trip.submitted_ns);
    }
}
