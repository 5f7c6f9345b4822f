/* One encoding of a command graph, as it travels with its frame. */
#ifndef LAP_GRAPH_RUN_H
#define LAP_GRAPH_RUN_H

#include "base/memory.h"

#include <gpulap/plan.h>

typedef struct lap_graph_run {
    const gpulap_plan *plan; /* A list of runs holds a reference to each. */
    uint64_t observer;       /* 0 in a recording, where runs register themselves. */
    uint64_t number;
    uint32_t span; /* The group around it. Its nodes' spans are within that. */
    uint64_t compile;
    int64_t compile_ns, cpu_ns;
    bool times_nodes;
    uint32_t passes, untimed_passes;
    uint32_t stale_reads, stale_reader, stale_writer, stale_resource; /* A count, and the first. */
} lap_graph_run;

typedef LAP_ARRAY(lap_graph_run) lap_graph_runs;

/* Releases the plans, and keeps the memory. */
void lap_empty_runs(lap_graph_runs *runs);

#endif
