/* Turns a model into a plan, without a device. */
#ifndef LAP_GRAPH_PLANNER_H
#define LAP_GRAPH_PLANNER_H

#include "graph/model.h"
#include "plan/plan.h"

/* A write by a node with a CPU condition, to something that no node before it is sure to write. */
typedef struct lap_doubtful_write {
    uint32_t node;
    uint32_t previous; /* The one before it to the same place, always lower; or LAP_NONE. */
} lap_doubtful_write;

/* A read that is stale if that write and all those before it are skipped. */
typedef struct lap_doubtful_read {
    uint32_t node, resource, write;
} lap_doubtful_read;

/* Nodes are the plan's indices. The reads of one node and use are adjacent. */
typedef struct lap_doubtful_uses {
    LAP_ARRAY(lap_doubtful_write) writes;
    LAP_ARRAY(lap_doubtful_read) reads;
} lap_doubtful_uses;

typedef struct lap_plan_options {
    bool cull, keep_order;
} lap_plan_options;

/* NULL on failure. Either way the caller frees the arrays in *doubts, which starts zeroed. */
lap_plan *lap_make_plan(const lap_model *model, lap_plan_options options, lap_doubtful_uses *doubts,
                        gpulap_error *error);

#endif
