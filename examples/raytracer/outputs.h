/* The files that a run writes. */
#ifndef DEMO_OUTPUTS_H
#define DEMO_OUTPUTS_H

#include "options.h"

#include <limits.h>

/* Complains unless each output can be written, and is neither the mesh nor the other output.
 * Changes no file. */
bool outputs_check(const options *chosen);

/* Makes an empty file for the caller to remove, or complains. */
bool outputs_make_temporary(char path[PATH_MAX]);

#endif
