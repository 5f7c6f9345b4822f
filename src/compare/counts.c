#include "compare/counts.h"

#include <math.h>

typedef struct extent {
    double least, most; /* NaN if any run lacks the figure. */
} extent;

static extent extent_of(const lap_side *side, lap_count_kind kind, lap_count_basis basis) {
    extent all = {INFINITY, -INFINITY};
    for (size_t index = 0; index < side->runs.count; index++) {
        const lap_run *run = &side->runs.items[index];
        lap_tally tally = run->tallies[kind];
        double value = basis == LAP_IN_ALL    ? tally.total
                       : basis == LAP_A_FRAME ? tally.steady
                                              : tally.total - tally.steady * (double)run->frames;
        if (isnan(value))
            return (extent){NAN, NAN};
        all = (extent){fmin(all.least, value), fmax(all.most, value)};
    }
    return all;
}

static lap_count_row compare_on(const lap_side *before, const lap_side *after, lap_count_kind kind,
                                lap_count_basis basis) {
    extent from = extent_of(before, kind, basis), to = extent_of(after, kind, basis);
    lap_count_row row = {LAP_VARIES, basis, from.most, to.most};
    if (isnan(from.most + to.most))
        row.change = LAP_UNCOUNTED;
    else if (to.least > from.most)
        row.change = LAP_MORE;
    else if (to.most < from.least)
        row.change = LAP_FEWER;
    else if (to.least == to.most && from.least == from.most)
        row.change = LAP_EQUAL;
    return row;
}

static bool all_have_frames(const lap_side *side, uint64_t frames) {
    for (size_t index = 0; index < side->runs.count; index++)
        if (side->runs.items[index].frames != frames)
            return false;
    return true;
}

static lap_count_row compare_sides(const lap_side *before, const lap_side *after,
                                   lap_count_kind kind) {
    lap_count_row total = compare_on(before, after, kind, LAP_IN_ALL);
    uint64_t frames = after->runs.items[0].frames;
    if (total.change == LAP_UNCOUNTED ||
        (all_have_frames(before, frames) && all_have_frames(after, frames)))
        return total;
    lap_count_row steady = compare_on(before, after, kind, LAP_A_FRAME);
    if (steady.change == LAP_UNCOUNTED) {
        total.change = LAP_VARIES;
        return total;
    }
    lap_count_row set_up = compare_on(before, after, kind, LAP_IN_SET_UP);
    bool set_up_decides = set_up.change == LAP_MORE ? steady.change != LAP_MORE
                          : steady.change == LAP_EQUAL
                              ? set_up.change != LAP_EQUAL || steady.after == 0
                              : false;
    return set_up_decides ? set_up : steady;
}

lap_count_row lap_compare_count(const lap_side *before, const lap_side *after,
                                lap_count_kind kind) {
    lap_count_row row = compare_sides(before ? before : after, after, kind);
    row.before = before ? row.before : NAN;
    return row;
}
