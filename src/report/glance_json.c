/* What a page's small display shows of one part. web/gpulap/src/live/feed.ts has its types. */
#include "report/history.h"
#include "report/members.h"

#include <math.h>

enum {
    LISTED_PASSES = 3
};

/* The mean under a coarse clock, or else the median. Its high_ns is GPULAP_NO_TIME if neither is
 * known. */
static gpulap_time usual_time(const gpulap_stats *stats, gpulap_mean mean) {
    return mean.count ? mean.time : stats->count ? stats->p50 : LAP_NO_TIME;
}

static gpulap_time time_of_pass(const gpulap_scope_summary *pass) {
    return usual_time(&pass->gpu, pass->gpu_mean);
}

static void put_bounds(lap_json *json, gpulap_time time, gpulap_mean mean) {
    lap_json_open_object(json, "time");
    lap_json_whole(json, "low_ns", time.low_ns);
    lap_json_whole(json, "high_ns", time.high_ns);
    lap_json_flag(json, "mean", mean.count > 0);
    lap_json_close_object(json);
}

static const char *explain(gpulap_reason reason) {
    return reason == GPULAP_MEASURED ? "not measured" : gpulap_reason_text(reason);
}

static void put_frame_time(lap_json *json, const gpulap_summary *summary) {
    gpulap_time time = usual_time(&summary->gpu, summary->gpu_mean);
    if (time.high_ns == GPULAP_NO_TIME || lap_whole_summary(summary)->too_few_timed) {
        lap_json_text(json, "why_no_time", explain(summary->reason));
        return;
    }
    /* The panels put this estimate in a caveat, for which the display has no room. */
    if (summary->distortion.ns == GPULAP_NO_TIME && summary->distortion.high_ns > 0)
        time.low_ns = LAP_MAX(time.low_ns - summary->distortion.high_ns, 0);
    put_bounds(json, time, summary->gpu_mean);
}

static bool is_pass(const gpulap_scope_summary *scope) {
    return scope->kind == GPULAP_KIND_COMPUTE || scope->kind == GPULAP_KIND_RENDER;
}

/* Passes have no shares where frames have no time. */
static bool costs_more(const gpulap_scope_summary *a, const gpulap_scope_summary *b) {
    double share = fmax(a->share, 0), other_share = fmax(b->share, 0);
    if (share != other_share)
        return share > other_share;
    return (double)time_of_pass(a).high_ns * (double)a->calls >
           (double)time_of_pass(b).high_ns * (double)b->calls;
}

/* Its time is that of a frame's calls together, as in the overview. */
static void put_pass(lap_json *json, const lap_part_report *part, size_t index) {
    const gpulap_scope_summary *pass = gpulap_summary_scope(part->summary, index);
    lap_coarse_stats per_frame;
    if (!lap_sum_calls_by_frame(&part->history->passes, part->summary, index, &per_frame))
        per_frame = (lap_coarse_stats){.stats = pass->gpu, .mean = pass->gpu_mean};
    gpulap_time time = usual_time(&per_frame.stats, per_frame.mean);
    lap_json_open_object(json, NULL);
    lap_json_whole(json, "scope", (int64_t)index);
    lap_json_text(json, "name", pass->name);
    lap_json_text(json, "shader_name", lap_shader_name_of(pass));
    lap_json_text(json, "kind", gpulap_kind_name(pass->kind));
    lap_json_real(json, "share", pass->share);
    if (time.high_ns != GPULAP_NO_TIME)
        put_bounds(json, time, per_frame.mean);
    lap_json_close_object(json);
}

static void put_passes(lap_json *json, const lap_part_report *part) {
    const gpulap_summary *summary = part->summary;
    const gpulap_scope_summary *scopes = lap_whole_summary(summary)->scopes.items;
    gpulap_reason reason = summary->reason;
    size_t costliest[LISTED_PASSES + 1], count = 0;
    for (size_t index = 0; index < summary->scope_count; index++) {
        if (!is_pass(&scopes[index]))
            continue;
        if (time_of_pass(&scopes[index]).high_ns == GPULAP_NO_TIME) {
            reason = scopes[index].reason;
            continue;
        }
        size_t at = count;
        for (; at > 0 && costs_more(&scopes[index], &scopes[costliest[at - 1]]); at--)
            costliest[at] = costliest[at - 1];
        costliest[at] = index;
        count = LAP_MIN(count + 1, LISTED_PASSES);
    }
    lap_json_open_list(json, "passes");
    for (size_t rank = 0; rank < count; rank++)
        put_pass(json, part, costliest[rank]);
    lap_json_close_list(json);
    if (count == 0)
        lap_json_text(json, "why_no_passes", explain(reason));
}

static void put_chart(lap_json *json, const lap_course *course, size_t window) {
    lap_json_open_list(json, "frames_ns");
    for (size_t index = lap_course_start(course, window); index < course->count; index++)
        lap_json_whole(json, NULL, course->items[index].high_ns);
    lap_json_close_list(json);
}

void lap_json_glance(lap_json *json, const lap_part_report *part) {
    const gpulap_summary *summary = part->summary;
    const gpulap_info *info = summary->info;
    size_t window = part->history->sampling.window;
    lap_json_whole(json, "window", (int64_t)window);
    lap_json_flag(json, "software", info->software);
    lap_json_flag(json, "errors", info->validation_errors || info->memory_errors);
    lap_json_flag(json, "disturbed", info->detail == GPULAP_DETAIL_DISPATCHES);
    lap_json_flag(json, "stamps_taken_out", summary->stamped.count > 0);
    lap_json_real(json, "frames_per_second",
                  summary->cpu.total_ns > 0
                      ? 1e9 * (double)summary->cpu.count / (double)summary->cpu.total_ns
                      : NAN);
    put_frame_time(json, summary);
    put_passes(json, part);
    put_chart(json, &part->history->gpu, window);
}
