/* Rows for the work outside render passes. A run of one pipeline's dispatches, or of copies, goes
 * on across barriers. Work that no barrier parts shares a row, and no stamp comes between it. */
#ifndef LAP_VULKAN_RUNS_H
#define LAP_VULKAN_RUNS_H

#include "vulkan/recorder.h"

typedef struct lap_vk_work {
    lap_vk_stage stage;
    const char *name;           /* Interned. */
    bool is_dispatch;           /* Of a pipeline. */
    const uint32_t *workgroups; /* A dispatch's three, or NULL if they are in a buffer. */
    const lap_workload *workload;
    bool internal; /* It is WebGPU's own. */
} lap_vk_work;

static inline gpulap_kind lap_vk_kind_of(lap_vk_stage stage) {
    return stage == LAP_VK_TRANSFER ? GPULAP_KIND_COPY : GPULAP_KIND_COMPUTE;
}

/* First, before any work. In a buffer that is not metering, it counts the rows and returns true.
 * `source` tells pipelines and kinds of work apart, for a rough count. */
static inline bool lap_vk_only_count(lap_vk_recorder *to, lap_vk_stage stage, uint64_t source) {
    if (!to->decided)
        lap_vk_decide(to);
    if (lap_vk_is_metering(to))
        return false;
    if (to->pass.open)
        return true;
    if (source != to->run.counted_source || to->run.at_label || to->template->contents.rows == 0)
        lap_vk_count_row(to, lap_vk_kind_of(stage));
    to->run.counted_source = source;
    to->run.at_label = false;
    return true;
}

/* Each comes before the program's command. */
void lap_vk_before_work(lap_vk_recorder *to, lap_vk_work work);
void lap_vk_before_barrier(lap_vk_recorder *to, lap_vk_order order, bool has_images);

/* Before the mark of a label that opens or closes. */
void lap_vk_before_label(lap_vk_recorder *to, bool opens);

/* Ends the open run, if there is one. */
void lap_vk_end_run(lap_vk_recorder *to);

#endif
