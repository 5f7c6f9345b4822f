#include "profiler/graph_hooks.h"

#include "plan/plan.h"
#include "profiler/profiler.h"

lap_stamping lap_begin_graph(gpulap_profiler *profiler, void *encoder, const char *id,
                             uint32_t most_stamps) {
    gpulap_status status =
        lap_begin_scope(profiler, encoder, NULL, GPULAP_KIND_GROUP, (lap_label){id, SIZE_MAX});
    lap_encoder_entry *entry = lap_find_entry(profiler, LAP_ENCODER, encoder);
    if (!entry)
        return (lap_stamping){GPULAP_REASON_INCOMPLETE, false};
    lap_batch *batch = entry->batch;
    batch->stamps_left = most_stamps;
    lap_stamping stamping = {status != GPULAP_OK ? GPULAP_REASON_INCOMPLETE
                             : batch->encoded.unstamped != GPULAP_MEASURED
                                 ? batch->encoded.unstamped
                             : batch->encoded.thinning.on ? GPULAP_REASON_REFERENCE
                             : batch->encoded.detail == GPULAP_DETAIL_FRAME ? GPULAP_REASON_DETAIL
                                                                            : GPULAP_MEASURED,
                             profiler->backend->in_pass_stamps};
    lap_unlock(&entry->mutex);
    return stamping;
}

/* NULL if the scope last begun was not recorded. */
static gpulap_span *open_span(const lap_batch *batch) {
    bool recorded = batch->open >= 0 && !batch->unrecorded_depth && !batch->in_unrecorded_pass;
    return recorded ? &batch->encoded.spans.items[batch->open] : NULL;
}

bool lap_mark_node(gpulap_profiler *profiler, void *encoder, uint32_t node) {
    lap_encoder_entry *entry = lap_find_entry(profiler, LAP_ENCODER, encoder);
    if (!entry)
        return false;
    gpulap_span *span = open_span(entry->batch);
    if (span)
        span->node = node + 1;
    bool stamped = span && span->source != GPULAP_SOURCE_NONE;
    lap_unlock(&entry->mutex);
    return stamped;
}

void lap_discount_passes(gpulap_profiler *profiler, void *encoder, uint32_t count) {
    lap_encoder_entry *entry = lap_find_entry(profiler, LAP_ENCODER, encoder);
    if (!entry)
        return;
    lap_thinning *thinning = &entry->batch->encoded.thinning;
    thinning->passes -= LAP_MIN(count, thinning->passes);
    lap_unlock(&entry->mutex);
}

void lap_end_graph(gpulap_profiler *profiler, void *encoder, const lap_graph_run *run,
                   lap_node_times nodes) {
    lap_encoder_entry *entry = lap_find_entry(profiler, LAP_ENCODER, encoder);
    if (!entry)
        return;
    lap_batch *batch = entry->batch;
    batch->stamps_left = UINT32_MAX;
    const gpulap_span *group = open_span(batch);
    lap_graph_run *kept = run && group && group->kind == GPULAP_KIND_GROUP
                              ? LAP_PUSH(&profiler->frames.options.allocator, batch->encoded.runs)
                              : NULL;
    if (kept) {
        *kept = *run;
        kept->span = (uint32_t)batch->open;
        lap_plan_retain(kept->plan);
        /* A node's CPU time is its callback's, without the stamping around it. */
        for (size_t index = kept->span + 1; index < batch->encoded.spans.count; index++)
            if (lap_is_node_of(batch->encoded.spans.items, index, kept))
                batch->encoded.spans.items[index].cpu_ns =
                    nodes.cpu_ns(nodes.source, batch->encoded.spans.items[index].node - 1);
    }
    lap_unlock(&entry->mutex);
    lap_end_scope(profiler, encoder, NULL, GPULAP_KIND_GROUP);
}
