/* Exact counts, old against new. They need no timing, and so no real GPU. */
#ifndef LAP_COMPARE_COUNTS_H
#define LAP_COMPARE_COUNTS_H

#include "compare/evidence.h"

typedef enum lap_count_change {
    LAP_UNCOUNTED,
    LAP_VARIES, /* From run to run, or with the number of frames. */
    LAP_EQUAL,
    LAP_FEWER,
    LAP_MORE
} lap_count_change;

typedef enum lap_count_basis {
    LAP_IN_ALL,
    /* For runs of different lengths. */
    LAP_A_FRAME,
    LAP_IN_SET_UP,
    LAP_ON_AVERAGE /* Over frames that differ. */
} lap_count_basis;

typedef struct lap_count_row {
    lap_count_change change;
    lap_count_basis basis;
    double before, after;               /* The most in any run, or NaN. */
    bool unseen_before;                 /* The old side was recorded without it. */
    bool partial_before, partial_after; /* See lap_run_count. */
} lap_count_row;

static inline bool lap_is_partial(const lap_count_row *row) {
    return row->change != LAP_UNCOUNTED && (row->partial_before || row->partial_after);
}

/* Without an old side, `change` says only whether the new one's runs agree. */
lap_count_row lap_compare_count(const lap_side *before, const lap_side *after, lap_count_kind kind);

#endif
