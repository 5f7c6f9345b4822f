/* The little that is read of a WGSL shader's source. */
#ifndef LAP_WATCH_WGSL_H
#define LAP_WATCH_WGSL_H

#include "watch/guess.h"

/* From the code's entry point for a stage such as "compute". Of rank none unless there is exactly
 * one. */
lap_guess lap_guess_from_wgsl(lap_label code, const char *stage);

#endif
