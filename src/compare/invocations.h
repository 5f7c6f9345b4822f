/* Finds a kernel whose workgroups changed in size but not in number, and which so does other work.
 */
#ifndef LAP_COMPARE_INVOCATIONS_H
#define LAP_COMPARE_INVOCATIONS_H

#include "compare/comparison.h"

/* Sets each pass's `invocations`, and the comparison's `other_work`, once the counts are compared.
 * False when out of memory. */
bool lap_compare_invocations(lap_comparison *of, const lap_evidence *evidence);

#endif
