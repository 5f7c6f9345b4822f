#include "vulkan/tally.h"

/* Work without a setup is of a pipeline that is not known. */
static bool ran_pipeline(const lap_workload *work) {
    return work->setup || work->amounts[LAP_DISPATCHES] || work->amounts[LAP_DRAWS];
}

static void add_part(lap_vk_tally *tally, const lap_entry *part) {
    if (!tally->mixed) {
        tally->mixed = true;
        tally->parts.count = 0;
        tally->parts.incomplete = false;
        if (ran_pipeline(&tally->work))
            lap_add_to_setup(&tally->parts, tally->work.setup);
    }
    lap_add_to_setup(&tally->parts, part);
}

void lap_vk_add_to_tally(lap_vk_tally *tally, const lap_workload *more) {
    if (more->setup ? more->setup != tally->work.setup : ran_pipeline(more)) {
        if (tally->mixed || ran_pipeline(&tally->work))
            add_part(tally, more->setup);
        tally->work.setup = more->setup;
    }
    lap_add_amounts(&tally->work, more);
}

void lap_vk_tally_attachment(lap_vk_tally *tally, const lap_entry *attachment) {
    add_part(tally, attachment);
}

void lap_vk_join_workloads(lap_workload *work, const lap_workload *more, lap_catalog *catalog) {
    if (work->setup == more->setup) {
        lap_add_amounts(work, more);
        return;
    }
    lap_vk_tally both;
    lap_vk_start_tally(&both, work);
    lap_vk_add_to_tally(&both, more);
    *work = *lap_vk_total_of(&both, catalog);
}
