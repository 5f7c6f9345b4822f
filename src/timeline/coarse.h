/* What can be said of durations that are only a few steps of their clock long. */
#ifndef LAP_TIMELINE_COARSE_H
#define LAP_TIMELINE_COARSE_H

#include "timeline/series.h"

typedef struct lap_coarse_stats {
    gpulap_stats stats;
    gpulap_mean mean;
    bool is_coarse; /* The median is under ten times the blur. */
} lap_coarse_stats;

/* With its 95% interval, which never ends at zero. None for under ten values. */
gpulap_mean lap_series_mean(const lap_series *series, int64_t blur_ns);

/* As lap_series_stats, for values that the clock may have put out by `blur_ns`; 0 or less if it is
 * not known to have. Under ten times that, percentiles become ranges, or are withheld, and there is
 * a mean. */
lap_coarse_stats lap_series_coarse_stats(const lap_series *series, lap_sampling *sampling,
                                         int64_t blur_ns);

/* As lap_series_rolling, which has no place for a range: empty where those are withheld. */
gpulap_rolling lap_series_coarse_rolling(const lap_series *series, lap_sampling *sampling,
                                         int64_t step_ns);

/* The blur of a figure that adds up so many durations, each rounded by itself. */
int64_t lap_blur_of_sum(int64_t step_ns, size_t durations);

#endif
