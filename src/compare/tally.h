/* Adds up the exact counts of one part of a recording, frame by frame. */
#ifndef LAP_COMPARE_TALLY_H
#define LAP_COMPARE_TALLY_H

#include "compare/evidence.h"
#include "reader/reader.h"

/* Starts empty when zeroed. */
typedef struct lap_tally {
    lap_run_count counts[LAP_COUNT_KINDS];
    uint64_t frames, peak_bytes;
    bool lacks_draws;
    bool has_workloads;
    bool has_holdings, lacks_holdings; /* Some frame does. */
} lap_tally;

/* A tail is in the totals, but is no frame. */
void lap_tally_frame(lap_tally *tally, const lap_frame *frame, bool tail);

/* Adds the part's counts and frames to its run's. */
void lap_add_tally(lap_run *run, const lap_tally *tally, const lap_part *about, lap_boundary rule);

#endif
