/* The order in which every form shows a comparison's passes: those that matter most come first. */
#ifndef LAP_COMPARE_ORDER_H
#define LAP_COMPARE_ORDER_H

#include "compare/comparison.h"

/* Each comes before those above it here. */
typedef enum lap_prominence {
    LAP_QUIET,
    LAP_EDITED,  /* What it ran changed, but its time did not clearly change. */
    LAP_CHANGED, /* Faster, slower, added or removed; or the gate cannot cover it. */
    LAP_FAILS_GATE
} lap_prominence;

typedef struct lap_ordered_line {
    const lap_line *line;
    const lap_lines *list; /* The comparison's passes, added or removed. NULL for the frame. */
    lap_prominence prominence;
    /* For a frame or for a run, as it was judged. A pass that only one side has takes the frame's
     * basis, and all of its time is its change. What is not known is NaN. */
    double old_ns, new_ns, change_ns;
    double weight; /* What it is sorted by. */
    uint32_t depth;
} lap_ordered_line;

/* The time gained or lost, in whole nanoseconds. It comes from the ratio, so that the two never
 * differ in their sign. */
double lap_change_ns(const lap_judgement *judgement);

lap_ordered_line lap_frame_line(const lap_comparison *of);

/* Fills in the comparison's `order`, once its gates are applied: by prominence, and then by the
 * time gained or lost, or with one side by time. False when out of memory. */
bool lap_order_lines(lap_comparison *of, const lap_evidence *evidence);

#endif
