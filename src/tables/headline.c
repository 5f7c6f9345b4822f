#include "tables/sections.h"
#include "tables/time_words.h"
#include "text/wrapping.h"

#include <inttypes.h>
#include <math.h>

static void put_distortion(lap_output *output, const gpulap_summary *summary) {
    gpulap_time added = summary->distortion;
    int64_t slight_ns = lap_usual_frame_time(summary).ns / 100;
    if (added.ns > slight_ns)
        lap_put_sentence(output, "Frame time excludes %s of timestamp overhead (95%%: %s)",
                         lap_duration(added.ns).text, lap_describe_bounds(added).text);
    else if (added.ns == GPULAP_NO_TIME && added.high_ns > 0)
        lap_put_sentence(output, "Frame time includes timestamp overhead, estimated at up to %s",
                         lap_duration(added.high_ns).text);
    else if (summary->undisturbed.count)
        lap_put_sentence(
            output,
            "Frame time includes the overhead of timing each dispatch, and is %s without it",
            lap_duration(summary->undisturbed.p50.ns).text);
}

static void put_sharing(lap_output *output, const gpulap_info *info) {
    if (info->sharing == GPULAP_SHARING_UNCHECKED) {
        lap_put(output, "gpulap did not check whether other programs used the GPU\n");
    } else if (info->sharing == GPULAP_SHARING_SHARED) {
        lap_put_sentence(output, "The GPU was shared with %s, so these times may be too high",
                         info->rivals ? info->rivals : "another program");
    }
}

static void put_frame_counts(lap_output *output, const lap_part_report *report) {
    const gpulap_summary *summary = report->summary;
    const gpulap_info *info = summary->info;
    const lap_summary *whole = lap_whole_summary(summary);
    char failures[200] = "", rule[100] = "", window[64] = "";
    uint64_t failed = summary->frames_seen - summary->frames_timed - info->frames_unsampled;
    if (failed)
        snprintf(failures, sizeof failures, "; %" PRIu64 " untimed because %s", failed,
                 gpulap_reason_text(summary->reason));
    if (whole->rule != LAP_BY_CALL)
        snprintf(rule, sizeof rule, "; a frame ends at %s", lap_boundary_text(whole->rule));
    if (whole->window && summary->frames_timed > whole->window)
        snprintf(window, sizeof window, "; figures cover the latest %zu", whole->window);
    lap_put_sentence(output, "%" PRIu64 " frame%s%s, %" PRIu64 " timed by %s (detail %s)%s%s%s",
                     summary->frames_seen, lap_plural(summary->frames_seen),
                     report->complete ? "" : " (truncated)", summary->frames_timed,
                     info->detail == GPULAP_DETAIL_FENCE ? "fence" : "timestamps",
                     gpulap_detail_name(info->detail), failures, rule, window);
}

static void put_frame_time(lap_output *output, const gpulap_summary *summary) {
    bool by_mean = summary->gpu_mean.time.ns > 0;
    /* Rounded down, so that "at least" stays true. */
    double scale = summary->max_fps >= 100 ? 1 : pow(10, 2 - floor(log10(summary->max_fps)));
    lap_put_sentence(
        output, "GPU time is %s%s per frame (%s), enough for %s%.10g FPS", by_mean ? "~" : "",
        by_mean ? lap_duration(summary->gpu_mean.time.ns).text
                : lap_describe_time(summary->gpu.p50).text,
        by_mean ? "mean" : "p50", by_mean || lap_is_estimate(&summary->gpu) ? "at least " : "",
        floor(summary->max_fps * scale + 1e-9) / scale);
}

void lap_put_headline(lap_output *output, const lap_report *report, size_t part) {
    const lap_part_report *own = &report->parts[part];
    const gpulap_summary *summary = own->summary;
    const gpulap_info *info = summary->info;
    char which[64] = "";
    if (report->part_count > 1)
        snprintf(which, sizeof which, "Part %zu of %zu: ", part + 1, report->part_count);
    if (info->imported) {
        lap_put_sentence(output, "%swgpu-profiler trace%s: device and frames unknown", which,
                         own->complete ? "" : " (truncated)");
        return;
    }
    lap_put_sentence(output, "%s%s%s%s%s%s%s", which, own->program, *own->program ? " on " : "",
                     *info->device ? info->device : "Unnamed device", *info->backend ? ", " : "",
                     info->backend, info->software ? ", a software device" : "");
    put_frame_counts(output, own);
    if (!isnan(summary->max_fps))
        put_frame_time(output, summary);
    put_distortion(output, summary);
    put_sharing(output, info);
}
