#include "pace/sizer.h"

#include "timeline/sort.h"

#include <math.h>
#include <string.h>

enum {
    RECOVERY_MEASUREMENTS = 6
};

/* A size that is whole but for rounding must not tip over to its neighbour. */
static const double SLACK = 1e-9;

typedef struct model {
    bool fitted;
    double overhead_ns, ns_each;
    lap_measurement middle; /* The median of each. */
} model;

static bool is_less(const void *a, const void *b) {
    return *(const double *)a < *(const double *)b;
}

static double median(double *values, size_t count) {
    lap_sort(values, count, sizeof *values, is_less);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool differ(double a, double b) {
    return fabs(a - b) + SLACK >= 0.2 * fmax(a, b);
}

/* Theil-Sen: medians, so that one odd slice does not tilt the line. */
static model fit(const lap_sizer *sizer) {
    const lap_measurement *history = sizer->history;
    double sizes[LAP_SIZER_HISTORY], times[LAP_SIZER_HISTORY];
    double slopes[LAP_SIZER_HISTORY * LAP_SIZER_HISTORY / 2];
    size_t count = sizer->count, pairs = 0;
    for (size_t a = 0; a < count; a++) {
        sizes[a] = history[a].size;
        times[a] = history[a].ns;
        for (size_t b = 0; b < a; b++)
            if (differ(history[a].size, history[b].size))
                slopes[pairs++] =
                    (history[a].ns - history[b].ns) / (history[a].size - history[b].size);
    }
    model found = {.fitted = pairs > 0, .middle = {median(sizes, count), median(times, count)}};
    if (!found.fitted)
        return found;
    double shortest_ns = times[0];
    found.ns_each = fmax(median(slopes, pairs), 0.02 * found.middle.ns / found.middle.size);
    for (size_t at = 0; at < count; at++)
        times[at] = history[at].ns - found.ns_each * history[at].size;
    found.overhead_ns = fmin(fmax(median(times, count), 0), shortest_ns);
    return found;
}

static double predict(const model *line, double size) {
    return line->overhead_ns + line->ns_each * size;
}

static bool is_surprise(const lap_sizer *sizer, lap_measurement slice) {
    if (sizer->count == 0)
        return false;
    model line = fit(sizer);
    if (!line.fitted && differ(slice.size, line.middle.size))
        return false;
    double expected_ns = line.fitted ? predict(&line, slice.size) : line.middle.ns;
    return slice.ns > 1.5 * expected_ns || expected_ns > 1.5 * slice.ns;
}

static void remember(lap_sizer *sizer, lap_measurement slice, bool over_ceiling) {
    if (over_ceiling || is_surprise(sizer, slice))
        sizer->count = 0;
    if (sizer->count == LAP_SIZER_HISTORY)
        memmove(sizer->history, sizer->history + 1, --sizer->count * sizeof *sizer->history);
    sizer->history[sizer->count++] = slice;
}

uint32_t lap_allowed_size(double size, const lap_size_limits *limits) {
    double step = limits->step, steps = floor(fmin(size, limits->most) / step + SLACK);
    return (uint32_t)fmin(fmax(steps, 1) * step, limits->most);
}

/* Whether a size that rounding holds back may take one more step. */
static bool step_fits(const model *line, const lap_size_limits *limits, double granted,
                      lap_measurement slice) {
    double size = granted + limits->step;
    double expected_ns =
        line->fitted ? predict(line, size) : slice.ns * (0.3 + 0.7 * size / slice.size);
    return limits->step > 1 && limits->step >= 0.15 * granted && expected_ns <= limits->ceiling_ns;
}

void lap_learn(lap_sizer *sizer, const lap_size_limits *limits, uint32_t granted,
               lap_measurement slice) {
    if (!(slice.ns > 0))
        return;
    bool over_ceiling = slice.ns > limits->ceiling_ns;
    remember(sizer, slice, over_ceiling);
    model line = fit(sizer);
    double ideal = line.overhead_ns >= 0.05 * limits->target_ns
                       ? fmax(1, (limits->target_ns - line.overhead_ns) / line.ns_each)
                       : slice.size * limits->target_ns / slice.ns;
    if (over_ceiling) {
        sizer->size = lap_allowed_size(fmin(0.8 * ideal, fmin(granted, sizer->size)), limits);
        sizer->recovery = RECOVERY_MEASUREMENTS;
        return;
    }
    /* A sliver at an edge says too little to grow by. */
    bool telling = 4 * slice.size >= granted;
    double ratio = fmin(fmax(ideal / granted, 0.5), 2), size = granted;
    if (ratio > 1.15 && telling)
        size = ceil(granted * ratio - SLACK);
    else if (ratio < 0.85)
        size = granted * ratio;
    if (size > granted && !sizer->recovery)
        size = round(size / limits->step) * limits->step;
    size = lap_allowed_size(size, limits);
    if (size == granted && ideal > granted + SLACK && telling &&
        step_fits(&line, limits, granted, slice))
        size += limits->step;
    if (sizer->recovery) {
        sizer->recovery--;
        size = fmin(size, ceil(1.25 * sizer->size));
    }
    sizer->size = lap_allowed_size(size, limits);
}
