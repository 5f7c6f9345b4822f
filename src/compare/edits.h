/* Pairs a row with its former self when its shader was edited, which changes the tag in its name
 * (timeline/shader_tag.h). Only rows of one kind, group and stem are paired. */
#ifndef LAP_COMPARE_EDITS_H
#define LAP_COMPARE_EDITS_H

#include "compare/evidence.h"

/* What became of one scope between two sides. */
typedef struct lap_lineage {
    uint32_t former; /* The old side's scope that it is compared with, which may be itself. */
    bool replaced;   /* It is the former self of another. */
    bool unpaired;   /* It is new, and which old row it was would be a guess. */
} lap_lineage;

/* One for each scope, for the caller to free. The old side may be NULL. NULL when out of memory. */
lap_lineage *lap_trace_edits(const lap_evidence *evidence, const lap_side *before,
                             const lap_side *after);

typedef enum lap_edit {
    LAP_NO_EDIT, /* Or none that the names show. */
    LAP_EDITED_CODE,
    LAP_EDITED_CONSTANTS
} lap_edit;

lap_edit lap_edit_between(const lap_scope *former, const lap_scope *scope);

/* After runs were added: leaves out of each scope's `shown` the tags that no side needs. */
bool lap_choose_scope_names(lap_evidence *evidence, gpulap_error *error);

#endif
