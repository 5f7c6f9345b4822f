#include "timeline/level.h"

#include "base/memory.h"
#include "timeline/sort.h"
#include "timeline/warm_up.h"

#include <math.h>
#include <string.h>

enum {
    NEIGHBOURHOOD = 9 /* Slow times that fill most of one are a phase, and not a spike. */
};

static double without_spike(const double *times, size_t count, size_t at, double ceiling) {
    if (times[at] <= ceiling)
        return times[at];
    double near[NEIGHBOURHOOD];
    size_t width = LAP_MIN(count, NEIGHBOURHOOD);
    size_t first = LAP_MIN(at - LAP_MIN(at, width / 2), count - width);
    memcpy(near, times + first, width * sizeof *times);
    return fmin(times[at], fmax(ceiling, lap_median(near, width)));
}

static double mean_between(const double *times, size_t count, size_t first, size_t end,
                           double ceiling) {
    double sum = 0;
    for (size_t at = first; at < end; at++)
        sum += without_spike(times, count, at, ceiling);
    return sum / (double)(end - first);
}

lap_level lap_level_of(const double *times, size_t count, double *scratch) {
    lap_level level = {.warm_up = lap_warm_up_of(times, count, scratch)};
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
