#include "graph/timing.h"

#include "base/random.h"
#include "graph/workloads.h"
#include "profiler/completion.h"
#include "profiler/graph_hooks.h"
#include "profiler/profiler.h"
#include "webgpu/backend.h"
#include "webgpu/informant.h"

#include <stdio.h>

static const lap_plan *plan_of(const lap_graph_timing *timing) {
    return timing->graph->compiled.plan;
}

gpulap_inspector *lap_timing_inspector(const gpulap_encode_options *options) {
    return LAP_OWN(options->observer.inspector) ? options->observer.inspector
                                                : gpulap_profiler_inspector(options->profiler);
}

bool lap_timing_check(const lap_graph_timing *timing, gpulap_error *error) {
    const gpulap_encode_options *options = timing->options;
    gpulap_profiler *profiler = options->profiler;
    if ((unsigned)options->node_timing > GPULAP_NODES_NEVER)
        return LAP_REFUSE(error, ARGUMENT, "%d is not a gpulap_node_timing", options->node_timing);
    if (!lap_observer_fits(options->observer, &plan_of(timing)->public))
        return LAP_REFUSE(error, ARGUMENT, "the observer is another graph's");
    if (!profiler)
        return true;
    if (!LAP_OWN(profiler))
        return LAP_REFUSE(error, DEVICE_LOST, "the profiler's device did not survive a fork");
    if (((const lap_webgpu *)profiler->backend)->device != timing->graph->device)
        return LAP_REFUSE(error, ARGUMENT, "the profiler is for another device");
    if (lap_timing_inspector(options) != gpulap_profiler_inspector(profiler))
        return LAP_REFUSE(error, ARGUMENT, "the observer is not from the profiler's inspector");
    return !lap_completion_device_lost(profiler->completion) ||
           LAP_REFUSE(error, DEVICE_LOST, "the device is lost");
}

/* Whether the next node to run after this one is a compute node. */
static bool compute_follows(const gpulap_graph *graph, uint32_t node) {
    const gpulap_encoded_node *nodes = graph->compiled.encoded;
    while (++node < graph->encoding.node_count && nodes[node].outcome == GPULAP_SKIPPED) {
    }
    return node < graph->encoding.node_count && nodes[node].kind == GPULAP_KIND_COMPUTE;
}

/* Counts the compute passes that there would be with no timing. Returns whether any is shared. */
static bool count_passes(lap_graph_timing *timing) {
    bool shares = false;
    const gpulap_graph *graph = timing->graph;
    for (uint32_t node = 0; node < graph->encoding.node_count; node++) {
        const gpulap_encoded_node *encoded = &graph->compiled.encoded[node];
        if (encoded->kind != GPULAP_KIND_COMPUTE || encoded->outcome == GPULAP_SKIPPED)
            continue;
        bool joined = !timing->options->separate_passes && compute_follows(graph, node);
        timing->untimed_passes += !joined;
        shares |= joined;
    }
    return shares;
}

static lap_node_method choose_method(lap_graph_timing *timing, lap_stamping stamping) {
    gpulap_node_timing wish = timing->options->node_timing;
    if (!count_passes(timing))
        return LAP_BY_PASS;
    if (wish == GPULAP_NODES_NEVER)
        return LAP_UNTIMED;
    /* A reference frame is to show the work undisturbed. */
    if (stamping.reason == GPULAP_REASON_REFERENCE && !stamping.in_pass)
        return wish == GPULAP_NODES_ALWAYS ? LAP_BY_PASS : LAP_UNTIMED;
    if (stamping.in_pass || stamping.reason != GPULAP_MEASURED)
        return LAP_IN_PASS;
    /* Half the encodings, and the first, in no pattern that a workload could share. */
    uint64_t *random = &timing->graph->random;
    bool splits = wish == GPULAP_NODES_ALWAYS || *random == 0 || *random >> 63;
    lap_random(random);
    return splits ? LAP_BY_PASS : LAP_UNTIMED;
}

void lap_timing_begin(lap_graph_timing *timing) {
    const gpulap_encode_options *options = timing->options;
    timing->reads_clock = options->time_cpu || lap_timing_inspector(options);
    if (timing->reads_clock)
        timing->began_ns = lap_now();
    timing->unstamped = GPULAP_REASON_DETAIL;
    if (options->profiler) {
        lap_stamping stamping =
            lap_begin_graph(options->profiler, timing->encoder, plan_of(timing)->public.id,
                            options->max_stamps ? options->max_stamps : UINT32_MAX);
        /* A reference frame brings each node's CPU time, and why it has no other, as it comes. */
        timing->unstamped =
            stamping.reason == GPULAP_REASON_REFERENCE ? GPULAP_MEASURED : stamping.reason;
        timing->method = choose_method(timing, stamping);
    }
}

static int64_t node_cpu_ns(const void *nodes, uint32_t node) {
    return ((const gpulap_encoded_node *)nodes)[node].cpu_ns;
}

static lap_node_times node_times(const lap_graph_timing *timing) {
    return (lap_node_times){timing->graph->compiled.encoded, node_cpu_ns};
}

static void remark_on_stale_read(gpulap_inspector *inspector, const lap_plan *plan,
                                 const gpulap_stale_read *read) {
    char text[5 * LAP_MAX_NAME_BYTES];
    snprintf(text, sizeof text, "'%s' read '%s' after its writer '%s' was skipped, in '%s'",
             plan->nodes[read->reader].id, plan->resources[read->resource].id,
             plan->nodes[read->writer].id, plan->public.id);
    lap_remark_on(inspector, GPULAP_ACTIVITY_STALE_READ, text);
}

/* Its nodes go untimed only this once. They still get spans, so that a recording counts them. */
static bool is_control(const lap_graph_timing *timing) {
    return timing->options->profiler && timing->method == LAP_UNTIMED &&
           timing->options->node_timing == GPULAP_NODES_AUTOMATIC;
}

static lap_graph_run observe(lap_graph_timing *timing) {
    gpulap_encoding *encoding = &timing->graph->encoding;
    const lap_compiled *compiled = &timing->graph->compiled;
    const gpulap_plan *plan = &compiled->plan->public;
    lap_graph_run run = {
        .plan = plan,
        .first = !timing->graph->encoded_before,
        .control = is_control(timing),
        .compile_ns = plan->compile_ns,
        .cpu_ns = encoding->cpu_ns,
        .times_nodes = timing->method != LAP_UNTIMED,
        .passes = encoding->compute_passes,
        .untimed_passes = timing->untimed_passes,
        .stale_reads = encoding->stale_read_count,
    };
    gpulap_observer observer = {lap_timing_inspector(timing->options),
                                timing->options->observer.number};
    if (encoding->stale_read_count)
        remark_on_stale_read(observer.inspector, compiled->plan, compiled->stale_reads);
    lap_observe_run(observer, &run, node_times(timing), timing->unstamped);
    encoding->id = (gpulap_encoding_id){{observer.inspector, run.observer}, run.number};
    return run;
}

void lap_timing_end(lap_graph_timing *timing, bool succeeded) {
    if (succeeded && timing->reads_clock)
        timing->graph->encoding.cpu_ns = lap_now() - timing->began_ns;
    bool observed = succeeded && lap_timing_inspector(timing->options);
    lap_graph_run run = observed ? observe(timing) : (lap_graph_run){0};
    timing->graph->encoded_before |= succeeded;
    uint32_t passes = timing->graph->encoding.compute_passes;
    if (timing->options->node_timing == GPULAP_NODES_AUTOMATIC && timing->method == LAP_BY_PASS &&
        passes > timing->untimed_passes)
        lap_discount_passes(timing->options->profiler, timing->encoder,
                            passes - timing->untimed_passes);
    if (timing->options->profiler)
        lap_end_graph(timing->options->profiler, timing->encoder, observed ? &run : NULL,
                      node_times(timing));
}

static void mark(lap_graph_timing *timing, uint32_t node) {
    if (timing->method == LAP_UNTIMED && !is_control(timing))
        return;
    if (lap_mark_node(timing->options->profiler, timing->encoder, node) && !is_control(timing)) {
        timing->graph->compiled.encoded[node].timestamped = true;
        timing->graph->encoding.timestamped++;
    }
}

bool lap_timing_may_share(const lap_graph_timing *timing) {
    return timing->method != LAP_BY_PASS;
}

WGPUComputePassEncoder lap_timing_begin_compute_pass(lap_graph_timing *timing, uint32_t node) {
    timing->in_shared_pass = !timing->options->separate_passes && lap_timing_may_share(timing) &&
                             compute_follows(timing->graph, node);
    const char *label = timing->in_shared_pass ? "shared pass" : plan_of(timing)->nodes[node].id;
    WGPUComputePassEncoder pass =
        gpulap_begin_compute_pass(timing->options->profiler, timing->encoder,
                                  &(WGPUComputePassDescriptor){.label = lap_text_of(label)});
    if (!timing->in_shared_pass)
        mark(timing, node);
    return pass;
}

void lap_timing_end_compute_pass(lap_graph_timing *timing, WGPUComputePassEncoder pass) {
    gpulap_end_compute_pass(timing->options->profiler, timing->encoder, pass);
}

WGPURenderPassEncoder lap_timing_begin_render_pass(lap_graph_timing *timing, uint32_t node,
                                                   const WGPURenderPassDescriptor *descriptor) {
    WGPURenderPassEncoder pass =
        gpulap_begin_render_pass(timing->options->profiler, timing->encoder, descriptor);
    mark(timing, node);
    return pass;
}

void lap_timing_end_render_pass(lap_graph_timing *timing, WGPURenderPassEncoder pass) {
    gpulap_end_render_pass(timing->options->profiler, timing->encoder, pass);
}

static bool is_copy(const gpulap_node_context *context) {
    return !context->compute && !context->render;
}

static bool has_scope_in_pass(const lap_graph_timing *timing, const gpulap_node_context *context) {
    return context->compute && timing->in_shared_pass &&
           (timing->method == LAP_IN_PASS || is_control(timing));
}

void lap_timing_begin_node(lap_graph_timing *timing, uint32_t node,
                           const gpulap_node_context *context) {
    gpulap_profiler *profiler = timing->options->profiler;
    const char *id = plan_of(timing)->nodes[node].id;
    if (is_copy(context))
        gpulap_begin_copy(profiler, timing->encoder, id);
    else if (has_scope_in_pass(timing, context))
        gpulap_begin_dispatches(profiler, timing->encoder, context->compute, id);
    if (is_copy(context) || has_scope_in_pass(timing, context))
        mark(timing, node);
    if (timing->reads_clock)
        timing->node_began_ns = lap_now();
}

/* Under gpulap record, capture then says more, and its word stands. */
static void describe(const lap_graph_timing *timing, uint32_t node, const lap_node_call *call) {
    gpulap_profiler *profiler = timing->options->profiler;
    if (call->context.render) {
        lap_workload work = lap_render_node_workload(
            timing->graph, node, lap_has_informant(profiler) ? NULL : &profiler->frames.catalog);
        lap_describe_pass(profiler, timing->encoder, &work);
        return;
    }
    lap_workload work = lap_compute_node_workload(timing->graph, node, &call->dispatched);
    lap_add_to_pass(profiler, timing->encoder, &work);
    if (has_scope_in_pass(timing, &call->context))
        lap_describe_scope(profiler, timing->encoder, &work);
}

void lap_timing_end_node(lap_graph_timing *timing, uint32_t node, const lap_node_call *call) {
    const gpulap_node_context *context = &call->context;
    if (timing->reads_clock)
        timing->graph->compiled.encoded[node].cpu_ns = lap_now() - timing->node_began_ns;
    if (timing->options->profiler && !is_copy(context) &&
        timing->unstamped != GPULAP_REASON_NOT_SAMPLED)
        describe(timing, node, call);
    if (is_copy(context))
        gpulap_end_copy(timing->options->profiler, timing->encoder);
    else if (has_scope_in_pass(timing, context))
        gpulap_end_dispatches(timing->options->profiler, timing->encoder, context->compute);
}
