/* The little that is read of a WGSL shader's source. */
#ifndef LAP_WATCH_WGSL_H
#define LAP_WATCH_WGSL_H

#include "watch/guess.h"

/* The name of the code's entry point for a stage such as "compute", which is the one that a
 * pipeline gets by default. It lies within the code, and is empty unless there is exactly one. */
lap_label lap_wgsl_entry_point(lap_label code, const char *stage);

static inline lap_guess lap_guess_from_wgsl(lap_label code, const char *stage) {
    return lap_guess_for_entry_point(lap_wgsl_entry_point(code, stage));
}

/* `overrides` are the pipeline's constants as the catalog holds them: "size=64, 12=0.5". False,
 * with zeros, unless the size is certain. It follows constants and overrides through arithmetic on
 * whole numbers, min and max. */
bool lap_wgsl_workgroup_size(lap_label code, lap_label entry_point, lap_label overrides,
                             uint32_t size[3]);

/* The value of a constant expression in that code, as far as the same rules can follow it. A comma
 * may end the expression. */
bool lap_wgsl_whole_number(lap_label code, lap_label expression, uint32_t *value);

#endif
