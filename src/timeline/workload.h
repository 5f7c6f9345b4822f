/* What one span ran, and how much of it. Every front end counts by these rules. */
#ifndef LAP_TIMELINE_WORKLOAD_H
#define LAP_TIMELINE_WORKLOAD_H

#include "base/memory.h"
#include "timeline/catalog.h"

typedef enum lap_quantity {
    LAP_DISPATCHES,
    LAP_WORKGROUPS,
    LAP_INVOCATIONS,
    LAP_DRAWS,
    LAP_VERTICES, /* Or indices, times the instances. */
    LAP_INSTANCES,
    LAP_TRIANGLES,
    LAP_INDIRECT_CALLS, /* Dispatches and draws whose sizes are in a buffer. */
    LAP_PIXELS,         /* A render pass's area, times its layers. */
    /* Each range of a buffer, and each texture, that was bound. It counts once for each dispatch,
     * and once for a whole render pass. Attachments are left out. */
    LAP_BUFFER_BYTES,
    LAP_TEXTURE_BYTES,
    LAP_QUANTITY_COUNT
} lap_quantity;

/* As recordings and reports spell them. */
extern const char *const lap_quantity_names[LAP_QUANTITY_COUNT];

#define LAP_BIT(quantity) (1U << (quantity))
#define LAP_ALL_QUANTITIES (LAP_BIT(LAP_QUANTITY_COUNT) - 1)
/* A recording's numbers are exact up to here. An amount that would pass it is unknown. */
#define LAP_MAX_AMOUNT (UINT64_C(1) << 53)

/* Zeroed, it says that nothing ran. */
typedef struct lap_workload {
    uint64_t amounts[LAP_QUANTITY_COUNT];
    uint32_t unknown;       /* A bit for each amount that is only the part that could be counted. */
    const lap_entry *setup; /* Or NULL. */
} lap_workload;
typedef LAP_ARRAY(lap_workload) lap_workloads;

static inline bool lap_is_known(const lap_workload *work, lap_quantity quantity) {
    return !(work->unknown & LAP_BIT(quantity));
}

/* The amount is at most one past LAP_MAX_AMOUNT. */
static inline void lap_add_once(lap_workload *work, lap_quantity quantity, uint64_t amount) {
    if ((work->amounts[quantity] += amount) > LAP_MAX_AMOUNT) {
        work->amounts[quantity] = LAP_MAX_AMOUNT;
        work->unknown |= LAP_BIT(quantity);
    }
}

/* Adds the product. */
void lap_add_amount(lap_workload *work, lap_quantity quantity, uint64_t each, uint64_t times);

/* Leaves the setup as it is. */
void lap_add_amounts(lap_workload *work, const lap_workload *more);

/* `workgroups` is NULL if they are in a buffer. The pipeline may be NULL. */
void lap_count_dispatch(lap_workload *work, const lap_entry *pipeline, const uint32_t *workgroups);

typedef enum lap_topology {
    LAP_UNKNOWN_TOPOLOGY,
    LAP_NO_TRIANGLES,
    LAP_TRIANGLE_LIST,
    LAP_TRIANGLE_STRIP /* Or a fan. With restarts in its indices, give it as unknown. */
} lap_topology;

void lap_count_draw(lap_workload *work, lap_topology topology, uint32_t vertices,
                    uint32_t instances);

/* Their number is 0 if that is in a buffer too. */
void lap_count_indirect_draws(lap_workload *work, uint32_t draws);

/* As lap_take_new_entries, for each one's setup. */
static inline void lap_take_new_setups(lap_entry_set *set, const lap_workloads *workloads,
                                       lap_entry_taker *take, void *user) {
    for (size_t index = 0; index < workloads->count; index++)
        lap_take_new_entries(set, workloads->items[index].setup, take, user);
}

/* A setup while its span is open. Zero the count and the flag to start. */
typedef struct lap_open_setup {
    size_t count;
    bool incomplete;
    const lap_entry *parts[LAP_MAX_ENTRY_PARTS];
} lap_open_setup;

/* An attachment, a pipeline that ran, or all the parts of another setup. NULL stands for a pipeline
 * that is not known. */
void lap_add_to_setup(lap_open_setup *setup, const lap_entry *part);

/* NULL if it is empty, or finds no room. It allocates only for one that is new. */
const lap_entry *lap_close_setup(lap_catalog *catalog, const lap_open_setup *setup);

#endif
