/* The graphs that an inspector watches. Not thread-safe. */
#ifndef LAP_INSPECTOR_GRAPHS_H
#define LAP_INSPECTOR_GRAPHS_H

#include "inspector/counters.h"

#include <gpulap/inspector.h>

enum {
    LAP_MAX_GRAPHS = 4096,
    LAP_KEPT_TIMINGS = 16
};

typedef struct lap_watched_node {
    lap_series cpu, gpu;
    uint64_t skipped;
    gpulap_reason reason;
} lap_watched_node;

typedef struct lap_kept_timings {
    uint64_t number;
    gpulap_timings view;
    LAP_ARRAY(gpulap_timing) nodes;
} lap_kept_timings;

typedef struct lap_observed_graph {
    uint64_t observer;
    gpulap_graph_summary tallies; /* With a reference to the plan; without the rolling figures. */

    lap_watched_node *nodes;
    lap_series cpu, sum, span, undisturbed_span;
    lap_series cost, compiled, node_counts; /* Of each encoding. The cost includes a new compile. */
    lap_counter_rows counters;
    lap_kept_timings timings[LAP_KEPT_TIMINGS];
} lap_observed_graph;

typedef struct lap_graphs {
    lap_sampling *sampling;
    LAP_ARRAY(lap_observed_graph *) list;
    bool recorded;
    lap_kept_timings spare;
} lap_graphs;

/* Each returns NULL if there is none, or no room. */
lap_observed_graph *lap_graph_observed_by(const lap_graphs *graphs, uint64_t observer);
lap_observed_graph *lap_observe_graph(lap_graphs *graphs, const gpulap_plan *plan, bool afresh);

/* With NULL, all. */
void lap_forget_graph(lap_graphs *graphs, const lap_observed_graph *which);

/* The CPU's half of a run. False if there is no room for its nodes. Follow it with their times. */
bool lap_add_encoding(lap_graphs *graphs, lap_observed_graph *watched, const lap_graph_run *run);
void lap_add_node_time(lap_graphs *graphs, lap_observed_graph *watched, uint32_t node, bool skipped,
                       int64_t cpu_ns);

/* For runs that will get no GPU half. */
void lap_give_up_runs(lap_graphs *graphs, const lap_graph_runs *runs, gpulap_reason reason);

/* The GPU's half of each; and the CPU's too, if the frame is from a recording. */
void lap_add_runs(lap_graphs *graphs, const lap_frame *frame);

#endif
