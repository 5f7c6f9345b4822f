/* What to make of runs with different numbers of frames. */
#ifndef LAP_COMPARE_LENGTHS_H
#define LAP_COMPARE_LENGTHS_H

#include "compare/evidence.h"

typedef enum lap_length_change {
    LAP_AS_LONG, /* Nearly; or gpulap chose the lengths. Work is compared frame for frame. */
    LAP_SHORTER, /* What holds for a frame then holds for the run. */
    LAP_LONGER   /* What holds for the run then holds for a frame. */
} lap_length_change;

typedef struct lap_lengths {
    double frames[LAP_MAX_RUNS];
    size_t count;
} lap_lengths;

/* Sorts the lengths, of which each side needs one. */
lap_length_change lap_compare_lengths(const lap_side *before, lap_lengths *from,
                                      const lap_side *after, lap_lengths *to);

#endif
