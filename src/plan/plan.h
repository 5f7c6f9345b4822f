/* A plan is one immutable block, with a count of references: it can outlive its graph. */
#ifndef LAP_PLAN_H
#define LAP_PLAN_H

#include <gpulap/plan.h>
#include <stdatomic.h>

typedef struct lap_plan {
    gpulap_plan public;
    _Atomic size_t references;
    _Atomic uint64_t shape; /* 0 until it is asked for. */
    gpulap_allocator allocator;
    gpulap_plan_node *nodes;
    gpulap_plan_resource *resources;
    gpulap_plan_allocation *allocations;
    gpulap_plan_use *uses;
    gpulap_plan_edge *edges;
    char *text;
} lap_plan;

typedef struct lap_plan_sizes {
    uint32_t nodes, resources, allocations;
    size_t uses, edges, text;
} lap_plan_sizes;

/* Zeroed but for its counts and number, for the maker to fill in. It has one reference. */
lap_plan *lap_plan_create(const gpulap_allocator *allocator, lap_plan_sizes sizes);

/* Any thread. The last release frees the block through the graph's allocator. NULL is ignored. */
const gpulap_plan *lap_plan_retain(const gpulap_plan *plan);
void lap_plan_release(const gpulap_plan *plan);

/* A hash that is the same for two compiles of one graph. Any thread. */
uint64_t lap_plan_shape(const gpulap_plan *plan);

#endif
