#include "timeline/series.h"

#include "base/random.h"
#include "timeline/warm_up.h"

#include <float.h>
#include <math.h>
#include <string.h>

void lap_series_add_slowly(lap_series *series, lap_sampling *sampling, double low, double high) {
    size_t count = series->highs.count;
    if (isnan(high) && (sampling->window == 0 || count == 0))
        return;
    bool full = sampling->window != 0 && count == sampling->window;
    bool bounded = series->lows.count != 0 || low < high;
    /* A window is allocated whole, so that filling it allocates nothing more. */
    size_t needed = sampling->window ? sampling->window : count + 1;
    if (!LAP_RESERVE(sampling->allocator, series->highs, needed) ||
        (bounded && !LAP_RESERVE(sampling->allocator, series->lows, needed))) {
        sampling->out_of_memory = true;
        return;
    }
    size_t at = full ? series->next : series->highs.count++;
    if (full)
        series->next = (at + 1) % count;
    series->highs.items[at] = high;
    if (bounded) {
        if (series->lows.count == 0)
            memcpy(series->lows.items, series->highs.items, count * sizeof(double));
        series->lows.items[at] = low;
        series->lows.count = series->highs.count;
    }
}

void lap_series_add_time(lap_series *series, lap_sampling *sampling, gpulap_time time,
                         gpulap_reason reason) {
    if (time.ns != GPULAP_NO_TIME)
        lap_series_add(series, sampling, (double)time.low_ns, (double)time.high_ns);
    else if (lap_is_too_short(reason))
        lap_series_add(series, sampling, 0, 0);
    else
        lap_series_add(series, sampling, NAN, NAN);
}

/* Quickselect, by nearest rank, with no branch on the values, which would be mispredicted. The
 * pivots are pseudo-random, so that no natural order of samples is slow. `spare` may be `values`.
 */
static double percentile(const double *values, size_t count, unsigned percent, double *spare) {
    size_t rank = (count * percent + 99) / 100 - 1;
    for (uint64_t random = count;; values = spare) {
        double pivot = values[lap_random(&random) * count >> 31];
        size_t below = 0, above = 0, kept = 0;
        for (size_t index = 0; index < count; index++) {
            below += values[index] < pivot;
            above += values[index] > pivot;
        }
        if (rank >= below && rank < count - above)
            return pivot;
        double side = rank < below ? -1 : 1;
        for (size_t index = 0; index < count; index++) {
            double value = spare[kept] = values[index];
            kept += side * value > side * pivot;
        }
        rank -= rank < below ? 0 : count - above;
        count = kept;
    }
}

/* Room for the values, and as many again. */
static double *scratch_for(const lap_values *values, lap_sampling *sampling) {
    if (LAP_RESERVE(sampling->allocator, sampling->scratch,
                    2 * LAP_MAX(values->count, sampling->window)))
        return sampling->scratch.items;
    sampling->out_of_memory = true;
    return NULL;
}

/* Copies them in order of age, and returns how many there are. `into` may be NULL. */
static size_t copy_measured(const lap_series *series, size_t first, size_t end, double *into) {
    size_t count = 0;
    for (size_t age = first; into && age < end; age++)
        count += !isnan(into[count] = lap_series_at(series, age));
    return count;
}

double lap_series_part(const lap_series *series, lap_sampling *sampling, size_t first, size_t end,
                       unsigned percent) {
    double *measured = scratch_for(&series->highs, sampling);
    size_t count = copy_measured(series, first, end, measured);
    return count ? percentile(measured, count, percent, measured) : NAN;
}

size_t lap_series_warm_up(const lap_series *series, lap_sampling *sampling) {
    double *measured = scratch_for(&series->highs, sampling);
    size_t count = copy_measured(series, 0, series->highs.count, measured);
    return count ? lap_warm_up_of(measured, count, measured + count) : 0;
}

typedef struct figures {
    size_t count;
    double p50, p95, total, latest;
} figures;

static figures figures_of(const lap_values *values, size_t next, lap_sampling *sampling) {
    figures result = {.p50 = NAN, .p95 = NAN, .latest = NAN};
    double *measured = scratch_for(values, sampling);
    for (size_t index = 0; measured && index < values->count; index++) {
        if (!isnan(values->items[index])) {
            measured[result.count++] = values->items[index];
            result.total += values->items[index];
        }
    }
    if (result.count != 0) {
        result.latest = values->items[(next ? next : values->count) - 1];
        result.p50 = percentile(measured, result.count, 50, measured + result.count);
        result.p95 = percentile(measured, result.count, 95, measured);
    }
    return result;
}

static int64_t whole(double ns) {
    return llround(fmin(ns, 0x1p62));
}

int64_t lap_series_median(const lap_series *series, lap_sampling *sampling) {
    double median = lap_series_part(series, sampling, 0, series->highs.count, 50);
    return isnan(median) ? 0 : whole(median);
}

/* The ranks within √n of the middle. */
gpulap_time lap_series_median_interval(const lap_series *series, lap_sampling *sampling) {
    double *measured = scratch_for(&series->highs, sampling);
    size_t count = copy_measured(series, 0, series->highs.count, measured);
    if (count == 0)
        return LAP_NO_TIME;
    unsigned reach = (unsigned)fmin(ceil(100 / sqrt((double)count)), 49);
    return (gpulap_time){whole(percentile(measured, count, 50, measured + count)),
                         whole(percentile(measured, count, 50 - reach, measured + count)),
                         whole(percentile(measured, count, 50 + reach, measured + count))};
}

static void append_from(lap_series *series, lap_sampling *sampling, const lap_series *other,
                        size_t first) {
    const lap_values *lows = other->lows.count ? &other->lows : &other->highs;
    for (size_t age = first, all = other->highs.count; age < all; age++)
        lap_series_add(series, sampling, lows->items[(other->next + age) % all],
                       lap_series_at(other, age));
}

void lap_series_append(lap_series *series, lap_sampling *sampling, const lap_series *other) {
    append_from(series, sampling, other, 0);
}

const lap_series *lap_series_newest(const lap_series *series, lap_sampling *sampling, size_t count,
                                    lap_series *spare) {
    size_t all = series->highs.count;
    if (count >= all)
        return series;
    spare->highs.count = spare->lows.count = spare->next = 0;
    append_from(spare, sampling, series, all - count);
    return spare;
}

static void fill_histogram(gpulap_stats *stats, const lap_series *series) {
    const lap_values *lows = series->lows.count ? &series->lows : &series->highs;
    double least = INFINITY, most = 0;
    for (size_t index = 0; index < lows->count; index++) {
        double middle = (lows->items[index] + series->highs.items[index]) / 2;
        least = middle < least ? middle : least;
        most = middle > most ? middle : most;
    }
    stats->min_ns = least > 0 ? whole(floor(least)) : GPULAP_NO_TIME;
    stats->max_ns = whole(floor(most));
    double top = (double)stats->p95.ns, steps = GPULAP_HISTOGRAM_BINS - 1;
    for (size_t index = 0; index < lows->count; index++) {
        double middle = (lows->items[index] + series->highs.items[index]) / 2;
        if (middle >= top + 1)
            stats->histogram[GPULAP_HISTOGRAM_BINS - 1]++;
        else if (!isnan(middle))
            stats->histogram[(size_t)((middle - least) / (top + 1 - least) * steps)]++;
    }
}

gpulap_stats lap_series_stats(const lap_series *series, lap_sampling *sampling) {
    gpulap_stats stats = {.p50 = LAP_NO_TIME, .p95 = LAP_NO_TIME};
    stats.min_ns = stats.max_ns = stats.latest_ns = stats.total_ns = GPULAP_NO_TIME;
    figures high = figures_of(&series->highs, series->next, sampling);
    if (high.count == 0 || high.p50 == 0)
        return stats;
    figures low = series->lows.count ? figures_of(&series->lows, series->next, sampling) : high;
    stats.count = high.count;
    stats.p50 = lap_between(whole(low.p50), whole(high.p50));
    stats.p95 = lap_between(whole(low.p95), whole(high.p95));
    stats.total_ns = lap_between(whole(low.total), whole(high.total)).ns;
    if (high.latest > 0)
        stats.latest_ns = lap_between(whole(low.latest), whole(high.latest)).ns;
    fill_histogram(&stats, series);
    return stats;
}

gpulap_rolling lap_series_rolling(const lap_series *series, lap_sampling *sampling) {
    figures all = figures_of(&series->highs, series->next, sampling);
    if (all.count == 0 || all.p50 == 0)
        return (gpulap_rolling){0, GPULAP_NO_TIME, GPULAP_NO_TIME, GPULAP_NO_TIME};
    return (gpulap_rolling){all.count, all.latest > 0 ? whole(all.latest) : GPULAP_NO_TIME,
                            whole(all.p50), whole(all.p95)};
}

gpulap_counter_summary lap_series_counts(const lap_series *series, lap_sampling *sampling) {
    figures all = figures_of(&series->highs, series->next, sampling);
    return (gpulap_counter_summary){.count = all.count,
                                    .latest = all.latest,
                                    .p50 = all.p50,
                                    .p95 = all.p95,
                                    .total = fmin(all.total, DBL_MAX)};
}

void lap_series_free(lap_series *series, const gpulap_allocator *allocator) {
    lap_free(allocator, series->highs.items);
    lap_free(allocator, series->lows.items);
}
