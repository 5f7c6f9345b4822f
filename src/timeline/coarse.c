/* Work that begins at a random phase of the clock reads as one of the two whole numbers of steps
 * around its true length, and as that length on average. */
#include "timeline/coarse.h"

#include <math.h>

enum {
    SHARP_STEPS = 10,
    FEWEST_FOR_MEAN = 10
};

typedef struct moments {
    double count, sum, squares;
} moments;

static void add(moments *all, double value, double times) {
    all->count += times;
    all->sum += times * value;
    all->squares += times * value * value;
}

/* The interval is Agresti and Coull's: two made-up readings on each side of the mean keep it from
 * shrinking to nothing when the real ones happen to agree. */
gpulap_mean lap_series_mean(const lap_series *series, int64_t blur_ns) {
    const lap_values *values = &series->highs;
    double step = (double)blur_ns;
    moments all = {0};
    for (size_t index = 0; index < values->count; index++)
        if (!isnan(values->items[index]))
            add(&all, values->items[index], 1);
    if (all.count < FEWEST_FOR_MEAN)
        return (gpulap_mean){0, LAP_NO_TIME};
    uint64_t count = (uint64_t)all.count;
    double mean = all.sum / all.count;
    add(&all, fmax(0, ceil(mean / step) - 1) * step, 2);
    add(&all, (floor(mean / step) + 1) * step, 2);
    double centre = all.sum / all.count;
    double variance = fmax(0, all.squares - all.sum * centre) / (all.count - 1);
    double student = 1.96 + 2.7 / all.count; /* The 97.5th percentile of t, a little above. */
    double margin = student * sqrt(variance / all.count);
    return (gpulap_mean){count,
                         {mean >= 0.5 ? llround(fmin(mean, 0x1p62)) : GPULAP_NO_TIME,
                          llround(fmin(fmax(0, centre - margin), fmin(mean, 0x1p62))),
                          llround(fmin(fmax(fmax(centre + margin, mean), 1), 0x1p62))}};
}

static gpulap_time blurred(gpulap_time time, int64_t blur_ns) {
    return lap_between(LAP_MAX(0, time.low_ns - blur_ns), time.high_ns + blur_ns);
}

lap_coarse_stats lap_series_coarse_stats(const lap_series *series, lap_sampling *sampling,
                                         int64_t blur_ns) {
    lap_coarse_stats result = {lap_series_stats(series, sampling), {0, LAP_NO_TIME}, false};
    gpulap_stats *stats = &result.stats;
    blur_ns = LAP_MIN(blur_ns, INT64_C(1) << 58);
    /* A fence's bounds say all this already. */
    if (blur_ns <= 0 || series->lows.count || stats->p50.ns / SHARP_STEPS >= blur_ns)
        return result;
    result.is_coarse = true;
    result.mean = lap_series_mean(series, blur_ns);
    /* With some readings of zero, a median of one step may stand for half as much. */
    if (stats->p50.ns <= blur_ns && stats->min_ns == GPULAP_NO_TIME) {
        *stats = lap_series_stats(&(lap_series){0}, sampling);
    } else {
        stats->p50 = blurred(stats->p50, blur_ns);
        stats->p95 = blurred(stats->p95, blur_ns);
    }
    return result;
}

gpulap_rolling lap_series_coarse_rolling(const lap_series *series, lap_sampling *sampling,
                                         int64_t step_ns) {
    bool withheld = step_ns > 0 && !lap_series_coarse_stats(series, sampling, step_ns).stats.count;
    return lap_series_rolling(withheld ? &(lap_series){0} : series, sampling);
}

int64_t lap_blur_of_sum(int64_t step_ns, size_t durations) {
    double blur = (double)step_ns * ceil(sqrt((double)LAP_MAX(durations, 1)));
    return llround(fmin(blur, 0x1p58));
}
