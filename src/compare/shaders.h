/* The shaders that a pass ran on each side, and which new one took the place of which old one. */
#ifndef LAP_COMPARE_SHADERS_H
#define LAP_COMPARE_SHADERS_H

#include "compare/evidence.h"

struct lap_row;

/* Copies the row's pipelines into the evidence, and adds them to the sample's. Give one sample all
 * of its rows before the next. False when out of memory. */
bool lap_keep_pipelines(lap_evidence *evidence, const struct lap_row *row, lap_sample *sample);

/* The evidence's entries. Both are NULL on the side that has no such stage. */
typedef struct lap_used_stage {
    const lap_entry *pipeline, *stage;
} lap_used_stage;

typedef struct lap_stage_change {
    lap_used_stage before, after;
} lap_stage_change;

typedef LAP_ARRAY(lap_stage_change) lap_stage_changes;

/* Whether the side lists the scope's pipelines. A baseline never does. */
bool lap_knows_pipelines(const lap_side *side, uint32_t scope);

/* Adds the stages whose shader, entry point or overrides differ, in each side's first run that has
 * the scope. The caller frees the items, on the heap. False when out of memory. */
bool lap_find_stage_changes(const lap_evidence *evidence, const lap_side *before, uint32_t former,
                            const lap_side *after, uint32_t scope, lap_stage_changes *changes);

#endif
