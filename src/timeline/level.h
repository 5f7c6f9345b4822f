/* The typical time of a run: its mean, without warm-up and with lone spikes cut down. A
 * median would be blind to whichever of a program's phases is the shorter. */
#ifndef LAP_TIMELINE_LEVEL_H
#define LAP_TIMELINE_LEVEL_H

#include <stddef.h>

enum {
    LAP_STRETCHES = 8,
    LAP_QUANTILES = 32
};

/* So many of a run's slowest times may be cut down. */
#define LAP_SPIKE_SHARE 0.1

typedef struct lap_level {
    double ns;
    size_t warm_up, count;           /* Times left out at the start, and those kept. */
    double stretches[LAP_STRETCHES]; /* The same figure for each eighth, in order. */
    double quantiles[LAP_QUANTILES]; /* Of the kept times, spikes and all. */
} lap_level;

/* Needs one time or more, and as much room in `scratch`. */
lap_level lap_level_of(const double *times, size_t count, double *scratch);

#endif
