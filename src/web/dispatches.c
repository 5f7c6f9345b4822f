/* The dispatches detail. A page has no stamps inside passes, so TypeScript splits them. */
#include "profiler/dispatches.h"

#include "web/setups.h"
#include "web/wasm.h"
#include "web/watching.h"

/* The stamps for the pass to go on with, or NULL if it goes on as it is. */
static const lap_pass_stamps *stamps_of(lap_split split) {
    static lap_pass_stamps stamps;
    stamps = split.stamps;
    return split.needed ? &stamps : NULL;
}

LAP_EXPORT(bool, timesWork, void *encoder) {
    return lap_choose_method(lap_web_profiler, encoder) != LAP_PASS_ONLY;
}

/* After setWorkload. The encoder stands for its pass, which only a stamp inside it would need. */
LAP_EXPORT(const lap_pass_stamps *, beginWork, void *encoder, const char *pipeline,
           const lap_web_setup *setup, bool indirect, uint32_t x, uint32_t y, uint32_t z) {
    lap_dispatch work = {.pipeline = pipeline,
                         .workgroups = {x, y, z},
                         .indirect = indirect,
                         .workload = lap_web_workload(setup)};
    return stamps_of(lap_begin_work(lap_web_profiler, encoder, encoder, work));
}

LAP_EXPORT(void, endWork, void *encoder) {
    lap_end_work(lap_web_profiler, encoder, encoder);
}

LAP_EXPORT(const lap_pass_stamps *, stopSplitting, void *encoder) {
    return stamps_of(lap_stop_splitting(lap_web_profiler, encoder));
}

LAP_EXPORT(void, pushWorkGroup, void *encoder, const char *label) {
    lap_push_work_group(lap_web_profiler, encoder, lap_whole_label(label));
}

LAP_EXPORT(void, popWorkGroup, void *encoder) {
    lap_pop_work_group(lap_web_profiler, encoder);
}
