/* Amounts that seldom change from call to call, and their median. One that never changes takes no
 * memory, and a whole run's take only as much as their distinct values. */
#ifndef LAP_INSPECTOR_AMOUNTS_H
#define LAP_INSPECTOR_AMOUNTS_H

#include "timeline/series.h"

#include <math.h>

#define LAP_UNKNOWN_AMOUNT ((double)INFINITY)

/* Calls in a row that had one amount. */
typedef struct lap_repeat {
    double amount, calls;
} lap_repeat;

/* Starts empty when zeroed. */
typedef struct lap_amounts {
    lap_repeat latest;
    LAP_ARRAY(lap_repeat) earlier; /* Oldest first, if there is a window. */
} lap_amounts;

void lap_amounts_change(lap_amounts *amounts, lap_sampling *sampling, double amount);

static inline void lap_amounts_add(lap_amounts *amounts, lap_sampling *sampling, double amount) {
    if (amounts->latest.amount != amount)
        lap_amounts_change(amounts, sampling, amount);
    amounts->latest.calls++;
}

void lap_amounts_append(lap_amounts *amounts, lap_sampling *sampling, const lap_amounts *other);

typedef struct lap_usual_amount {
    /* By nearest rank. GPULAP_NO_COUNT if it depends on what the unknown amounts were. */
    int64_t median;
    bool steady;          /* Nine calls in ten had the median. */
    double nonzero_share; /* Of the calls. */
} lap_usual_amount;

/* Of the window's newest `calls`; or of all, if there is no window. */
lap_usual_amount lap_usual_amount_of(const lap_amounts *amounts, lap_sampling *sampling,
                                     uint64_t calls);

#endif
