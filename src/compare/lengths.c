#include "compare/lengths.h"

#include "timeline/sort.h"

#include <math.h>

static bool is_cut(const lap_side *side) {
    bool cut = true;
    for (size_t run = 0; run < side->runs.count; run++)
        cut &= side->runs.items[run].cut || side->runs.items[run].conditions[LAP_CUT_SHORT];
    return cut;
}

/* From the median to the nearer quartile, so that odd runs do not add to it. */
static double spread_of(const lap_lengths *sorted, double median) {
    return fmin(median - lap_quantile(sorted->frames, sorted->count, 0.25),
                lap_quantile(sorted->frames, sorted->count, 0.75) - median);
}

lap_length_change lap_compare_lengths(const lap_side *before, lap_lengths *from,
                                      const lap_side *after, lap_lengths *to) {
    double old = lap_median(from->frames, from->count), new = lap_median(to->frames, to->count);
    const lap_side *shorter = old < new ? before : after, *longer = old < new ? after : before;
    bool apart = from->frames[from->count - 1] < to->frames[0] ||
                 to->frames[to->count - 1] < from->frames[0];
    double close =
        fmax(0.05 * fmin(old, new), apart ? 0 : 4 * (spread_of(from, old) + spread_of(to, new)));
    /* A baseline without totals does not say whether it was cut, and was most likely made as the
     * other side was. */
    if (fabs(new - old) <= close || is_cut(shorter) ||
        (is_cut(longer) && (lap_lacks_totals(shorter) || !longer->runs.items[0].cut)))
        return LAP_AS_LONG;
    return new > old ? LAP_LONGER : LAP_SHORTER;
}
