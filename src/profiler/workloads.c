/* Gives an encoder's open spans their workloads. */
#include "profiler/recorder.h"

static lap_workload *workload_of(const lap_recorder *to, int32_t index) {
    lap_encoded *encoded = &to->batch->encoded;
    gpulap_span *span = index < 0 ? NULL : &encoded->spans.items[index];
    if (!span ||
        (!span->workload && !lap_give_workload(span, &encoded->workloads, &(lap_workload){0},
                                               &to->profiler->frames.options.allocator)))
        return NULL;
    return &encoded->workloads.items[span->workload - 1];
}

void lap_describe_pass(gpulap_profiler *profiler, void *encoder, const lap_workload *work) {
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, false))
        return;
    lap_workload *kept = workload_of(&to, to.batch->pass);
    if (kept)
        *kept = *work;
    lap_stop_recorder(&to);
}

void lap_add_to_pass(gpulap_profiler *profiler, void *encoder, const lap_workload *work) {
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, false))
        return;
    lap_workload *kept = workload_of(&to, to.batch->pass);
    if (kept)
        lap_add_amounts(kept, work);
    lap_stop_recorder(&to);
}

void lap_describe_scope(gpulap_profiler *profiler, void *encoder, const lap_workload *work) {
    lap_recorder to;
    if (!lap_start_recorder(&to, profiler, encoder, false))
        return;
    const lap_batch *batch = to.batch;
    bool recorded = batch->pass >= 0 && batch->open > batch->pass && !batch->unrecorded_depth &&
                    lap_innermost(batch)->kind != GPULAP_KIND_GROUP;
    lap_workload *kept = workload_of(&to, recorded ? batch->open : -1);
    if (kept)
        *kept = *work;
    lap_stop_recorder(&to);
}
