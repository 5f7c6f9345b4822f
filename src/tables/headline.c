#include "tables/sections.h"
#include "tables/time_words.h"
#include "text/escapes.h"

#include <inttypes.h>
#include <math.h>

static void put_distortion(lap_output *output, const gpulap_summary *summary) {
    gpulap_time added = summary->distortion;
    int64_t slight_ns = lap_usual_frame_time(summary).ns / 100;
    if (added.ns > slight_ns)
        lap_put_format(output,
                       "That leaves out what stamps add: %s (95%%: %s), by reference frames\n",
                       lap_duration(added.ns).text, lap_describe_bounds(added).text);
    else if (added.ns == GPULAP_NO_TIME && added.high_ns > 0)
        lap_put_format(output, "Frame time includes distortion by stamps, estimated at up to %s\n",
                       lap_duration(added.high_ns).text);
    else if (summary->undisturbed.count)
        lap_put_format(output,
                       "Frame time includes distortion by dispatch stamps: it is %s without\n",
                       lap_duration(summary->undisturbed.p50.ns).text);
}

static void put_sharing(lap_output *output, const gpulap_info *info) {
    if (info->sharing == GPULAP_SHARING_UNCHECKED) {
        lap_put(output, "GPU sharing was not checked\n");
    } else if (info->sharing == GPULAP_SHARING_SHARED) {
        lap_put(output, "The GPU was shared with ");
        lap_put_escaped(output, info->rivals ? info->rivals : "another program");
        lap_put(output, ", so times read long\n");
    }
}

static void put_frame_counts(lap_output *output, const lap_part_report *report) {
    const gpulap_summary *summary = report->summary;
    const gpulap_info *info = summary->info;
    lap_put_format(output, "%" PRIu64 " frame%s%s, %" PRIu64 " timed by %s (detail %s)",
                   summary->frames_seen, lap_plural(summary->frames_seen),
                   report->complete ? "" : " (truncated)", summary->frames_timed,
                   info->detail == GPULAP_DETAIL_FENCE ? "fence" : "timestamps",
                   gpulap_detail_name(info->detail));
    uint64_t failed = summary->frames_seen - summary->frames_timed - info->frames_unsampled;
    if (failed)
        lap_put_format(output, "; %" PRIu64 " not: %s", failed,
                       gpulap_reason_text(summary->reason));
    if (lap_whole_summary(summary)->rule != LAP_BY_CALL)
        lap_put_format(output, "; a frame ends at %s",
                       lap_boundary_text(lap_whole_summary(summary)->rule));
    size_t window = lap_whole_summary(summary)->window;
    if (window && summary->frames_timed > window)
        lap_put_format(output, "; figures cover the latest %zu", window);
    lap_put(output, "\n");
}

static void put_frame_time(lap_output *output, const gpulap_summary *summary) {
    bool by_mean = summary->gpu_mean.time.ns > 0;
    if (by_mean)
        lap_put_format(output, "GPU ~%s a frame (mean)",
                       lap_duration(summary->gpu_mean.time.ns).text);
    else
        lap_put_format(output, "GPU %s a frame (p50)", lap_describe_time(summary->gpu.p50).text);
    /* Rounded down, so that "at least" stays true. */
    double scale = summary->max_fps >= 100 ? 1 : pow(10, 2 - floor(log10(summary->max_fps)));
    lap_put_format(output, ": maximum FPS %s%.10g\n",
                   by_mean || lap_is_estimate(&summary->gpu) ? "at least " : "",
                   floor(summary->max_fps * scale + 1e-9) / scale);
}

void lap_put_headline(lap_output *output, const lap_part_report *report) {
    const gpulap_summary *summary = report->summary;
    const gpulap_info *info = summary->info;
    if (info->imported) {
        lap_put_format(output, "wgpu-profiler trace%s: device and frames unknown\n",
                       report->complete ? "" : " (truncated)");
        return;
    }
    lap_put_escaped(output, report->program);
    lap_put(output, *report->program ? " on " : "");
    lap_put_escaped(output, *info->device ? info->device : "Unnamed device");
    lap_put(output, *info->backend ? ", " : "");
    lap_put_escaped(output, info->backend);
    lap_put(output, info->software ? ", a software device\n" : "\n");

    put_frame_counts(output, report);
    if (!isnan(summary->max_fps))
        put_frame_time(output, summary);
    put_distortion(output, summary);
    put_sharing(output, info);
}
