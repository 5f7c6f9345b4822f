/* The little that capture reads of a shader's source. */
#ifndef LAP_WGSL_H
#define LAP_WGSL_H

#include "base/names.h"

/* The name of the code's entry point for a stage such as "compute". Empty unless there is exactly
 * one. The code must have its length given. */
lap_label lap_only_entry_point(lap_label code, const char *stage);

#endif
