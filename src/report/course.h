/* One figure of each frame, over a run: what a chart and a histogram are drawn from. */
#ifndef LAP_REPORT_COURSE_H
#define LAP_REPORT_COURSE_H

#include "base/json.h"
#include "timeline/series.h"

typedef struct lap_point {
    uint64_t frame;
    int64_t low_ns, high_ns; /* GPULAP_NO_TIME unless the reason is GPULAP_MEASURED. */
    gpulap_reason reason;
    uint32_t calls; /* How many were added up, in a pass's course. */
} lap_point;

/* Sums stop here, so that no recording can make them overflow. */
#define LAP_LONGEST_POINT_NS (INT64_C(1) << 60)

/* Starts empty when zeroed. */
typedef LAP_ARRAY(lap_point) lap_course;

/* False when out of memory. */
bool lap_course_add(lap_course *course, const lap_sampling *sampling, lap_point point);

/* The index of the oldest point within the window. */
static inline size_t lap_course_start(const lap_course *course, size_t window) {
    return window && course->count > window ? course->count - window : 0;
}

typedef struct lap_course_view {
    size_t start, most_points;
    const gpulap_stats *stats; /* Of the same frames. */
    int64_t resolution_ns;     /* Or GPULAP_NO_TIME. */
} lap_course_view;

/* How many frames a stretch needs, if their quickest and slowest are to be so many points at most.
 */
static inline size_t lap_stretch_for(size_t frames, size_t most_points) {
    return frames <= most_points ? 1 : 2 * frames / most_points + 1;
}

/* A stretch's quickest and slowest frames stand for it, so every point is a real frame and no spike
 * is lost. They may be the same. One with no time at all gives its first, which leaves a gap. */
typedef struct lap_extremes {
    const lap_point *earlier, *later;
} lap_extremes;
lap_extremes lap_extremes_of(const lap_point *first, const lap_point *end);

/* These add members to an open object. The second adds those of the first, and the points. */
void lap_json_distribution(lap_json *json, const lap_course *course, lap_course_view view);
void lap_json_course(lap_json *json, const lap_course *course, lap_course_view view);

#endif
