/* Adds up the workloads of a row's dispatches or draws. */
#ifndef LAP_VULKAN_TALLY_H
#define LAP_VULKAN_TALLY_H

#include "timeline/workload.h"

typedef struct lap_vk_tally {
    lap_workload work; /* Its setup is the latest that was added. */
    bool mixed;        /* That is not the only part of `parts`. */
    lap_open_setup parts;
} lap_vk_tally;

static inline void lap_vk_empty_tally(lap_vk_tally *tally) {
    tally->work = (lap_workload){0};
    tally->mixed = tally->parts.incomplete = false;
    tally->parts.count = 0;
}

void lap_vk_add_to_tally(lap_vk_tally *tally, const lap_workload *more);
void lap_vk_tally_attachment(lap_vk_tally *tally, const lap_entry *attachment);

/* It allocates only for a setup that is new. */
lap_workload lap_vk_total_of(const lap_vk_tally *tally, lap_catalog *catalog);

/* Makes the first the total of the two. */
void lap_vk_join_workloads(lap_workload *work, const lap_workload *more, lap_catalog *catalog);

#endif
