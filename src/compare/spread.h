/* How a scope's frame times are spread on each side, along one axis. */
#ifndef LAP_COMPARE_SPREAD_H
#define LAP_COMPARE_SPREAD_H

#include "compare/verdict.h"

enum {
    LAP_SPREAD_BINS = 48
};

/* Shares of the side's frames, after their warm-up. A run keeps only its quantiles, so a share is
 * good to one part in LAP_QUANTILES. */
typedef struct lap_side_spread {
    size_t runs; /* If 0, the side has no times. */
    double shares[LAP_SPREAD_BINS], above;
} lap_side_spread;

typedef struct lap_spread {
    double from_ns, step_ns; /* The step is 0 if neither side has a time. */
    lap_side_spread before, after;
} lap_spread;

/* Of the runs that the verdict rests on. */
lap_spread lap_spread_of(const lap_terms *terms, uint32_t scope);

#endif
