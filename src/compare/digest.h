/* Boils a recording down to one run. */
#ifndef LAP_DIGEST_H
#define LAP_DIGEST_H

#include "compare/evidence.h"

#include <stdio.h>

/* Adds the run to the side, or fails with the cause in *error. The first part that has a frame
 * gives the frame time. Each later one becomes a group, named for its place among them. */
bool lap_digest(lap_evidence *evidence, lap_side *side, FILE *recording, gpulap_error *error);

#endif
