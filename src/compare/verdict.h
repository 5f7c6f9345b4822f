/* The verdict on one scope. The process run is the unit of evidence: the frames of one run share
 * its clocks, its memory layout and its neighbours, and so are far from independent. */
#ifndef LAP_COMPARE_VERDICT_H
#define LAP_COMPARE_VERDICT_H

#include "compare/lineage.h"

typedef enum lap_verdict {
    LAP_INCONCLUSIVE,
    LAP_SAME,
    LAP_FASTER,
    LAP_SLOWER
} lap_verdict;

/* Why it is inconclusive. From LAP_DOUBT_DRIFT on, the interval cannot be relied on either. */
typedef enum lap_doubt {
    LAP_NO_DOUBT,
    LAP_DOUBT_NOISE,
    LAP_DOUBT_BORDERLINE,
    LAP_DOUBT_ONE_RUN,
    LAP_DOUBT_SESSIONS,
    LAP_DOUBT_COARSE,
    LAP_DOUBT_SPIKES,
    LAP_DOUBT_LENGTHS,
    LAP_DOUBT_REFERENCE,
    LAP_DOUBT_STAMPS,
    LAP_DOUBT_NO_TOTALS,
    LAP_DOUBT_BROKEN,
    LAP_DOUBT_DRIFT,
    LAP_DOUBT_TOO_SHORT,
    LAP_DOUBT_FEW_FRAMES,
    LAP_DOUBT_UNMEASURED,
    LAP_DOUBT_SHARED,
    LAP_DOUBT_THROTTLED,
    LAP_DOUBT_METHOD
} lap_doubt;

typedef enum lap_design {
    LAP_ALONE,       /* There is no old side. */
    LAP_INTERLEAVED, /* Round by round, so that what drifts cancels. */
    LAP_APART,       /* Several runs a side, at different times. */
    LAP_ONE_RUN      /* On one side or both. */
} lap_design;

/* What accounts for most of a change. */
typedef enum lap_cause {
    LAP_NO_CAUSE,
    LAP_BY_TYPICAL_FRAME,
    LAP_BY_SLOW_FRAMES,
    LAP_BY_START,
    LAP_BY_SHARE_OF_FRAMES, /* That it runs in. */
    LAP_BY_LENGTH
} lap_cause;

/* How two sides are judged. */
typedef struct lap_terms {
    const lap_side *before, *after;
    const lap_lineage *lineages; /* By scope. NULL if each is compared with itself. */
    bool old_alone; /* For a removed row, whose name the new side may use for another. */
    lap_design design;
    double risk;        /* For each interval. */
    double margin;      /* A change within this share is no change. */
    double allowance;   /* For what the runs cannot show. It widens each interval by this share. */
    lap_doubt veto;     /* Stands in place of every verdict. */
    bool broken;        /* The new side may have left work undone, so nothing is called faster. */
    bool keeps_spoiled; /* They are too many to leave out. */
    /* In a sweep: the standard deviation of a run's logarithm, from all its values together. */
    double pooled_spread;
    size_t pooled_freedom;
} lap_terms;

/* What the old side has in place of the new side's scope. */
static inline uint32_t lap_former_scope(const lap_terms *terms, uint32_t scope) {
    return terms->lineages ? terms->lineages[scope].former : scope;
}

static inline lap_terms lap_terms_for_removed(lap_terms terms) {
    terms.lineages = NULL;
    terms.old_alone = true;
    return terms;
}

static inline uint32_t lap_current_scope(const lap_terms *terms, uint32_t scope) {
    return terms->old_alone ? LAP_NO_SCOPE : scope;
}

/* What is not known is NaN, here and below. */
typedef struct lap_range {
    double value, low, high;
} lap_range;

typedef struct lap_side_figures {
    lap_range ns;                  /* Total time, for a frame or for a run. */
    double least_ns, most_ns;      /* Of the runs. */
    double frames;                 /* In a run. */
    double typical_ns;             /* The median of the frames that have it. */
    double start_ns;               /* What warm-up adds to a run. */
    double warm_up;                /* In frames. */
    double calls, absent, untimed; /* As in a sample. */
    size_t runs;
} lap_side_figures;

typedef struct lap_judgement {
    lap_side_figures before, after;
    lap_range ratio; /* New over old. */
    /* Its upper bound, were it the only interval. That is enough for a gate, which passes only if
     * every bound is low, and so takes no more risk for having many. */
    double at_most;
    bool per_run; /* The new runs have more frames, so the times are for a whole run. */
    lap_verdict verdict;
    lap_cause cause; /* If it is faster or slower. */
    lap_doubt doubt;
    gpulap_reason reason; /* With LAP_DOUBT_UNMEASURED. */
    double drift;         /* The share by which times clearly moved while they were taken, or 0. */
    double sway;          /* The share by which that may have moved the ratio. */
    bool tight;           /* There is a verdict, and its interval is narrow beside the change. */
    bool exhausted;       /* More runs would add next to nothing. */
} lap_judgement;

lap_judgement lap_judge(const lap_terms *terms, uint32_t scope);

/* The frames without a time may be the slow ones: they are many, or more than they were. */
static inline bool lap_is_patchy(const lap_judgement *judgement) {
    double before = judgement->before.untimed, after = judgement->after.untimed;
    return before > 0.1 || after > 0.1 || after > before + 0.03;
}

/* The sample, if it is one that the verdict rests on. */
const lap_sample *lap_used_sample(const lap_terms *terms, const lap_side *side, size_t run,
                                  uint32_t scope);

#endif
