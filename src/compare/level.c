#include "compare/level.h"

#include "base/memory.h"
#include "compare/statistics.h"

#include <math.h>
#include <string.h>

enum {
    NEIGHBOURHOOD = 9 /* Slow times that fill most of one are a phase, and not a spike. */
};

static double median_of(const double *times, size_t count, double *scratch) {
    memcpy(scratch, times, count * sizeof *times);
    return lap_median(scratch, count);
}

/* From one time to the next, so that neither phases nor a ramp add to it. */
static double jitter_of(const double *times, size_t count, double *scratch) {
    for (size_t index = 1; index < count; index++)
        scratch[index - 1] = fabs(times[index] - times[index - 1]);
    return lap_median(scratch, count - 1);
}

/* Warm-up lasts while times are clearly above the median of the next fifth of the run. A level that
 * holds for a tenth of the run is its own median, and so is kept as a phase. */
static size_t warm_up_of(const double *times, size_t count, double *scratch) {
    if (count < 3)
        return 0;
    size_t window = LAP_MAX(count / 5, 5), stride = window / 16 + 1, at = 0;
    double jitter = jitter_of(times, count, scratch), limit = 0;
    for (; at < count / 2; at++) {
        if (at % stride == 0) {
            double ahead = median_of(times + at, LAP_MIN(window, count - at), scratch);
            limit = ahead + fmax(0.02 * ahead, 3 * jitter);
        }
        /* One quick frame does not end it. */
        bool slow_next = at + 2 < count && times[at + 1] > limit && times[at + 2] > limit;
        if (times[at] <= limit && !slow_next)
            break;
    }
    return at;
}

static double without_spike(const double *times, size_t count, size_t at, double ceiling) {
    if (times[at] <= ceiling)
        return times[at];
    double near[NEIGHBOURHOOD];
    size_t width = LAP_MIN(count, NEIGHBOURHOOD);
    size_t first = LAP_MIN(at - LAP_MIN(at, width / 2), count - width);
    return fmin(times[at], fmax(ceiling, median_of(times + first, width, near)));
}

static double mean_between(const double *times, size_t count, size_t first, size_t end,
                           double ceiling) {
    double sum = 0;
    for (size_t at = first; at < end; at++)
        sum += without_spike(times, count, at, ceiling);
    return sum / (double)(end - first);
}

lap_level lap_level_of(const double *times, size_t count, double *scratch) {
    lap_level level = {.warm_up = warm_up_of(times, count, scratch)};
    times += level.warm_up;
    count -= level.warm_up;
    level.count = count;
    memcpy(scratch, times, count * sizeof *times);
    lap_sort_values(scratch, count);
    for (size_t index = 0; index < LAP_QUANTILES; index++)
        level.quantiles[index] =
            lap_quantile(scratch, count, ((double)index + 0.5) / LAP_QUANTILES);
    double ceiling = lap_quantile(scratch, count, 1 - LAP_SPIKE_SHARE);
    level.ns = mean_between(times, count, 0, count, ceiling);
    for (size_t index = 0; index < LAP_STRETCHES; index++) {
        size_t first = index * count / LAP_STRETCHES, end = (index + 1) * count / LAP_STRETCHES;
        level.stretches[index] =
            mean_between(times, count, first, LAP_MAX(end, first + 1), ceiling);
    }
    return level;
}
