/* What the panels need beside a summary: every frame's times, and some frames whole. Not
 * thread-safe. */
#ifndef LAP_REPORT_HISTORY_H
#define LAP_REPORT_HISTORY_H

#include "report/pass_courses.h"

/* Budgets are in spans. */
enum {
    LAP_RUN_BUDGET = 120000,
    LAP_LIVE_BUDGET = 2400,
    LAP_PAUSE_BUDGET = 60000,
    LAP_MAX_KEPT_SPANS = 50000 /* Of one frame. */
};

typedef struct lap_kept_frame {
    lap_frame frame;          /* Its view counts any spans that were left out. */
    LAP_ARRAY(uint32_t) rows; /* The inspector's, for each span. */
    uint64_t ordinal;         /* Sampled frames before it. */
    size_t cost;
    bool chosen;
} lap_kept_frame;

typedef struct lap_ranked_frame {
    int64_t ns;
    size_t index;
} lap_ranked_frame;

/* Start it zeroed, but for `for_pause` and the sampling's allocator and window. With no window it
 * covers a whole run. */
typedef struct lap_history {
    lap_sampling sampling;
    lap_course gpu, cpu;
    lap_pass_courses passes;
    LAP_ARRAY(lap_kept_frame) frames; /* In order. From `kept` on, only storage to use again. */
    LAP_ARRAY(lap_ranked_frame) ranking;
    size_t kept, cost;
    uint64_t sampled;
    unsigned spread_shift; /* One frame in 2 to this power is kept for the spread. */
    bool for_pause; /* Its window's spans are written only at a pause, so it can keep more. */
    bool thinned, times_dispatches;
} lap_history;

/* The inspector has just been given the frame. It and the frame's names must outlive the history.
 * A failure shows in sampling.out_of_memory. */
void lap_history_add(lap_history *history, const lap_inspector *inspector, const lap_frame *frame);

/* Call it before the frames are shown. The history gets one of `shares` equal parts of a budget. */
void lap_history_settle(lap_history *history, size_t shares);

void lap_history_free(lap_history *history);

#endif
