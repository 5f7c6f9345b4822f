/* One figure for each run of a scope on each side, made so that like is set against like. */
#ifndef LAP_COMPARE_COLUMNS_H
#define LAP_COMPARE_COLUMNS_H

#include "compare/verdict.h"

/* Ways to read a run. The first is judged, and the others check what that shows. */
typedef enum lap_run_reading {
    LAP_TOTAL,       /* Without the spikes that most runs lack. */
    LAP_SPIKY_TOTAL, /* Without only those of a single run. */
    LAP_QUICK_FRAME, /* Its lower quartile. */
    LAP_RUN_READINGS
} lap_run_reading;

typedef struct lap_column {
    const lap_side *side;
    size_t count;
    /* Of the runs that are used, in order. */
    size_t runs[LAP_MAX_RUNS];
    const lap_sample *samples[LAP_MAX_RUNS];
    double frames[LAP_MAX_RUNS];
    double ns[LAP_RUN_READINGS][LAP_MAX_RUNS];
    /* How far below and above those the truth may lie, as logarithms, for want of data. */
    double under, over;
    double roughness; /* How much slow frames usually move a run's total, likewise. */
    size_t untimed;   /* Runs that have the scope, and no time for it. */
    gpulap_reason reason;
} lap_column;

typedef struct lap_columns {
    lap_column before, after;
    bool per_run;      /* Else the times are for a frame. */
    bool lacks_totals; /* One side or both. */
    lap_doubt want;    /* What their `under` and `over` mostly come from. */
} lap_columns;

void lap_make_columns(lap_columns *columns, const lap_terms *terms, uint32_t scope);

/* The median over the column's runs, or NaN. */
double lap_median_over_runs(const lap_column *of, double (*figure)(const lap_sample *sample));

static inline double lap_warm_up_frames(const lap_sample *sample) {
    return (double)sample->level.warm_up;
}

#endif
