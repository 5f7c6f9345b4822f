#include "compare/trim.h"

#include <math.h>

/* A slow last phase is as long in a shorter run, and must not be cut off. */
static bool ends_slowly(const lap_total *total) {
    bool slow = true;
    for (size_t index = 0; index < total->last_count; index++)
        slow &= total->last[index] > total->ns;
    return slow;
}

/* Leaves out the extra frames, from before the ending. The run may have had them instead of
 * ordinary ones, so the bound keeps what they hold beyond such. */
static lap_range without_extra(const lap_total *total, lap_trim trim, size_t extra) {
    size_t first = trim.was_stopped ? 0 : LAP_MIN(trim.ending, total->last_count - extra);
    double ceiling_ns = 1.25 * trim.slowest_ns, all_ns = 0, usual_ns = 0;
    for (size_t index = first; index < first + extra; index++) {
        all_ns += total->last[index];
        usual_ns += fmin(total->last[index], ceiling_ns);
    }
    /* In a program that ended by itself, what is slower than its other frames is its ending. */
    double dropped_ns = trim.was_stopped ? all_ns : usual_ns;
    if (!trim.was_stopped)
        usual_ns = fmin(usual_ns, (double)extra * total->ns + ceiling_ns);
    double sum_ns = total->ns * (double)total->frames;
    double ns = fmax(sum_ns - dropped_ns, 0) / trim.length;
    return (lap_range){ns, ns, fmax(sum_ns - usual_ns, 0) / trim.length};
}

/* A run of that length might hold one slow frame more or less. */
static lap_range scaled(const lap_total *total, lap_trim trim) {
    double frames = (double)total->frames, sum_ns = total->ns * frames;
    double ns = (sum_ns - total->start_ns) / frames + total->start_ns / trim.length;
    bool seen = frames > trim.length && frames - trim.length <= (double)total->last_count;
    double slack = seen ? 0 : fmax(trim.slowest_ns - total->ns, 0) / fmax(sum_ns, 1);
    return (lap_range){ns, ns / (1 + slack), ns * (1 + slack)};
}

/* The mean of the first frames, which are fewer than all; NaN if that is not known. */
static double opening_of(const lap_total *total, double length) {
    const double *progress = total->progress;
    if (progress[LAP_MILESTONES - 1] == 0)
        return NAN;
    double frames = (double)total->frames, place = length / frames * LAP_MILESTONES;
    size_t next = LAP_MIN((size_t)place, LAP_MILESTONES - 1);
    double passed = next ? progress[next - 1] : 0;
    return (passed + (progress[next] - passed) * (place - (double)next)) * total->ns * frames /
           length;
}

lap_range lap_mean_at_length(const lap_total *total, lap_trim trim) {
    double frames = (double)total->frames, extra = frames - trim.length;
    double whole_ns = total->ns * frames / trim.length;
    lap_range ns = {whole_ns, whole_ns, whole_ns};
    if (extra != 0 && !total->ceases) {
        if (extra > 0 && extra <= (double)total->last_count &&
            (trim.was_stopped || !ends_slowly(total)))
            return without_extra(total, trim, (size_t)extra);
        ns = scaled(total, trim);
    }
    /* Where a program's work changes as it runs, its frames' numbers may decide that, or the clock.
     * The shorter run is then like this one's opening, or like all of it. */
    if (extra > (trim.was_stopped ? 0 : 0.05 * trim.length)) {
        double opening_ns = opening_of(total, trim.length);
        ns.low = fmin(ns.low, opening_ns);
        ns.high = fmax(ns.high, opening_ns);
    }
    return ns;
}
