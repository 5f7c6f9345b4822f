/* Findings about command graphs, and about the counters that compute work keeps. */
#include "inspector/inspector.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    ENOUGH_SAMPLES = 30,
    LEAST_RISE_NS = 50000,
    NAMED = 3, /* Nodes or transients in one finding. */
    HIGH_MEMORY_BYTES = 16 << 20
};

/* A percentile of the oldest third of a series, and of the newest. */
typedef struct trend {
    double early, late;
} trend;

static trend trend_of(lap_inspector *inspector, const lap_series *series, unsigned percent) {
    size_t count = series ? series->highs.count : 0, third = count / 3;
    if (third < 3)
        return (trend){NAN, NAN};
    return (trend){lap_series_part(series, &inspector->sampling, 0, third, percent),
                   lap_series_part(series, &inspector->sampling, count - third, count, percent)};
}

static lap_amount duration(double ns) {
    return lap_duration(llround(ns));
}

static double sum_of(const lap_series *series, size_t first, size_t end) {
    double sum = 0;
    for (size_t age = first; age < end; age++)
        sum += lap_series_at(series, age);
    return sum;
}

static const lap_series *counter_in(const lap_counter_rows *rows, const char *name) {
    for (size_t index = 0; index < rows->count; index++)
        if (strcmp(rows->items[index].name, name) == 0)
            return &rows->items[index].series;
    return NULL;
}

/* The graph's own, or else the frames'. */
static const lap_series *counter_for(const lap_inspector *inspector,
                                     const lap_observed_graph *watched, const char *name) {
    const lap_series *own = counter_in(&watched->counters, name);
    return own ? own : counter_in(&inspector->counters, name);
}

/* The greatest few, greatest first. */
typedef struct leaders {
    size_t count, indices[NAMED];
    double amounts[NAMED];
} leaders;

static void consider(leaders *best, size_t index, double amount) {
    size_t place = best->count;
    best->count += best->count < NAMED;
    for (; place > 0 && best->amounts[place - 1] < amount; place--) {
        if (place < NAMED) {
            best->indices[place] = best->indices[place - 1];
            best->amounts[place] = best->amounts[place - 1];
        }
    }
    if (place < NAMED) {
        best->indices[place] = index;
        best->amounts[place] = amount;
    }
}

typedef struct phrase {
    char text[2048];
} phrase;

#define APPEND(to, ...)                                                                            \
    snprintf((to).text + strlen((to).text), sizeof(to).text - strlen((to).text), __VA_ARGS__)

static const lap_series *gpu_times(const lap_observed_graph *watched) {
    return watched->span.highs.count ? &watched->span : &watched->undisturbed_span;
}

static void find_cpu_cost(lap_inspector *inspector, const lap_observed_graph *watched) {
    static const char cache[] =
        "Compile the graph once and reuse it, and do less set-up in each frame.";
    static const lap_diagnosis
        rising = {"cpu-rising", "A graph's CPU time is rising while its GPU time stays level.",
                  cache},
        recompiled = {"recompiled", "A graph is compiled again and again.", cache};
    size_t count = watched->cost.highs.count, third = count / 3;
    if (count < ENOUGH_SAMPLES)
        return;
    const char *id = watched->tallies.plan->id;
    trend gpu = trend_of(inspector, gpu_times(watched), 50),
          cpu = trend_of(inspector, &watched->cost, 95);
    /* One slow encoding would move p95 alone. */
    trend bulk = trend_of(inspector, &watched->cost, 75),
          nodes = trend_of(inspector, &watched->node_counts, 50);
    double compiles = sum_of(&watched->compiled, count - third, count) / (double)third;
    if (cpu.late > 1.5 * cpu.early && bulk.late > 1.5 * bulk.early + LEAST_RISE_NS &&
        fabs(gpu.late - gpu.early) <= 0.15 * gpu.early)
        lap_add_finding(
            &inspector->summary->findings, rising,
            "The CPU p95 of '%s' went from %s to %s, while its GPU time stayed near %s. Compiles "
            "per encoding went from %.2f to %.2f, and the node count from %.0f to %.0f.",
            id, duration(cpu.early).text, duration(cpu.late).text, duration(gpu.late).text,
            sum_of(&watched->compiled, 0, third) / (double)third, compiles, nodes.early,
            nodes.late);
    else if (compiles >= 0.5)
        lap_add_finding(&inspector->summary->findings, recompiled,
                        "'%s' is compiled %.2f times per encoding, and has %.0f node%s.", id,
                        compiles, nodes.late, nodes.late == 1 ? "" : "s");
}

/* A node's row lies within its graph's, or within a group there. */
static void cite_node(lap_summary *summary, const char *graph, const char *node) {
    const gpulap_scope_summary *scopes = summary->scopes.items;
    for (size_t index = 0; index < summary->scopes.count; index++) {
        if (strcmp(scopes[index].name, node) != 0)
            continue;
        for (int32_t above = scopes[index].parent; above >= 0; above = scopes[above].parent) {
            if (strcmp(scopes[above].name, graph) == 0) {
                lap_cite_scope(&summary->findings, index);
                return;
            }
        }
    }
}

static void find_wasted_work(lap_inspector *inspector, const lap_observed_graph *watched) {
    static const lap_diagnosis sparse = {
        "sparse-output", "GPU time is rising with the number of candidates, but few of them match.",
        "Filter out candidates in an earlier node."};
    trend gpu = trend_of(inspector, gpu_times(watched), 50);
    trend candidates = trend_of(inspector, counter_for(inspector, watched, "candidates"), 50);
    trend matches = trend_of(inspector, counter_for(inspector, watched, "matches"), 50);
    /* Time that rises with the output, or with no more to sift, has another cause. */
    if (!(gpu.late > 1.3 * gpu.early && candidates.late > 1.3 * candidates.early &&
          matches.late <= 0.1 * candidates.late &&
          matches.late * gpu.early < fmax(matches.early, 1) * gpu.late))
        return;
    leaders grown = {0};
    for (size_t node = 0; node < watched->tallies.node_count; node++) {
        trend time = trend_of(inspector, &watched->nodes[node].gpu, 50);
        if (time.late - time.early > 0.05 * (gpu.late - gpu.early))
            consider(&grown, node, time.late - time.early);
    }
    phrase nodes = {""};
    for (size_t place = 0; place < grown.count; place++)
        APPEND(nodes, " '%s' grew by %s.",
               gpulap_plan_node_at(watched->tallies.plan, grown.indices[place])->id,
               duration(grown.amounts[place]).text);
    lap_add_finding(&inspector->summary->findings, sparse,
                    "'%s' went from %s to %s, while candidates went from %.0f to %.0f and matches "
                    "from %.0f to %.0f.%s",
                    watched->tallies.plan->id, duration(gpu.early).text, duration(gpu.late).text,
                    candidates.early, candidates.late, matches.early, matches.late, nodes.text);
    for (size_t place = 0; place < grown.count; place++)
        cite_node(inspector->summary, watched->tallies.plan->id,
                  gpulap_plan_node_at(watched->tallies.plan, grown.indices[place])->id);
}

static const char *node_id(const gpulap_plan *plan, uint32_t index) {
    const gpulap_plan_node *node = gpulap_plan_node_at(plan, index);
    return node ? node->id : "?";
}

static void find_high_memory(lap_findings *findings, const gpulap_plan *plan) {
    static const lap_diagnosis high = {
        "transient-memory", "A graph's transient resources share little of their memory.",
        "Shorten the lifetimes that overlap, and give transient resources the same format, size "
        "and usage where you can."};
    if (plan->total.physical_bytes < HIGH_MEMORY_BYTES || plan->allocation_count < 4 ||
        plan->total.reuse >= 0.25)
        return;
    leaders largest = {0};
    const gpulap_plan_resource *resource;
    double savable = 0;
    for (size_t index = 0; (resource = gpulap_plan_resource_at(plan, index)); index++) {
        const gpulap_plan_resource *blocker = gpulap_plan_resource_at(plan, resource->blocker);
        if (blocker) {
            consider(&largest, index, (double)resource->bytes);
            savable += (double)LAP_MIN(resource->bytes, blocker->bytes);
        }
    }
    if (savable < 0.25 * (double)plan->total.physical_bytes)
        return;
    phrase causes = {""};
    for (size_t place = 0; place < largest.count; place++) {
        resource = gpulap_plan_resource_at(plan, largest.indices[place]);
        const gpulap_plan_resource *blocker = gpulap_plan_resource_at(plan, resource->blocker);
        APPEND(causes, " '%s' (%s) ", resource->id, lap_bytes(largest.amounts[place]).text);
        if (resource->obstacle == GPULAP_LIFETIMES_OVERLAP)
            APPEND(causes, "overlaps '%s', which is live from '%s' to '%s'.", blocker->id,
                   node_id(plan, blocker->first_use), node_id(plan, blocker->last_use));
        else
            APPEND(causes, "differs from '%s' in %s.", blocker->id,
                   resource->obstacle == GPULAP_USAGES_DIFFER ? "usage" : "format or size");
    }
    lap_add_finding(findings, high, "'%s' takes %s, and sharing memory saves only %.0f%%.%s",
                    plan->id, lap_bytes((double)plan->total.physical_bytes).text,
                    100 * plan->total.reuse, causes.text);
}

/* `owner` is a graph's id, or NULL for the frames' own counters. */
static void find_overflow(lap_inspector *inspector, const lap_counter_rows *counters,
                          const char *owner) {
    static const lap_diagnosis capacity = {"capacity",
                                           "The program produced more items than it had room for.",
                                           "Raise the capacity, or do the work in several steps."};
    const lap_series *overflow = counter_in(counters, "overflow"),
                     *demand = counter_in(counters, "demand");
    size_t count = overflow ? overflow->highs.count : 0, times = 0;
    for (size_t age = 0; age < count; age++)
        times += lap_series_at(overflow, age) > 0;
    if (times == 0)
        return;
    phrase more = {""};
    if (demand)
        APPEND(more, " The counter 'demand' reached %.15g.",
               lap_series_part(demand, &inspector->sampling, 0, demand->highs.count, 100));
    phrase where = {""};
    if (owner)
        APPEND(where, " of '%s'", owner);
    lap_add_finding(
        &inspector->summary->findings, capacity,
        "The counter 'overflow'%s was above 0 in %zu of %zu sample%s, and reached %.15g.%s",
        where.text, times, count, lap_plural(count),
        lap_series_part(overflow, &inspector->sampling, 0, count, 100), more.text);
}

static void find_in_graph(lap_inspector *inspector, const lap_observed_graph *watched,
                          const gpulap_graph_summary *graph) {
    static const lap_diagnosis split = {
        "split-passes", "A graph's passes were split so that each node could be timed.",
        "Use the node times to compare nodes, and the undisturbed time for the graph as a whole."};
    lap_findings *findings = &inspector->summary->findings;
    if (graph->timed_passes > graph->untimed_passes)
        lap_add_finding(
            findings, split,
            "'%s' ran as %" PRIu32 " compute passes instead of %" PRIu32
            ". It took %s when split, and %s when undisturbed.",
            graph->plan->id, graph->timed_passes, graph->untimed_passes,
            graph->span.count ? lap_duration(graph->span.p50_ns).text : "an unknown time",
            graph->undisturbed_span.count ? lap_duration(graph->undisturbed_span.p50_ns).text
                                          : "an unknown time");
    find_cpu_cost(inspector, watched);
    find_wasted_work(inspector, watched);
    find_high_memory(findings, graph->plan);
    find_overflow(inspector, &watched->counters, graph->plan->id);
}

void lap_find_in_graphs(lap_inspector *inspector) {
    uint64_t window = inspector->sampling.window, frames = inspector->next_frame;
    lap_find_remarks(&inspector->remarks, &inspector->summary->findings,
                     window && frames > window ? frames - window : 0);
    for (size_t index = 0; index < inspector->graphs.list.count; index++)
        find_in_graph(inspector, inspector->graphs.list.items[index],
                      &inspector->summary->graphs.items[index].view);
    find_overflow(inspector, &inspector->counters, NULL);
}
