/* The planner's stages, and what each leaves for the next. Nodes are in declaration order. */
#ifndef LAP_GRAPH_PLANNING_H
#define LAP_GRAPH_PLANNING_H

#include "graph/keyed.h"
#include "graph/planner.h"

/* A transient in use. They are sorted by family, and within it by falling size. */
typedef struct lap_transient {
    uint64_t bytes;
    uint32_t resource;
    bool ends_family;
} lap_transient;

/* Places in the schedule, inclusive. */
typedef struct lap_lifetime {
    uint32_t first, last;
} lap_lifetime;

/* One order, and the placement for it. */
typedef struct lap_layout {
    uint32_t *order;         /* The scheduled nodes. */
    lap_lifetime *lifetimes; /* Of each transient. */
    uint64_t bounds[2];      /* By kind of resource. */
    uint32_t *owners;        /* For each transient, the one that its allocation was made for. */
    bool *opens_family;      /* True of the owner of each family's first allocation. */
    uint64_t bytes;
} lap_layout;

typedef struct lap_planning {
    const lap_model *model;
    gpulap_error *error;
    uint32_t node_count;
    LAP_ARRAY(void *) scratch;
    bool starved; /* Some request for scratch failed. */

    LAP_ARRAY(gpulap_plan_edge) edges; /* Those into node n start at first_edge[n]. */
    uint32_t *first_edge;

    bool *culled;
    uint32_t scheduled_count;

    lap_transient *transients;
    uint32_t transient_count;

    /* The rest are freed once a layout is chosen. */
    uint32_t *followers, *first_follower; /* The edges, by where they come from. */
    uint32_t *touched, *first_touched;    /* Each scheduled node's transients, once each. */
    lap_keyed *keyed;                     /* Has room for all nodes and resources together. */
    lap_keyed *spare;                     /* Has room for all nodes, or all resources. */
} lap_planning;

/* Zeroed, and freed when planning ends or by lap_drop_scratch. A failure sets `starved` and the
 * error, so that a stage can check once after all its requests. */
void *lap_scratch(lap_planning *planning, size_t count, size_t size);
#define LAP_SCRATCH(planning, count, type) ((type *)lap_scratch(planning, count, sizeof(type)))
/* Frees the scratch taken since scratch.count was `mark`, and returns !starved. */
bool lap_drop_scratch(lap_planning *planning, size_t mark);

/* Each of these stages fills in the error if it returns false or NULL. */
bool lap_find_edges(lap_planning *planning, lap_doubtful_uses *doubts);
bool lap_link_followers(lap_planning *planning);
bool lap_cull(lap_planning *planning);

typedef enum lap_ordering {
    LAP_AS_DECLARED, /* The only one that finds cycles, so it must come first. */
    LAP_ON_DEMAND,   /* Makes nothing until a consumer needs it. */
    LAP_THRIFTY,     /* Takes whichever node adds the fewest live bytes. */
    LAP_IN_WAVES,    /* By longest path, as luma.gl does. */
    LAP_ORDERING_COUNT
} lap_ordering;

bool lap_order(lap_planning *planning, lap_ordering ordering, uint32_t *order);
/* `waiting` is above zero for the nodes that could not be scheduled, and is spoiled. */
void lap_report_cycle(lap_planning *planning, uint32_t *waiting);

/* The end of the family that starts at this transient. */
static inline uint32_t lap_family_end(const lap_planning *planning, uint32_t transient) {
    while (!planning->transients[transient].ends_family)
        transient++;
    return transient + 1;
}

/* Fills in the lifetimes and bounds from the order. */
bool lap_bound(lap_planning *planning, lap_layout *layout);
/* Fills in the owners and bytes from the lifetimes. */
bool lap_place(lap_planning *planning, lap_layout *layout);

/* One family's transients, numbered from 0 in falling size. */
typedef struct lap_family {
    const lap_transient *transients;
    const lap_lifetime *lifetimes;
    const lap_keyed *by_first_use; /* A key is the first use, and below it 32 bits for ties. */
    uint32_t count;
} lap_family;

/* Fills in the owners and returns the bytes, or UINT64_MAX if it gave up or was starved. */
uint64_t lap_place_largest_first(lap_planning *planning, const lap_family *family,
                                 uint32_t *owners);

lap_plan *lap_describe_plan(lap_planning *planning, const lap_layout *layout,
                            lap_doubtful_uses *doubts);

#endif
