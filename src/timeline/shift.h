/* How much higher one set of times lies than another. */
#ifndef LAP_TIMELINE_SHIFT_H
#define LAP_TIMELINE_SHIFT_H

#include "timeline/series.h"

typedef struct lap_shift {
    double ns, low_ns, high_ns; /* Any may be negative. */
} lap_shift;

/* The median of all the differences, with its 95% interval (Hodges and Lehmann). Unlike the
 * difference of two medians, it holds when both sets mix light frames with heavy ones. It sorts
 * them. Neither may be empty, or hold NaN. */
lap_shift lap_shift_between(lap_values *higher, lap_values *lower);

#endif
