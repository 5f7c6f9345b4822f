/* Evidence, from files and folders. */
#ifndef LAP_CLI_COMPARE_LOAD_H
#define LAP_CLI_COMPARE_LOAD_H

#include "compare/evidence.h"

#include <stdio.h>

/* Adds a baseline's sides; or one side for a recording, or for a folder with one for each run.
 * Complains on failure. */
bool lap_load_sides(lap_evidence *evidence, const char *path);

/* Adds a recording to the side as one run, or fails with the cause in *error. */
bool lap_load_run(lap_evidence *evidence, lap_side *side, FILE *file, gpulap_error *error);

#endif
