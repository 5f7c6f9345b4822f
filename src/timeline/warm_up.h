/* Warm-up lasts while times are clearly above the median of the next fifth of the run. A level that
 * holds for a tenth of the run is its own median, and so is kept as a phase. */
#ifndef LAP_TIMELINE_WARM_UP_H
#define LAP_TIMELINE_WARM_UP_H

#include <stddef.h>

/* How many of the first times it takes: half at most. Needs as much room in `scratch`. */
size_t lap_warm_up_of(const double *times, size_t count, double *scratch);

#endif
