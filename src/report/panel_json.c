/* What the panels draw: the report for scripts, and each part's frames. web/panels/data.ts has its
 * types. */
#include "report/history.h"
#include "report/members.h"
#include "report/report.h"

enum {
    /* Two for each pixel of a wide chart. */
    MOST_POINTS = 4000,
    POINTS_OF_ALL_PARTS = 32000,
    FEWEST_POINTS = 64
};

/* A long course's points leave frames out, so its ends are given apart. */
static void put_bounds(lap_json *json, const lap_course *course, size_t window) {
    const lap_point *points = course->items;
    size_t count = course->count, start = lap_course_start(course, window);
    lap_json_whole(json, "first_frame", count ? (int64_t)points[start].frame : -1);
    lap_json_whole(json, "last_frame", count ? (int64_t)points[count - 1].frame : -1);
}

static void put_course(lap_json *json, const char *key, const lap_course *course, size_t window,
                       lap_course_view view) {
    view.start = lap_course_start(course, window);
    lap_json_open_object(json, key);
    lap_json_course(json, course, view);
    lap_json_close_object(json);
}

/* The frame that a live trace shows until the reader chooses another. */
static size_t newest_with_passes(const lap_history *history) {
    for (size_t index = history->kept; index-- > 0;) {
        const lap_frame *frame = &history->frames.items[index].frame;
        if (frame->view.reason != GPULAP_REASON_NOT_SAMPLED && !frame->view.reference &&
            frame->spans.count)
            return index;
    }
    return history->kept - 1;
}

static void put_timeline(lap_json *json, const lap_report *report, const lap_part_report *part) {
    size_t shares = report->part_count;
    lap_history *history = part->history;
    const gpulap_summary *summary = part->summary;
    size_t window = history->sampling.window;
    size_t points = LAP_MAX(LAP_MIN(POINTS_OF_ALL_PARTS / shares, MOST_POINTS), FEWEST_POINTS);
    lap_history_settle(history, shares);
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "window", window ? (int64_t)window : -1);
    put_bounds(json, &history->cpu, window);
    lap_json_text(json, "rule_text", lap_boundary_text(lap_whole_summary(summary)->rule));
    put_course(json, "gpu", &history->gpu, window,
               (lap_course_view){0, points,
                                 summary->stamped.count ? &summary->stamped : &summary->gpu,
                                 summary->info->resolution_ns});
    put_course(json, "cpu", &history->cpu, window,
               (lap_course_view){0, points, &summary->cpu, GPULAP_NO_TIME});
    lap_json_passes(json, &history->passes, summary, shares);
    size_t kept = 0, newest = newest_with_passes(history);
    lap_json_open_list(json, "frames");
    for (size_t index = 0; index < history->kept; index++) {
        lap_kept_frame copy = history->frames.items[index];
        kept += copy.frame.view.reason != GPULAP_REASON_NOT_SAMPLED;
        if (report->outlines_frames && index != newest)
            copy.frame.spans.count = copy.frame.runs.count = copy.frame.counters.count = 0;
        lap_json_open_object(json, NULL);
        lap_json_frame(json, &copy, part);
        lap_json_close_object(json);
    }
    lap_json_close_list(json);
    uint64_t sampled = window ? LAP_MIN(history->sampled, window) : history->sampled;
    lap_json_whole(json, "frames_left_out", (int64_t)(sampled - kept));
    lap_json_close_object(json);
}

void lap_json_panels(lap_json *json, const lap_report *report) {
    lap_json_report(json, report);
    lap_json_text(json, "written_by", GPULAP_VERSION);
    lap_json_open_object(json, "reasons");
    for (gpulap_reason reason = 0; gpulap_reason_name(reason); reason++)
        lap_json_text(json, gpulap_reason_name(reason), gpulap_reason_text(reason));
    lap_json_close_object(json);
    lap_json_open_list(json, "timelines");
    for (size_t part = 0; part < report->part_count; part++)
        put_timeline(json, report, &report->parts[part]);
    lap_json_close_list(json);
}
