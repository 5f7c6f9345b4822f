/* The benchmarks' clock and median. */
#ifndef BENCH_FIGURES_H
#define BENCH_FIGURES_H

#include <stddef.h>

double seconds_now(void);

/* Sorts the values. */
double median(double *values, size_t count);

#endif
