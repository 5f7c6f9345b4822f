/* Whether a comparison passes the gates on times and counts. None passes on what was not measured.
 */
#ifndef LAP_COMPARE_GATE_H
#define LAP_COMPARE_GATE_H

#include "compare/comparison.h"

/* Sets `gate` and `gap` in a comparison that has its judgements and counts, and in its lines. */
void lap_apply_gates(lap_comparison *of, const lap_evidence *evidence,
                     const lap_criteria *criteria);

/* Whether any chosen line was measured; and whether any count that a gate covers was. */
bool lap_has_times(const lap_comparison *of);
bool lap_has_gated_counts(const lap_comparison *of, const lap_criteria *criteria);

#endif
