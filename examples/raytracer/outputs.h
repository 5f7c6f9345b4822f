/* The files that a run writes. */
#ifndef DEMO_OUTPUTS_H
#define DEMO_OUTPUTS_H

#include "options.h"

#include <limits.h>
#include <stdio.h>

/* Complains unless each output can be written, and would replace no other kind of file.
 * Changes no file. */
bool outputs_check(const options *chosen);

/* An earlier picture stays until this one is whole. `encode` fails only for want of memory.
 * Complains on failure. */
bool outputs_write_picture(const char *path, bool (*encode)(FILE *, const void *),
                           const void *picture);

/* Makes an empty file for the caller to remove, or complains. */
bool outputs_make_temporary(char path[PATH_MAX]);

#endif
