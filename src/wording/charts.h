/* The page's pictures, as inline SVG. */
#ifndef LAP_WORDING_CHARTS_H
#define LAP_WORDING_CHARTS_H

#include "base/output.h"
#include "compare/comparison.h"

/* The old side's frames above an axis and the new side's below it, with a mark for each run. */
void lap_draw_distributions(lap_output *output, const lap_terms *terms, uint32_t scope);

/* The interval, against no change and the band that counts as the same. */
void lap_draw_interval(lap_output *output, const lap_terms *terms, lap_range ratio);

#endif
