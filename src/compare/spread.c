#include "compare/spread.h"

#include <math.h>

/* The axis leaves out each run's slowest sixteenth, which would squeeze the rest into a corner. */
static void widen(lap_range *axis, const lap_terms *terms, const lap_side *side, uint32_t scope) {
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *sample = lap_used_sample(terms, side, run, scope);
        if (!sample)
            continue;
        const double *quantiles = sample->level.quantiles, mean_ns = lap_mean_when_run(sample);
        axis->low = fmin(axis->low, fmin(mean_ns, quantiles[0]));
        axis->high = fmax(axis->high, fmax(mean_ns, quantiles[LAP_QUANTILES - 3]));
    }
}

static lap_side_spread fill(const lap_spread *axis, const lap_terms *terms, const lap_side *side,
                            uint32_t scope) {
    lap_side_spread spread = {0};
    for (size_t run = 0; side && run < side->runs.count; run++)
        spread.runs += lap_used_sample(terms, side, run, scope) != NULL;
    for (size_t run = 0; spread.runs && run < side->runs.count; run++) {
        const lap_sample *sample = lap_used_sample(terms, side, run, scope);
        for (size_t index = 0; sample && index < LAP_QUANTILES; index++) {
            double bin = fmax((sample->level.quantiles[index] - axis->from_ns) / axis->step_ns, 0);
            *(bin < LAP_SPREAD_BINS ? &spread.shares[(size_t)bin] : &spread.above) +=
                1.0 / (double)(LAP_QUANTILES * spread.runs);
        }
    }
    return spread;
}

lap_spread lap_spread_of(const lap_terms *terms, uint32_t scope) {
    lap_range axis = {.low = INFINITY};
    widen(&axis, terms, terms->before, scope);
    widen(&axis, terms, terms->after, scope);
    if (axis.high <= 0)
        return (lap_spread){0};
    double room = fmax((axis.high - axis.low) / 10, axis.high / 400);
    lap_spread spread = {.from_ns = fmax(axis.low - room, 0)};
    spread.step_ns = (axis.high + room - spread.from_ns) / LAP_SPREAD_BINS;
    spread.before = fill(&spread, terms, terms->before, scope);
    spread.after = fill(&spread, terms, terms->after, scope);
    return spread;
}
