/* Adds up the workloads of a row's dispatches or draws. */
#ifndef LAP_VULKAN_TALLY_H
#define LAP_VULKAN_TALLY_H

#include "timeline/workload.h"

typedef struct lap_vk_tally {
    lap_workload work; /* Its setup is the latest that was added. */
    bool mixed;        /* There were others. Only then is `parts` in use. */
    lap_open_setup parts;
} lap_vk_tally;

/* Makes it hold just this. */
static inline void lap_vk_start_tally(lap_vk_tally *tally, const lap_workload *first) {
    tally->work = *first;
    tally->mixed = false;
}

void lap_vk_add_to_tally(lap_vk_tally *tally, const lap_workload *more);
void lap_vk_tally_attachment(lap_vk_tally *tally, const lap_entry *attachment);

/* It lasts until the tally changes. Only a setup that is new allocates. */
static inline const lap_workload *lap_vk_total_of(lap_vk_tally *tally, lap_catalog *catalog) {
    if (tally->mixed)
        tally->work.setup = lap_close_setup(catalog, &tally->parts);
    return &tally->work;
}

/* Makes the first the total of the two. */
void lap_vk_join_workloads(lap_workload *work, const lap_workload *more, lap_catalog *catalog);

#endif
