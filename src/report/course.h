/* One figure of each frame, over a run: what a chart and a histogram are drawn from. */
#ifndef LAP_REPORT_COURSE_H
#define LAP_REPORT_COURSE_H

#include "base/json.h"
#include "timeline/series.h"

typedef struct lap_point {
    uint64_t frame;
    int64_t low_ns, high_ns; /* GPULAP_NO_TIME unless the reason is GPULAP_MEASURED. */
    gpulap_reason reason;
} lap_point;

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

/* Adds members to an open object. */
void lap_json_course(lap_json *json, const lap_course *course, lap_course_view view);

#endif
