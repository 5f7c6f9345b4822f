/* Made-up command graphs, which tell the profiler and the inspector what a real one does. */
#ifndef FAKE_GRAPHS_H
#define FAKE_GRAPHS_H

#include "plan/plan.h"

#include <gpulap/inspector.h>

#define SKIP INT64_C(-1)

/* A node for each letter, named by it; K is a copy. Each resource is a transient of 8 MiB. The
 * caller releases the plan. */
const gpulap_plan *make_plan(const char *id, const char *letters, uint32_t resources);

typedef struct script {
    int64_t gpu_ns[4]; /* Of each node, or SKIP. */
    int64_t cpu_ns;
} script;

/* Encodes and submits it. An observer with no number stands for the profiler's own. */
gpulap_encoding_id run_graph(gpulap_observer observer, const gpulap_plan *plan, script work);

#endif
