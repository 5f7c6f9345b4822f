/* Each row's time in each frame: the sum of its calls, on the CPU's clock for a CPU scope and on
 * the GPU's for any other. Not thread-safe. */
#ifndef LAP_REPORT_PASS_COURSES_H
#define LAP_REPORT_PASS_COURSES_H

#include "inspector/inspector.h"
#include "report/packed_course.h"
#include "timeline/coarse.h"

typedef struct lap_pass_course {
    /* Only the frames that it is in. A call too short to measure adds its bounds. A point whose
     * reason is GPULAP_REASON_REFERENCE was left untimed on purpose. Without a window, the older
     * points are packed. */
    lap_packed_course older;
    lap_course newer;
    bool in_disorder;
    uint32_t scope; /* Its index among the summary's scopes, plus 1; or 0. */
    uint32_t rank;  /* By share, from 0. */
} lap_pass_course;

typedef struct lap_ranked_pass {
    double share;
    uint32_t row;
} lap_ranked_pass;

/* Starts empty when zeroed. */
typedef struct lap_pass_courses {
    const lap_inspector *inspector; /* Whose rows these are. NULL until a frame is added. */
    LAP_ARRAY(lap_pass_course) rows;
    /* The sampled frames. Those with GPULAP_REASON_REFERENCE do not list all that ran in them. */
    lap_course frames;
    LAP_ARRAY(lap_ranked_pass) ranking;
    lap_course unpacked;
    lap_series spare;
    lap_sampling spare_sampling;
} lap_pass_courses;

/* The inspector has just been given this frame, and outlives the courses. False when out of memory.
 */
bool lap_add_pass_times(lap_pass_courses *passes, const lap_sampling *sampling,
                        const lap_inspector *inspector, const lap_frame *frame);

/* Ties the courses to the scopes of the inspector's newest summary. Call it before any of the
 * functions below. False when out of memory. */
bool lap_settle_pass_courses(lap_pass_courses *passes, const lap_sampling *sampling,
                             const gpulap_summary *summary);

/* The index of the scope that now has this row's calls, or -1. Any number may be given as a row. */
int64_t lap_scope_of_row(const lap_pass_courses *passes, uint32_t row);

/* All of a pass's points. They last until the next call. */
const lap_course *lap_points_of_pass(lap_pass_courses *passes, const lap_pass_course *pass);

/* Gives the statistics of the scope's time in each frame that it is in. False if no frame has
 * several of its calls, so that the scope's own statistics serve. */
bool lap_sum_calls_by_frame(lap_pass_courses *passes, const gpulap_summary *summary, size_t scope,
                            lap_coarse_stats *sums);

/* Adds "passes", with an item for each scope. They get one of `shares` equal parts of a budget. */
void lap_json_passes(lap_json *json, lap_pass_courses *passes, const gpulap_summary *summary,
                     size_t shares);

void lap_free_pass_courses(lap_pass_courses *passes, const gpulap_allocator *allocator);

#endif
