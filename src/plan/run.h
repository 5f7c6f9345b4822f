/* One encoding of a command graph, as it travels with its frame. */
#ifndef LAP_PLAN_RUN_H
#define LAP_PLAN_RUN_H

#include "base/memory.h"

#include <gpulap/plan.h>

typedef struct lap_graph_run {
    const gpulap_plan *plan; /* A list of runs holds a reference to each. */
    uint64_t observer;       /* 0 in a recording, where runs register themselves. */
    uint64_t number;
    uint32_t span; /* The group around it. Its nodes' spans are within that. */
    bool first;    /* Of its compile. */
    int64_t compile_ns, cpu_ns;
    bool times_nodes;
    bool control; /* Its nodes were left untimed, for other runs to be set against. */
    uint32_t passes, untimed_passes;
    uint32_t stale_reads;
} lap_graph_run;

/* How long each node's callback took. */
typedef struct lap_node_times {
    const void *source;
    int64_t (*cpu_ns)(const void *source, uint32_t node); /* GPULAP_NO_TIME if it was skipped. */
} lap_node_times;

typedef LAP_ARRAY(lap_graph_run) lap_graph_runs;

/* For a span within the run's. Deeper ones belong to a graph that a node encodes. */
static inline bool lap_is_node_of(const gpulap_span *spans, size_t index,
                                  const lap_graph_run *run) {
    int32_t parent = spans[index].parent, root = (int32_t)run->span;
    return spans[index].node != 0 && spans[index].node <= run->plan->scheduled_count &&
           parent >= root &&
           (parent == root ||
            (spans[parent].parent == root && spans[parent].kind == GPULAP_KIND_COMPUTE));
}

/* Releases the plans, and keeps the memory. */
void lap_empty_runs(lap_graph_runs *runs);

#endif
