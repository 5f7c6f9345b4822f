/* The values of a sweep in order: the best, those that cannot be told from it, and the rest. */
#ifndef LAP_COMPARE_RANKING_H
#define LAP_COMPARE_RANKING_H

#include "compare/comparison.h"

/* In the order in which they are listed. */
typedef enum lap_standing {
    LAP_BEST,
    LAP_TIED,
    LAP_BEHIND,       /* Some other value is faster. */
    LAP_DISQUALIFIED, /* Its output differs, or it may have left work undone. */
    LAP_UNTIMED,
    LAP_DID_NOT_RUN
} lap_standing;

typedef struct lap_placing {
    const lap_side *side;
    const lap_comparison *comparison; /* With the first value. NULL for that, and for a failure. */
    uint32_t scope;                   /* The ranked one as this side names it, or LAP_NO_SCOPE. */
    lap_standing standing;
    double ns;               /* NaN if it has no time. */
    lap_judgement judgement; /* Against the best. */
} lap_placing;

/* Borrows the outcome. */
typedef struct lap_ranking {
    lap_placing items[LAP_MAX_SIDES];
    size_t count;
    uint32_t scope; /* What is ranked: the frame, or the longest pass that the filters leave. */
    bool per_run;   /* The values' runs differ in length, so the times are for a whole run. */
    lap_doubt veto; /* Why no value can be called the best. */
    bool settled;   /* More runs would change nothing. */
} lap_ranking;

/* Gives NULL unless the sides are one command at several values, paired by lap_pair_within. A value
 * with fewer runs than the others was dropped for being behind, and stays so. The caller frees
 * *ranking. False when out of memory. */
bool lap_rank_sweep(lap_ranking **ranking, const lap_outcome *outcome, gpulap_error *error);

/* Whether any of its runs had WebGPU errors. */
bool lap_has_errors(const lap_side *side);

static inline bool lap_is_contending(const lap_placing *placing) {
    return placing->standing <= LAP_TIED;
}

#endif
