/* Turns the spans of a graph's run into its timing report and its GPU samples. */
#include "inspector/graphs.h"

#include "plan/plan.h"

static gpulap_timing timing_of(const gpulap_span *span) {
    return (gpulap_timing){.reason = span->reason,
                           .gpu_begin_ns = span->gpu_begin_ns,
                           .gpu_ns = span->gpu.ns,
                           .cpu_begin_ns = span->cpu_begin_ns,
                           .cpu_ns = span->cpu_ns};
}

/* Whether a time was wanted, and the device could have given it. */
static bool is_failure(gpulap_reason reason) {
    switch (reason) {
    case GPULAP_MEASURED:
    case GPULAP_REASON_DETAIL:
    case GPULAP_REASON_NO_TIMESTAMPS:
    case GPULAP_REASON_NO_TICK_PERIOD:
    case GPULAP_REASON_NO_ENCODER_STAMPS:
    case GPULAP_REASON_NO_WORK:
    case GPULAP_REASON_OVERLAPPED:
    case GPULAP_REASON_FROZEN:
    case GPULAP_REASON_REFERENCE:
        return false;
    default:
        return !lap_is_too_short(reason);
    }
}

/* Returns whether the spans show which nodes ran. They need not, where nodes went untimed. */
static bool read_nodes(lap_kept_timings *report, const lap_frame *frame, const lap_graph_run *run) {
    gpulap_timing *nodes = report->nodes.items;
    for (size_t node = 0; node < report->view.node_count; node++)
        nodes[node] = (gpulap_timing){.reason = GPULAP_REASON_NO_WORK,
                                      .skipped = true,
                                      .gpu_ns = GPULAP_NO_TIME,
                                      .cpu_ns = GPULAP_NO_TIME};
    const gpulap_span *spans = frame->spans.items;
    int32_t root = (int32_t)run->span;
    bool shown = run->times_nodes;
    /* A span's descendants follow it, up to the first span whose parent comes before it. */
    for (size_t index = run->span + 1; index < frame->spans.count && spans[index].parent >= root;
         index++) {
        if (lap_is_node_of(spans, index, run)) {
            nodes[spans[index].node - 1] = timing_of(&spans[index]);
            shown = true;
        }
    }
    for (size_t node = 0; !run->times_nodes && node < report->view.node_count; node++) {
        nodes[node].skipped &= shown;
        nodes[node].reason =
            nodes[node].skipped ? GPULAP_REASON_NO_WORK : GPULAP_REASON_NOT_SAMPLED;
        nodes[node].gpu_ns = GPULAP_NO_TIME;
    }
    return shown;
}

/* Returns the first failure, if any. */
static gpulap_reason add_up(lap_kept_timings *report) {
    gpulap_reason failure = GPULAP_MEASURED;
    int64_t sum = 0;
    for (size_t node = 0; node < report->view.node_count; node++) {
        gpulap_timing timing = report->nodes.items[node];
        sum += LAP_MIN(LAP_MAX(timing.gpu_ns, 0), INT64_MAX - sum);
        if (failure == GPULAP_MEASURED && timing.reason != GPULAP_REASON_NOT_SAMPLED &&
            is_failure(timing.reason))
            failure = timing.reason;
    }
    if (failure == GPULAP_MEASURED && is_failure(report->view.whole.reason))
        failure = report->view.whole.reason;
    bool whole = failure == GPULAP_MEASURED && report->view.whole.reason != GPULAP_REASON_REFERENCE;
    report->view.sum_ns = sum > 0 && whole ? sum : GPULAP_NO_TIME;
    return failure;
}

static void add_time(lap_graphs *graphs, lap_series *series, int64_t ns, gpulap_reason reason) {
    lap_series_add_time(series, graphs->sampling, lap_exactly(ns), reason);
}

static void add_cpu_times(lap_graphs *graphs, lap_observed_graph *watched,
                          const gpulap_timing *nodes) {
    for (uint32_t node = 0; node < watched->tallies.node_count; node++)
        lap_add_node_time(graphs, watched, node, nodes[node].skipped, nodes[node].cpu_ns);
}

static void add_gpu_times(lap_graphs *graphs, lap_observed_graph *watched,
                          const gpulap_timing *nodes) {
    for (uint32_t node = 0; node < watched->tallies.node_count; node++) {
        if (!nodes[node].skipped) {
            watched->nodes[node].reason = nodes[node].reason;
            add_time(graphs, &watched->nodes[node].gpu, nodes[node].gpu_ns, nodes[node].reason);
        }
    }
}

static void add_run(lap_graphs *graphs, lap_observed_graph *watched, const lap_frame *frame,
                    const lap_graph_run *run) {
    /* A report that is no longer kept still needs somewhere to be worked out. */
    lap_kept_timings *report = &watched->timings[run->number % LAP_KEPT_TIMINGS];
    if (report->number != run->number)
        report = &graphs->spare;
    if (!LAP_RESERVE(graphs->sampling->allocator, report->nodes, run->plan->scheduled_count)) {
        graphs->sampling->out_of_memory = true;
        return;
    }
    report->view = (gpulap_timings){.whole = timing_of(&frame->spans.items[run->span]),
                                    .clock = frame->view.clock,
                                    .node_count = run->plan->scheduled_count};
    bool shows_nodes = read_nodes(report, frame, run);
    bool same_nodes = lap_plan_shape(run->plan) == lap_plan_shape(watched->tallies.plan);
    if (run->observer == 0 && shows_nodes && same_nodes)
        add_cpu_times(graphs, watched, report->nodes.items);
    gpulap_reason failure = add_up(report);
    if (failure != GPULAP_MEASURED) {
        watched->tallies.failures++;
        watched->tallies.failure = failure;
    }
    gpulap_timing whole = report->view.whole;
    if (whole.reason == GPULAP_REASON_REFERENCE)
        return;
    add_time(graphs, run->times_nodes ? &watched->span : &watched->undisturbed_span, whole.gpu_ns,
             whole.reason);
    if (!run->times_nodes)
        return;
    add_time(graphs, &watched->sum, report->view.sum_ns, whole.reason);
    if (same_nodes)
        add_gpu_times(graphs, watched, report->nodes.items);
}

static void take_counters(lap_graphs *graphs, lap_observed_graph *watched, const lap_frame *frame) {
    size_t at = 0;
    for (size_t index = 0; index < frame->counters.count; index++) {
        gpulap_counter counter = frame->counters.items[index];
        const char *name = lap_counter_of(watched->tallies.plan->id, counter.name);
        lap_counter_row *row =
            name ? lap_counter_row_of(&watched->counters, name, &at, graphs->sampling) : NULL;
        if (row)
            lap_series_add(&row->series, graphs->sampling, counter.value, counter.value);
    }
}

void lap_give_up_runs(lap_graphs *graphs, const lap_graph_runs *runs, gpulap_reason reason) {
    for (size_t index = 0; index < runs->count; index++) {
        lap_observed_graph *watched = lap_graph_observed_by(graphs, runs->items[index].observer);
        lap_kept_timings *report =
            watched ? &watched->timings[runs->items[index].number % LAP_KEPT_TIMINGS] : NULL;
        if (report && report->number == runs->items[index].number) {
            report->view.pending = false;
            report->view.whole.reason = reason;
        }
    }
}

void lap_add_runs(lap_graphs *graphs, const lap_frame *frame) {
    for (size_t index = 0; index < frame->runs.count; index++) {
        const lap_graph_run *run = &frame->runs.items[index];
        graphs->recorded |= run->observer == 0;
        lap_observed_graph *watched = run->observer ? lap_graph_observed_by(graphs, run->observer)
                                                    : lap_observe_graph(graphs, run->plan, false);
        if (watched && (run->observer || lap_add_encoding(graphs, watched, run)))
            add_run(graphs, watched, frame, run);
    }
    for (size_t index = 0; graphs->recorded && index < graphs->list.count; index++)
        take_counters(graphs, graphs->list.items[index], frame);
}
