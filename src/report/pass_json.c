/* Each scope's course, for the view of one pass. Its figures cover every frame, and its points are
 * thinned to a budget. */
#include "report/members.h"
#include "report/pass_courses.h"

enum {
    SLOWEST = 5,
    FEWEST_POINTS = 16
};

typedef struct point_budget {
    size_t of_all, of_one;
    size_t leaders; /* So many of the costliest get `of_one`, however many others there are. */
    size_t passes;  /* Only so many of the costliest get a course. */
} point_budget;

static const point_budget run_budget = {200000, 2000, 16, SIZE_MAX};
static const point_budget live_budget = {4000, 240, 8, 250};

typedef struct pass_view {
    const gpulap_scope_summary *scope;
    const lap_point *first, *end;
    int64_t step_ns; /* Of its clock; 0 if that is not known. */
    bool is_coarse;
} pass_view;

/* A reading of zero shows only that the time was short, so it has bounds and no time. */
static void put_point(lap_json *json, const lap_point *point, const pass_view *pass) {
    gpulap_time time = lap_between(point->low_ns, point->high_ns);
    gpulap_reason reason = point->reason;
    if (reason == GPULAP_MEASURED && (pass->is_coarse || point->high_ns == 0)) {
        int64_t blur_ns = lap_blur_of_sum(pass->step_ns, point->calls);
        time.low_ns = LAP_MAX(time.low_ns - blur_ns, 0);
        time.high_ns += blur_ns;
    }
    if (point->low_ns == 0)
        time.ns = GPULAP_NO_TIME;
    if (point->high_ns == 0)
        reason = GPULAP_REASON_BELOW_RESOLUTION;
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "frame", (int64_t)point->frame);
    lap_json_time(json, "ns", time, reason);
    lap_json_close_object(json);
}

static void put_extremes(lap_json *json, const lap_point *first, const lap_point *end,
                         const pass_view *pass) {
    while (first < end && first->reason == GPULAP_REASON_REFERENCE)
        first++;
    if (first == end)
        return;
    lap_extremes extremes = lap_extremes_of(first, end);
    put_point(json, extremes.earlier, pass);
    if (extremes.later != extremes.earlier)
        put_point(json, extremes.later, pass);
}

static void put_absence(lap_json *json, const lap_point *frame) {
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "frame", (int64_t)frame->frame);
    lap_json_flag(json, "absent", true);
    lap_json_close_object(json);
}

/* Where the pass is missing from whole stretches, a point at each end of the gap says so. */
static void put_points(lap_json *json, const pass_view *pass, const lap_point *frames, size_t count,
                       size_t stretch) {
    const lap_point *point = pass->first, *gap_first = NULL, *gap_last = NULL;
    lap_json_open_list(json, "points");
    for (size_t at = 0; at < count; at += stretch) {
        size_t next = LAP_MIN(at + stretch, count);
        const lap_point *first = point;
        while (point < pass->end && (next == count || point->frame < frames[next].frame))
            point++;
        const lap_point *listing = &frames[next - 1];
        while (listing > &frames[at] && listing->reason != GPULAP_MEASURED)
            listing--;
        if (point == first && listing->reason == GPULAP_MEASURED) {
            gap_last = listing;
            if (!gap_first)
                put_absence(json, gap_first = &frames[at]);
        }
        if (gap_first && (point > first || next == count)) {
            if (gap_last != gap_first)
                put_absence(json, gap_last);
            gap_first = NULL;
        }
        put_extremes(json, first, point, pass);
    }
    lap_json_close_list(json);
}

static void put_slowest(lap_json *json, const pass_view *pass) {
    const lap_point *slowest[SLOWEST + 1];
    size_t count = 0;
    for (const lap_point *point = pass->first; point < pass->end; point++) {
        if (point->low_ns <= 0)
            continue;
        size_t place = count;
        for (; place > 0 && slowest[place - 1]->high_ns < point->high_ns; place--)
            slowest[place] = slowest[place - 1];
        slowest[place] = point;
        count = LAP_MIN(count + 1, SLOWEST);
    }
    lap_json_open_list(json, "slowest");
    for (size_t place = 0; place < count; place++)
        put_point(json, slowest[place], pass);
    lap_json_close_list(json);
}

typedef struct frame_figures {
    lap_coarse_stats of_sums;
    size_t timed;
    uint32_t fewest_calls, most_calls;
} frame_figures;

static frame_figures figures_of(lap_pass_courses *passes, const pass_view *pass) {
    lap_series *series = &passes->spare;
    series->highs.count = series->lows.count = 0;
    frame_figures figures = {.fewest_calls = UINT32_MAX};
    for (const lap_point *point = pass->first; point < pass->end; point++) {
        if (point->reason == GPULAP_REASON_REFERENCE)
            continue;
        figures.fewest_calls = LAP_MIN(figures.fewest_calls, point->calls);
        figures.most_calls = LAP_MAX(figures.most_calls, point->calls);
        if (point->reason == GPULAP_MEASURED)
            lap_series_add(series, &passes->spare_sampling, (double)point->low_ns,
                           (double)point->high_ns);
    }
    figures.timed = series->highs.count;
    figures.of_sums = lap_series_coarse_stats(series, &passes->spare_sampling,
                                              lap_blur_of_sum(pass->step_ns, figures.most_calls));
    return figures;
}

static void put_figures(lap_json *json, const frame_figures *figures, const pass_view *pass) {
    lap_json_whole(json, "timed", (int64_t)figures->timed);
    if (figures->most_calls > 1) {
        lap_json_open_object(json, "calls");
        lap_json_whole(json, "fewest", figures->fewest_calls);
        lap_json_whole(json, "most", figures->most_calls);
        lap_json_close_object(json);
    }
    /* The scope's own figures are a call's, and a group's leave out what its stamps add. */
    if (figures->most_calls > 1 || pass->scope->kind == GPULAP_KIND_GROUP) {
        lap_json_open_object(json, "figures");
        lap_json_stats(json, "stats", &figures->of_sums.stats);
        lap_json_mean(json, "mean", figures->of_sums.mean);
        lap_json_close_object(json);
    }
}

static size_t first_frame_of(const lap_pass_courses *passes) {
    return lap_course_start(&passes->frames, passes->inspector->sampling.window);
}

/* The points of a scope's course that lie within the window. */
static pass_view view_of(const lap_pass_courses *passes, const lap_course *course,
                         const gpulap_scope_summary *scope, const gpulap_info *info) {
    int64_t step_ns =
        scope->kind == GPULAP_KIND_CPU ? info->cpu_resolution_ns : info->resolution_ns;
    pass_view pass = {.scope = scope,
                      .first = course->items,
                      .end = course->items + course->count,
                      .step_ns = LAP_MAX(step_ns, 0)};
    size_t first_frame = first_frame_of(passes);
    while (first_frame && pass.first < pass.end &&
           pass.first->frame < passes->frames.items[first_frame].frame)
        pass.first++;
    return pass;
}

/* NULL if the scope is in no frame. */
static const lap_pass_course *course_of(const lap_pass_courses *passes,
                                        const gpulap_summary *summary, size_t scope) {
    if (passes->frames.count == 0)
        return NULL;
    const lap_pass_course *pass =
        &passes->rows.items[lap_whole_summary(summary)->scope_rows.items[scope]];
    return pass->newer.count ? pass : NULL;
}

bool lap_sum_calls_by_frame(lap_pass_courses *passes, const gpulap_summary *summary, size_t scope,
                            lap_coarse_stats *sums) {
    const lap_pass_course *pass = course_of(passes, summary, scope);
    if (!pass)
        return false;
    pass_view view = view_of(passes, lap_points_of_pass(passes, pass),
                             gpulap_summary_scope(summary, scope), summary->info);
    frame_figures figures = figures_of(passes, &view);
    *sums = figures.of_sums;
    return figures.most_calls > 1;
}

static void put_pass(lap_json *json, lap_pass_courses *passes, const lap_course *course,
                     const gpulap_scope_summary *scope, const gpulap_info *info,
                     size_t most_points) {
    pass_view pass = view_of(passes, course, scope, info);
    frame_figures figures = figures_of(passes, &pass);
    pass.is_coarse = figures.of_sums.is_coarse;
    size_t first_frame = first_frame_of(passes), count = passes->frames.count - first_frame;
    size_t stretch = lap_stretch_for(count, most_points);
    lap_json_open_object(json, NULL);
    put_figures(json, &figures, &pass);
    lap_json_whole(json, "stretch", (int64_t)stretch);
    put_points(json, &pass, passes->frames.items + first_frame, count, stretch);
    put_slowest(json, &pass);
    lap_json_distribution(json, course,
                          (lap_course_view){.start = (size_t)(pass.first - course->items),
                                            .stats = &figures.of_sums.stats,
                                            .resolution_ns = pass.step_ns});
    lap_json_close_object(json);
}

void lap_json_passes(lap_json *json, lap_pass_courses *passes, const gpulap_summary *summary,
                     size_t shares) {
    const point_budget *budget = lap_whole_summary(summary)->window ? &live_budget : &run_budget;
    size_t charted = LAP_MAX(LAP_MIN(summary->scope_count, budget->passes), 1);
    size_t each =
        LAP_MAX(LAP_MIN(budget->of_all / shares / charted, budget->of_one), FEWEST_POINTS);
    lap_json_open_list(json, "passes");
    for (size_t index = 0; index < summary->scope_count; index++) {
        const lap_pass_course *pass = course_of(passes, summary, index);
        if (!pass || pass->rank >= budget->passes) {
            lap_json_text(json, NULL, NULL);
            continue;
        }
        put_pass(json, passes, lap_points_of_pass(passes, pass),
                 gpulap_summary_scope(summary, index), summary->info,
                 pass->rank * shares < budget->leaders ? budget->of_one : each);
    }
    lap_json_close_list(json);
}
