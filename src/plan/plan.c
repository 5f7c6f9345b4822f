#include "plan/plan.h"

#include "base/memory.h"
#include "plan/run.h"

static _Atomic uint64_t plans_made;

static void *carve(char **rest, size_t size) {
    *rest += size;
    return *rest - size;
}

lap_plan *lap_plan_create(const gpulap_allocator *allocator, lap_plan_sizes sizes) {
    size_t nodes = sizes.nodes * sizeof(gpulap_plan_node);
    size_t resources = sizes.resources * sizeof(gpulap_plan_resource);
    size_t allocations = sizes.allocations * sizeof(gpulap_plan_allocation);
    size_t uses = sizes.uses * sizeof(gpulap_plan_use);
    size_t edges = sizes.edges * sizeof(gpulap_plan_edge);
    lap_plan *plan = lap_allocate(allocator, sizeof *plan + nodes + resources + allocations + uses +
                                                 edges + sizes.text);
    if (!plan)
        return NULL;
    /* In falling order of alignment. */
    char *rest = (char *)(plan + 1);
    plan->nodes = carve(&rest, nodes);
    plan->resources = carve(&rest, resources);
    plan->allocations = carve(&rest, allocations);
    plan->uses = carve(&rest, uses);
    plan->edges = carve(&rest, edges);
    plan->text = rest;
    plan->allocator = *allocator;
    atomic_init(&plan->references, 1);
    plan->public = (gpulap_plan){.number = ++plans_made,
                                 .node_count = sizes.nodes,
                                 .resource_count = sizes.resources,
                                 .allocation_count = sizes.allocations};
    return plan;
}

const gpulap_plan *lap_plan_retain(const gpulap_plan *plan) {
    if (plan)
        ((lap_plan *)plan)->references++;
    return plan;
}

void lap_plan_release(const gpulap_plan *plan) {
    lap_plan *block = (lap_plan *)plan;
    if (block && --block->references == 0) {
        gpulap_allocator allocator = block->allocator;
        lap_free(&allocator, block);
    }
}

const gpulap_plan_node *gpulap_plan_node_at(const gpulap_plan *plan, size_t index) {
    return plan && index < plan->node_count ? &((const lap_plan *)plan)->nodes[index] : NULL;
}

const gpulap_plan_resource *gpulap_plan_resource_at(const gpulap_plan *plan, size_t index) {
    return plan && index < plan->resource_count ? &((const lap_plan *)plan)->resources[index]
                                                : NULL;
}

const gpulap_plan_allocation *gpulap_plan_allocation_at(const gpulap_plan *plan, size_t index) {
    return plan && index < plan->allocation_count ? &((const lap_plan *)plan)->allocations[index]
                                                  : NULL;
}

static const struct {
    const char *text;
    bool reads, writes;
} accesses[] = {
    [GPULAP_STORAGE_READ] = {"storage read", true, false},
    [GPULAP_STORAGE_WRITE] = {"storage write", false, true},
    [GPULAP_STORAGE_READ_WRITE] = {"storage read and write", true, true},
    [GPULAP_COPY_SOURCE] = {"copy source", true, false},
    [GPULAP_COPY_DESTINATION] = {"copy destination", false, true},
    [GPULAP_UNIFORM] = {"uniform", true, false},
    [GPULAP_INDIRECT] = {"indirect", true, false},
    [GPULAP_VERTEX] = {"vertex", true, false},
    [GPULAP_INDEX] = {"index", true, false},
    [GPULAP_SAMPLED] = {"sampled", true, false},
    [GPULAP_ATTACHMENT_LOADED] = {"loaded attachment", true, true},
    [GPULAP_ATTACHMENT_CLEARED] = {"cleared attachment", false, true},
    [GPULAP_ATTACHMENT_READ_ONLY] = {"read-only attachment", true, false},
    [GPULAP_RESOLVE_TARGET] = {"resolve target", false, true},
};

bool gpulap_access_reads(gpulap_access access) {
    return (size_t)access < LAP_COUNT(accesses) && accesses[access].reads;
}

bool gpulap_access_writes(gpulap_access access) {
    return (size_t)access < LAP_COUNT(accesses) && accesses[access].writes;
}

const char *gpulap_access_text(gpulap_access access) {
    return (size_t)access < LAP_COUNT(accesses) ? accesses[access].text : "unknown access";
}

void lap_empty_runs(lap_graph_runs *runs) {
    while (runs->count > 0)
        lap_plan_release(runs->items[--runs->count].plan);
}
