#include "inspector/graphs.h"

#include "plan/plan.h"

#include <string.h>

/* Of all inspectors, since a new one may be made where an old one was. */
static _Atomic uint64_t observers_made;

static void free_nodes(lap_observed_graph *watched, const gpulap_allocator *allocator) {
    for (size_t node = 0; node < watched->tallies.node_count; node++) {
        lap_series_free(&watched->nodes[node].cpu, allocator);
        lap_series_free(&watched->nodes[node].gpu, allocator);
    }
    lap_free(allocator, watched->nodes);
}

static void free_watched(lap_observed_graph *watched, const gpulap_allocator *allocator) {
    lap_series *series[] = {
        &watched->cpu,  &watched->sum,      &watched->span,       &watched->undisturbed_span,
        &watched->cost, &watched->compiled, &watched->node_counts};
    for (size_t index = 0; index < LAP_COUNT(series); index++)
        lap_series_free(series[index], allocator);
    for (size_t index = 0; index < LAP_KEPT_TIMINGS; index++)
        lap_free(allocator, watched->timings[index].nodes.items);
    lap_free_counter_rows(&watched->counters, allocator);
    free_nodes(watched, allocator);
    lap_plan_release(watched->tallies.plan);
    lap_free(allocator, watched);
}

/* The nodes' figures carry over a new compile only if the graph is the same. */
static bool follow_plan(lap_observed_graph *watched, const gpulap_plan *plan,
                        lap_sampling *sampling) {
    const gpulap_plan *old = watched->tallies.plan;
    if (old == plan)
        return true;
    if (!old || lap_plan_shape(old) != lap_plan_shape(plan)) {
        lap_watched_node *nodes =
            lap_allocate(sampling->allocator, (plan->scheduled_count + 1) * sizeof *nodes);
        sampling->out_of_memory |= !nodes;
        if (!nodes)
            return false;
        free_nodes(watched, sampling->allocator);
        watched->nodes = nodes;
        watched->tallies.node_count = plan->scheduled_count;
    }
    watched->tallies.plan = lap_plan_retain(plan);
    lap_plan_release(old);
    return true;
}

lap_observed_graph *lap_graph_observed_by(const lap_graphs *graphs, uint64_t observer) {
    for (size_t index = 0; index < graphs->list.count; index++)
        if (graphs->list.items[index]->observer == observer)
            return graphs->list.items[index];
    return NULL;
}

lap_observed_graph *lap_observe_graph(lap_graphs *graphs, const gpulap_plan *plan, bool afresh) {
    const gpulap_allocator *allocator = graphs->sampling->allocator;
    size_t place = 0, count = graphs->list.count;
    while (place < count && strcmp(graphs->list.items[place]->tallies.plan->id, plan->id) != 0)
        place++;
    if (place < count && !afresh)
        return graphs->list.items[place];
    if (place == LAP_MAX_GRAPHS)
        return NULL;
    lap_observed_graph *watched = LAP_RESERVE(allocator, graphs->list, place + 1)
                                      ? lap_allocate(allocator, sizeof *watched)
                                      : NULL;
    if (!watched || !follow_plan(watched, plan, graphs->sampling)) {
        graphs->sampling->out_of_memory = true;
        lap_free(allocator, watched);
        return NULL;
    }
    watched->observer = ++observers_made;
    if (place < count)
        free_watched(graphs->list.items[place], allocator);
    graphs->list.count = LAP_MAX(count, place + 1);
    return graphs->list.items[place] = watched;
}

void lap_forget_graph(lap_graphs *graphs, const lap_observed_graph *which) {
    size_t kept = 0;
    for (size_t index = 0; index < graphs->list.count; index++) {
        lap_observed_graph *watched = graphs->list.items[index];
        if (!which || watched == which)
            free_watched(watched, graphs->sampling->allocator);
        else
            graphs->list.items[kept++] = watched;
    }
    graphs->list.count = kept;
}

static void add_sample(lap_graphs *graphs, lap_series *series, int64_t value) {
    lap_series_add(series, graphs->sampling, (double)value, (double)value);
}

bool lap_add_encoding(lap_graphs *graphs, lap_observed_graph *watched, const lap_graph_run *run) {
    if (!follow_plan(watched, run->plan, graphs->sampling))
        return false;
    /* The first compile is no part of the steady cost. */
    bool again = run->first && watched->tallies.encodings;
    watched->tallies.compiles += run->first || watched->tallies.encodings == 0;
    watched->tallies.encodings++;
    add_sample(graphs, &watched->cpu, run->cpu_ns);
    add_sample(graphs, &watched->cost, run->cpu_ns + (again ? run->compile_ns : 0));
    add_sample(graphs, &watched->compiled, again);
    add_sample(graphs, &watched->node_counts, run->plan->scheduled_count);
    if (run->times_nodes) {
        watched->tallies.timed_passes = run->passes;
        watched->tallies.untimed_passes = run->untimed_passes;
    }
    watched->tallies.stale_reads += run->stale_reads;
    return true;
}

void lap_add_node_time(lap_graphs *graphs, lap_observed_graph *watched, uint32_t node, bool skipped,
                       int64_t cpu_ns) {
    watched->nodes[node].skipped += skipped;
    if (cpu_ns != GPULAP_NO_TIME)
        add_sample(graphs, &watched->nodes[node].cpu, cpu_ns);
}
