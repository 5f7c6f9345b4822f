#ifndef BENCH_MEDIAN_H
#define BENCH_MEDIAN_H

#include <stdlib.h>

static inline int rising(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Leaves the values sorted. */
static inline double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, rising);
    return values[(count - 1) / 2];
}

#endif
