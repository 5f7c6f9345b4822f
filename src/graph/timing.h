/* Every call that an encoding makes to the profiler or the clock. Nodes are the plan's indices. */
#ifndef LAP_GRAPH_TIMING_H
#define LAP_GRAPH_TIMING_H

#include "graph/graph.h"

typedef enum lap_node_method {
    LAP_UNTIMED, /* Only whole passes are. */
    LAP_BY_PASS, /* Each node has a pass of its own. */
    LAP_IN_PASS
} lap_node_method;

/* Of one encoding. The encoder fills in the first group, and zeroes the rest. */
typedef struct lap_graph_timing {
    gpulap_graph *graph;
    const gpulap_encode_options *options;
    WGPUCommandEncoder encoder;

    int64_t began_ns, node_began_ns;
    lap_node_method method;
    gpulap_reason unstamped; /* Why no GPU times will come, or GPULAP_MEASURED. */
    uint32_t untimed_passes;
    bool reads_clock, in_shared_pass;
} lap_graph_timing;

/* The one that watches the encoding, or NULL. */
gpulap_inspector *lap_timing_inspector(const gpulap_encode_options *options);

/* Before anything is recorded: refuses a profiler whose device is another, or is lost. */
bool lap_timing_check(const lap_graph_timing *timing, gpulap_error *error);

/* By now the graph's encoding has every outcome, and the stale reads. An end always follows. */
void lap_timing_begin(lap_graph_timing *timing);
void lap_timing_end(lap_graph_timing *timing, bool succeeded);

/* Whether a compute node may join the open pass. Not asked under the separate_passes option. */
bool lap_timing_may_share(const lap_graph_timing *timing);

/* `node` is the first in the pass. The ends do not release it. */
WGPUComputePassEncoder lap_timing_begin_compute_pass(lap_graph_timing *timing, uint32_t node);
void lap_timing_end_compute_pass(lap_graph_timing *timing, WGPUComputePassEncoder pass);
WGPURenderPassEncoder lap_timing_begin_render_pass(lap_graph_timing *timing, uint32_t node,
                                                   const WGPURenderPassDescriptor *descriptor);
void lap_timing_end_render_pass(lap_graph_timing *timing, WGPURenderPassEncoder pass);

/* Around a node's callback, inside its pass, which is in the context. A copy node has neither. */
void lap_timing_begin_node(lap_graph_timing *timing, uint32_t node,
                           const gpulap_node_context *context);
void lap_timing_end_node(lap_graph_timing *timing, uint32_t node, const lap_node_call *call);

#endif
