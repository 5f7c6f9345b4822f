#include "report/course.h"

#include "report/members.h"

enum {
    BINS = 40
};

bool lap_course_add(lap_course *course, const lap_sampling *sampling, lap_point point) {
    size_t window = sampling->window;
    if (window && course->count == 2 * window) {
        memmove(course->items, course->items + window, window * sizeof point);
        course->count = window;
    }
    if (!LAP_RESERVE(sampling->allocator, *course, course->count + 1))
        return false;
    course->items[course->count++] = point;
    return true;
}

static int64_t middle_of(const lap_point *point) {
    return lap_between(point->low_ns, point->high_ns).ns;
}

static void put_point(lap_json *json, const lap_point *point) {
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "frame", (int64_t)point->frame);
    lap_json_time(json, "ns", lap_between(point->low_ns, point->high_ns), point->reason);
    lap_json_close_object(json);
}

lap_extremes lap_extremes_of(const lap_point *first, const lap_point *end) {
    const lap_point *least = first, *most = first;
    for (const lap_point *point = first; point < end; point++) {
        if (point->reason != GPULAP_MEASURED)
            continue;
        if (least->reason != GPULAP_MEASURED || point->high_ns < least->high_ns)
            least = point;
        if (point->high_ns > most->high_ns)
            most = point;
    }
    return (lap_extremes){LAP_MIN(least, most), LAP_MAX(least, most)};
}

/* The bins stop a little above p95: one stall would squeeze every other frame into the first. */
void lap_json_distribution(lap_json *json, const lap_course *course, lap_course_view view) {
    int64_t least = INT64_MAX, most = GPULAP_NO_TIME, counts[BINS + 1] = {0}, untimed = 0;
    const lap_point *points = course->items;
    for (size_t index = view.start; index < course->count; index++) {
        if (points[index].reason != GPULAP_MEASURED) {
            untimed += points[index].reason != GPULAP_REASON_REFERENCE;
            continue;
        }
        least = LAP_MIN(least, middle_of(&points[index]));
        most = LAP_MAX(most, middle_of(&points[index]));
    }
    lap_json_whole(json, "untimed", untimed);
    if (most == GPULAP_NO_TIME) {
        lap_json_text(json, "distribution", NULL);
        return;
    }
    int64_t p95 = view.stats->p95.ns, grain = LAP_MAX(view.resolution_ns, 1);
    if (p95 > least)
        most = LAP_MIN(most, p95 + (p95 - least) / 2);
    /* Bins of whole steps of the clock, or some could never be hit; and centred on its readings. */
    least = LAP_MAX(least - grain / 2, 0);
    int64_t step = ((most - least) / BINS / grain + 1) * grain, bins = (most - least) / step + 1;
    for (size_t index = view.start; index < course->count; index++)
        if (points[index].reason == GPULAP_MEASURED)
            counts[LAP_MIN((middle_of(&points[index]) - least) / step, bins)]++;
    lap_json_open_object(json, "distribution");
    lap_json_whole(json, "from_ns", least);
    lap_json_whole(json, "step_ns", step);
    lap_json_open_list(json, "counts");
    for (int64_t bin = 0; bin < bins; bin++)
        lap_json_whole(json, NULL, counts[bin]);
    lap_json_close_list(json);
    lap_json_whole(json, "above", counts[bins]);
    lap_json_close_object(json);
}

void lap_json_course(lap_json *json, const lap_course *course, lap_course_view view) {
    size_t stretch = lap_stretch_for(course->count - view.start, view.most_points);
    lap_json_whole(json, "stretch", (int64_t)stretch);
    lap_json_open_list(json, "points");
    for (size_t at = view.start; at < course->count; at += stretch) {
        lap_extremes extremes = lap_extremes_of(
            course->items + at, course->items + LAP_MIN(at + stretch, course->count));
        put_point(json, extremes.earlier);
        if (extremes.later != extremes.earlier)
            put_point(json, extremes.later);
    }
    lap_json_close_list(json);
    lap_json_distribution(json, course, view);
}
