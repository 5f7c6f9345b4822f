/* A plan is one immutable block, with a count of references: it can outlive its graph. */
#ifndef LAP_PLAN_PLAN_H
#define LAP_PLAN_PLAN_H

#include "base/memory.h"

#include <gpulap/plan.h>
#include <stdatomic.h>

/* What a graph may hold, and so what the reader of recordings must take. */
enum {
    LAP_MAX_ID_TEXT = 1 << 28,
    LAP_MAX_NODES = 1 << 20,
    LAP_MAX_VIEWS = 1 << 22, /* Each resource has one of its own. */
    LAP_MAX_LINKS = 1 << 24  /* For each of uses, dependencies, edges and tracked subresources. */
};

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

/* Of the transients that some scheduled node uses: what there would be with no sharing. A recording
 * may say anything, so neither goes below 0. */
static inline uint64_t lap_used_bytes(const gpulap_plan_memory *memory) {
    return memory->logical_bytes - LAP_MIN(memory->unused_bytes, memory->logical_bytes);
}
static inline uint32_t lap_used_count(const gpulap_plan_memory *memory) {
    return memory->logical_count - LAP_MIN(memory->unused_count, memory->logical_count);
}

/* A hash that is the same for two compiles of one graph. Any thread. */
uint64_t lap_plan_shape(const gpulap_plan *plan);

#endif
