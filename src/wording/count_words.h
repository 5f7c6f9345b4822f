/* Exact counts: the order in which every form shows them, and what is said of them. */
#ifndef LAP_WORDING_COUNT_WORDS_H
#define LAP_WORDING_COUNT_WORDS_H

#include "wording/words.h"

/* A dash for NaN. */
lap_words lap_count_text(double count);

/* Whether it differs, or is gated. */
bool lap_is_count_notable(const lap_outcome *outcome, const lap_comparison *of,
                          lap_count_kind kind);

typedef struct lap_count_order {
    lap_count_kind kinds[LAP_COUNT_KINDS];
} lap_count_order;

/* Those that fail the gate, those that leave it undecided, those that changed, and the rest. */
lap_count_order lap_order_counts(const lap_outcome *outcome, const lap_comparison *of);

/* They come before the times if they fail a gate, or if they are gated and times are not. */
bool lap_counts_lead(const lap_outcome *outcome, const lap_comparison *of);

/* Of the gated counts together: "more", "undecided", "fewer" or "same". */
const char *lap_counts_verdict(const lap_outcome *outcome, const lap_comparison *of);
/* That verdict as a clause, such as "memory rose from 2.71 MB to 135 MB". */
lap_words lap_counts_clause(const lap_outcome *outcome, const lap_comparison *of);

/* Why a count does not pass a gate, as a clause. */
lap_words lap_count_against_gate(lap_count_kind kind, lap_count_change change);

#endif
