/* What a node ran, as far as the graph can know. Nodes are the plan's indices. */
#ifndef LAP_GRAPH_WORKLOADS_H
#define LAP_GRAPH_WORKLOADS_H

#include "graph/graph.h"

/* `dispatched` is what went through gpulap_node_dispatch. */
lap_workload lap_compute_node_workload(const gpulap_graph *graph, uint32_t node,
                                       const lap_workload *dispatched);

/* Its attachments go into the catalog, unless that is NULL. */
lap_workload lap_render_node_workload(const gpulap_graph *graph, uint32_t node,
                                      lap_catalog *catalog);

#endif
