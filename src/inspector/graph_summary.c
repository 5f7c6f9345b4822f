/* The graphs' part of a summary. */
#include "inspector/inspector.h"
#include "plan/plan.h"
#include "timeline/coarse.h"

void lap_forget_graph_summaries(lap_summary *summary) {
    for (size_t index = 0; index < summary->graphs.count; index++)
        lap_plan_release(summary->graphs.items[index].view.plan);
    summary->graphs.count = summary->nodes.count = summary->graph_counters.count = 0;
}

static void summarise(lap_summary *summary, const lap_observed_graph *watched,
                      lap_sampling *sampling) {
    lap_graph_summary *graph = &summary->graphs.items[summary->graphs.count++];
    *graph = (lap_graph_summary){watched->tallies, &summary->nodes.items[summary->nodes.count],
                                 &summary->graph_counters.items[summary->graph_counters.count]};
    gpulap_graph_summary *view = &graph->view;
    lap_plan_retain(view->plan);
    int64_t step = summary->info.resolution_ns;
    view->cpu = lap_series_rolling(&watched->cpu, sampling);
    view->sum = lap_series_coarse_rolling(&watched->sum, sampling, step);
    view->span = lap_series_coarse_rolling(&watched->span, sampling, step);
    view->undisturbed_span = lap_series_coarse_rolling(&watched->undisturbed_span, sampling, step);
    for (size_t index = 0; index < view->node_count; index++) {
        const lap_watched_node *node = &watched->nodes[index];
        summary->nodes.items[summary->nodes.count++] =
            (gpulap_node_summary){gpulap_plan_node_at(view->plan, index), node->skipped,
                                  node->reason, lap_series_rolling(&node->cpu, sampling),
                                  lap_series_coarse_rolling(&node->gpu, sampling, step)};
        if (node->gpu.highs.count == 0 && node->reason == GPULAP_MEASURED)
            summary->nodes.items[summary->nodes.count - 1].reason = GPULAP_REASON_NOT_SAMPLED;
        else if (node->reason == GPULAP_MEASURED &&
                 summary->nodes.items[summary->nodes.count - 1].gpu.count == 0)
            summary->nodes.items[summary->nodes.count - 1].reason = GPULAP_REASON_BELOW_RESOLUTION;
    }
    view->counter_count = watched->counters.count;
    for (size_t index = 0; index < view->counter_count; index++)
        summary->graph_counters.items[summary->graph_counters.count++] =
            lap_summarise_counter(&watched->counters.items[index], sampling);
}

bool lap_summarise_graphs(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    const lap_graphs *graphs = &inspector->graphs;
    const gpulap_allocator *allocator = inspector->sampling.allocator;
    lap_forget_graph_summaries(summary);
    if (graphs->list.count == 0)
        return true;
    size_t nodes = 1, counters = 1;
    for (size_t index = 0; index < graphs->list.count; index++) {
        nodes += graphs->list.items[index]->tallies.node_count;
        counters += graphs->list.items[index]->counters.count;
    }
    if (!LAP_RESERVE(allocator, summary->graphs, graphs->list.count) ||
        !LAP_RESERVE(allocator, summary->nodes, nodes) ||
        !LAP_RESERVE(allocator, summary->graph_counters, counters))
        return false;
    for (size_t index = 0; index < graphs->list.count; index++)
        summarise(summary, graphs->list.items[index], &inspector->sampling);
    return true;
}
