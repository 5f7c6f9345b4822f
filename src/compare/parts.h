/* Programs that run side by side can start in any order, so a part is known by what it holds. */
#ifndef LAP_COMPARE_PARTS_H
#define LAP_COMPARE_PARTS_H

#include "compare/evidence.h"

/* Renumbers the parts of a run that is about to join the side, so that each has the number of the
 * most similar part in the runs so far. On failure, the cause is in *error. */
bool lap_match_parts(lap_evidence *evidence, const lap_side *side, lap_run *run,
                     gpulap_error *error);

#endif
