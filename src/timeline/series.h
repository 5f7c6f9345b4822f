/* A run of samples, all of them or a rolling window, and its statistics. */
#ifndef LAP_TIMELINE_SERIES_H
#define LAP_TIMELINE_SERIES_H

#include "timeline/frame.h"

#include <gpulap/inspector.h>

typedef LAP_ARRAY(double) lap_values;

/* Starts empty when zeroed. */
typedef struct lap_series {
    lap_values highs; /* NaN for a call that went unmeasured; 0 for one too short to measure. */
    lap_values lows;  /* Stays empty until some sample's bounds differ. */
    size_t next;      /* Where a full window is overwritten. */
} lap_series;

/* What the series of one inspector share. */
typedef struct lap_sampling {
    const gpulap_allocator *allocator;
    size_t window; /* 0 keeps every sample. */
    lap_values scratch;
    bool out_of_memory; /* Some sample was lost, or some figure withheld. */
} lap_sampling;

void lap_series_add_slowly(lap_series *series, lap_sampling *sampling, double low, double high);

/* A NaN ages a rolling window, so that it never shows times from long ago as current. */
static inline void lap_series_add(lap_series *series, lap_sampling *sampling, double low,
                                  double high) {
    if (series->highs.count != sampling->window || sampling->window == 0 || series->lows.count ||
        low < high) {
        lap_series_add_slowly(series, sampling, low, high);
        return;
    }
    series->highs.items[series->next] = high;
    series->next = series->next + 1 == sampling->window ? 0 : series->next + 1;
}

/* A time too short to measure ranks below all others: leaving it out would flatter the rest. If the
 * median is one, there are no statistics. */
void lap_series_add_time(lap_series *series, lap_sampling *sampling, gpulap_time time,
                         gpulap_reason reason);

/* Adds all of the other's samples, oldest first. */
void lap_series_append(lap_series *series, lap_sampling *sampling, const lap_series *other);

/* Of all the measured values; 0 if there are none. */
int64_t lap_series_median(const lap_series *series, lap_sampling *sampling);

/* That median, within bounds that hold the true one 19 times in 20. Under six values, they are the
 * least and the greatest. GPULAP_NO_TIME if there are none. */
gpulap_time lap_series_median_interval(const lap_series *series, lap_sampling *sampling);

/* The newest `count` samples: the series itself if it has no more, or else a copy in `spare`. */
const lap_series *lap_series_newest(const lap_series *series, lap_sampling *sampling, size_t count,
                                    lap_series *spare);

gpulap_stats lap_series_stats(const lap_series *series, lap_sampling *sampling);
gpulap_rolling lap_series_rolling(const lap_series *series, lap_sampling *sampling);
gpulap_counter_summary lap_series_counts(const lap_series *series, lap_sampling *sampling);

void lap_series_free(lap_series *series, const gpulap_allocator *allocator);

/* Upper bounds, by age: 0 is the oldest kept. */
static inline double lap_series_at(const lap_series *series, size_t age) {
    return series->highs.items[(series->next + age) % series->highs.count];
}

/* A percentile, by nearest rank, of the measured values from age `first` to before `end`; or NaN.
 */
double lap_series_part(const lap_series *series, lap_sampling *sampling, size_t first, size_t end,
                       unsigned percent);

/* How many of the oldest measured values are warm-up. */
size_t lap_series_warm_up(const lap_series *series, lap_sampling *sampling);

#endif
