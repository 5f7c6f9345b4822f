#include "graph/timing.h"

#include "profiler/completion.h"
#include "profiler/profiler.h"
#include "webgpu/backend.h"

static const lap_plan *plan_of(const lap_timing *timing) {
    return timing->graph->compiled.plan;
}

bool lap_timing_check(const lap_timing *timing, gpulap_error *error) {
    const gpulap_profiler *profiler = timing->options->profiler;
    if (profiler && ((const lap_webgpu *)profiler->backend)->device != timing->graph->device)
        return LAP_REFUSE(error, ARGUMENT, "the profiler is for another device");
    return !profiler || !lap_completion_device_lost(profiler->completion) ||
           LAP_REFUSE(error, DEVICE_LOST, "the device is lost");
}

void lap_timing_begin(lap_timing *timing) {
    if (timing->options->time_cpu)
        timing->began_ns = lap_now();
    gpulap_begin_group(timing->options->profiler, timing->encoder, plan_of(timing)->public.id);
}

void lap_timing_end(lap_timing *timing, bool succeeded) {
    gpulap_end_group(timing->options->profiler, timing->encoder);
    if (succeeded && timing->options->time_cpu)
        timing->graph->encoding.cpu_ns = lap_now() - timing->began_ns;
}

void lap_timing_stale_read(lap_timing *timing, const gpulap_stale_read *read) {
    (void)timing, (void)read;
}

void lap_timing_skip_node(lap_timing *timing, uint32_t node) {
    (void)timing, (void)node;
}

bool lap_timing_may_share(const lap_timing *timing, uint32_t node) {
    (void)node;
    return !timing->options->profiler;
}

WGPUComputePassEncoder lap_timing_begin_compute_pass(lap_timing *timing, uint32_t node) {
    bool shared = !timing->options->separate_passes && lap_timing_may_share(timing, node);
    const char *label = shared ? plan_of(timing)->public.id : plan_of(timing)->nodes[node].id;
    return gpulap_begin_compute_pass(timing->options->profiler, timing->encoder,
                                     &(WGPUComputePassDescriptor){.label = lap_text(label)});
}

void lap_timing_end_compute_pass(lap_timing *timing, WGPUComputePassEncoder pass) {
    gpulap_end_compute_pass(timing->options->profiler, timing->encoder, pass);
}

WGPURenderPassEncoder lap_timing_begin_render_pass(lap_timing *timing, uint32_t node,
                                                   const WGPURenderPassDescriptor *descriptor) {
    (void)node;
    return gpulap_begin_render_pass(timing->options->profiler, timing->encoder, descriptor);
}

void lap_timing_end_render_pass(lap_timing *timing, WGPURenderPassEncoder pass) {
    gpulap_end_render_pass(timing->options->profiler, timing->encoder, pass);
}

void lap_timing_begin_node(lap_timing *timing, uint32_t node, const gpulap_node_context *context) {
    if (timing->options->time_cpu)
        timing->node_began_ns = lap_now();
    if (!context->compute && !context->render)
        gpulap_begin_copy(timing->options->profiler, timing->encoder,
                          plan_of(timing)->nodes[node].id);
}

void lap_timing_end_node(lap_timing *timing, uint32_t node, const gpulap_node_context *context) {
    if (!context->compute && !context->render)
        gpulap_end_copy(timing->options->profiler, timing->encoder);
    if (timing->options->time_cpu)
        timing->graph->compiled.encoded[node].cpu_ns = lap_now() - timing->node_began_ns;
}
