#include "compare/counts.h"

#include "compare/lengths.h"

#include <math.h>

typedef struct extent {
    double least, most; /* NaN if any run lacks the figure. */
} extent;

static extent extent_of(const lap_side *side, lap_count_kind kind, lap_count_basis basis) {
    extent all = {INFINITY, -INFINITY};
    for (size_t index = 0; index < side->runs.count; index++) {
        const lap_run *run = &side->runs.items[index];
        lap_run_count tally = run->tallies[kind];
        double value = basis == LAP_IN_ALL       ? tally.total
                       : basis == LAP_ON_AVERAGE ? tally.total / (double)run->frames
                       : basis == LAP_A_FRAME    ? tally.steady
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
    lap_count_row row = {
        .change = LAP_VARIES, .basis = basis, .before = from.most, .after = to.most};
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

static void list_lengths(lap_lengths *into, const lap_side *side) {
    for (into->count = 0; into->count < side->runs.count; into->count++)
        into->frames[into->count] = (double)side->runs.items[into->count].frames;
}

/* Its frames end at different points of the same work, as those of a threaded program can. */
static bool is_fixed_work(const lap_side *side, const lap_lengths *sorted, lap_count_kind kind) {
    extent totals = extent_of(side, kind, LAP_IN_ALL);
    return totals.least == totals.most && sorted->frames[0] != sorted->frames[sorted->count - 1];
}

static lap_count_row compare_frames(const lap_side *before, const lap_side *after,
                                    lap_count_kind kind) {
    lap_count_row steady = compare_on(before, after, kind, LAP_A_FRAME);
    lap_count_row set_up = compare_on(before, after, kind, LAP_IN_SET_UP);
    bool set_up_decides = set_up.change == LAP_MORE ? steady.change != LAP_MORE
                          : steady.change == LAP_EQUAL
                              ? set_up.change != LAP_EQUAL || steady.after == 0
                              : false;
    return set_up_decides ? set_up : steady;
}

static lap_count_row compare_sides(const lap_side *before, const lap_side *after,
                                   lap_count_kind kind) {
    lap_lengths from, to;
    list_lengths(&from, before);
    list_lengths(&to, after);
    lap_length_change lengths = lap_compare_lengths(before, &from, after, &to);
    bool never_longer = to.frames[to.count - 1] <= from.frames[0];
    bool never_shorter = to.frames[0] >= from.frames[from.count - 1];
    lap_count_row total = compare_on(before, after, kind, LAP_IN_ALL);
    if (total.change == LAP_UNCOUNTED || (never_longer && never_shorter))
        return total;
    lap_count_row frame = compare_frames(before, after, kind);
    if (frame.change == LAP_MORE)
        return frame;
    /* Of runs that ended by themselves, both the frame and the run must hold. */
    if (lengths == LAP_LONGER && total.change != LAP_FEWER && total.after > 0)
        return total;
    if (frame.change >= LAP_EQUAL)
        return frame;
    if (total.change == LAP_EQUAL || (total.change == LAP_MORE && never_longer) ||
        (total.change == LAP_FEWER && never_shorter) ||
        (lengths != LAP_SHORTER &&
         (is_fixed_work(before, &from, kind) || is_fixed_work(after, &to, kind))))
        return total;
    lap_count_row mean = compare_on(before, after, kind, LAP_ON_AVERAGE);
    if (lengths == LAP_SHORTER)
        return kind == LAP_COUNT_MEMORY ? total : mean;
    total.change = LAP_VARIES;
    return total;
}

lap_count_row lap_compare_count(const lap_side *before, const lap_side *after,
                                lap_count_kind kind) {
    lap_count_row row = compare_sides(before ? before : after, after, kind);
    row.before = before ? row.before : NAN;
    for (size_t index = 0; before && index < before->runs.count; index++) {
        row.unseen_before |= before->runs.items[index].tallies[kind].unseen;
        row.partial_before |= before->runs.items[index].tallies[kind].partial;
    }
    for (size_t index = 0; index < after->runs.count; index++)
        row.partial_after |= after->runs.items[index].tallies[kind].partial;
    return row;
}
