/* Sorting for the frame loop, where qsort will not do: glibc's allocates. */
#ifndef LAP_TIMELINE_SORT_H
#define LAP_TIMELINE_SORT_H

#include <stdbool.h>
#include <stddef.h>

/* In place and not stable. One pass over items that are in order already, as most are. */
void lap_sort(void *items, size_t count, size_t size, bool (*before)(const void *, const void *));

void lap_sort_values(double *values, size_t count);

/* By nearest rank, of one value or more. */
double lap_quantile(const double *sorted, size_t count, double share);

/* Sorts the values. */
double lap_median(double *values, size_t count);

#endif
