/* What a run would have come to at another length, so that runs of different lengths compare. */
#ifndef LAP_COMPARE_TRIM_H
#define LAP_COMPARE_TRIM_H

#include "compare/verdict.h"

typedef struct lap_trim {
    double length;     /* In frames. */
    double slowest_ns; /* Of one frame, as is usual in this side's runs. */
    size_t ending;     /* The last frames that a run of any length has. */
    bool was_stopped;  /* By gpulap, so it has no ending of its own. */
} lap_trim;

/* The mean of a frame, and the bounds that the guesswork in that leaves. */
lap_range lap_mean_at_length(const lap_total *total, lap_trim trim);

#endif
