#include "vulkan/tally.h"

/* Work without a setup is of a pipeline that is not known. */
static bool ran_pipeline(const lap_workload *work) {
    return work->setup || work->amounts[LAP_DISPATCHES] || work->amounts[LAP_DRAWS];
}

void lap_vk_add_to_tally(lap_vk_tally *tally, const lap_workload *more) {
    if (more->setup ? more->setup != tally->work.setup : ran_pipeline(more)) {
        tally->mixed |= ran_pipeline(&tally->work);
        tally->work.setup = more->setup;
        lap_add_to_setup(&tally->parts, more->setup);
    }
    lap_add_amounts(&tally->work, more);
}

void lap_vk_tally_attachment(lap_vk_tally *tally, const lap_entry *attachment) {
    tally->mixed = true;
    lap_add_to_setup(&tally->parts, attachment);
}

lap_workload lap_vk_total_of(const lap_vk_tally *tally, lap_catalog *catalog) {
    lap_workload total = tally->work;
    if (tally->mixed)
        total.setup = lap_close_setup(catalog, &tally->parts);
    return total;
}

void lap_vk_join_workloads(lap_workload *work, const lap_workload *more, lap_catalog *catalog) {
    lap_vk_tally both;
    lap_vk_empty_tally(&both);
    lap_vk_add_to_tally(&both, work);
    lap_vk_add_to_tally(&both, more);
    *work = lap_vk_total_of(&both, catalog);
}
