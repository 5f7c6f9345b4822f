#ifndef LAP_COMPARE_LOAD_H
#define LAP_COMPARE_LOAD_H

#include "compare/evidence.h"

/* Adds a baseline's sides; or one side for a recording, or for a folder with one for each run.
 * Complains on failure. */
bool lap_load_sides(lap_evidence *evidence, const char *path);

#endif
