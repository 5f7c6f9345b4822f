#include "inspector/findings.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

lap_duration_text lap_duration(int64_t ns) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    double value = (double)ns;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < LAP_COUNT(units); unit++)
        value /= 1000;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    lap_duration_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, units[unit]);
    return result;
}

LAP_PRINTF(3) static void add(lap_findings *findings, const char *id, const char *format, ...) {
    lap_finding *finding = &findings->items[findings->count++];
    finding->id = id;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void find_method(lap_findings *findings, const gpulap_info *info) {
    if (info->software)
        add(findings, "software-device",
            "This is a software device: its times say nothing about a GPU.");
    if (info->detail != info->requested)
        add(findings, "fallback", "Timed at detail %s, not %s: %s.%s",
            gpulap_detail_name(info->detail), gpulap_detail_name(info->requested),
            gpulap_reason_text(info->fallback),
            info->fallback == GPULAP_REASON_NO_TIMESTAMPS
                ? " If the adapter has them, call gpulap_request_timestamps before making it."
                : "");
    if (info->detail == GPULAP_DETAIL_LAPS)
        add(findings, "laps",
            "A lap runs from the end of the pass before, so it includes the gap. Compare laps "
            "only with laps.");
    if (info->detail == GPULAP_DETAIL_FENCE) {
        gpulap_time floor = info->fence_floor;
        bool narrow = floor.low_ns * 2 > floor.high_ns;
        add(findings, "fence",
            "Times are estimates: each range runs from a submit until it was seen done, and "
            "includes the fence floor, an empty submit's round trip (%s%s).",
            floor.ns == GPULAP_NO_TIME ? "not measured"
            : narrow                   ? "about "
                                       : "at most ",
            floor.ns == GPULAP_NO_TIME ? "" : lap_duration(narrow ? floor.ns : floor.high_ns).text);
    } else if (info->late_resolve) {
        add(findings, "late-resolve",
            "Stamps came back zero or stale, so they are fetched only after their work is done.");
    }
}

static void find_rule(lap_findings *findings, const uint64_t *ended_by) {
    /* The last frame ends with the program whatever the rule is. */
    lap_boundary rule = ended_by[LAP_BY_EXIT] ? LAP_BY_EXIT : LAP_BY_CALL;
    uint64_t most = 0, all = 0;
    for (lap_boundary boundary = LAP_BY_CALL; boundary < LAP_BY_EXIT; boundary++) {
        all += ended_by[boundary];
        if (ended_by[boundary] > most)
            most = ended_by[rule = boundary];
    }
    findings->rule = rule;
    if (most != all)
        add(findings, "frame-rule",
            "%" PRIu64 " frame%s ended at something other than %s, and may not be like the rest. "
            "--frame-on fixes the rule.",
            all - most, plural(all - most), lap_boundary_text(rule));
    else if (rule == LAP_BY_SUBMIT)
        add(findings, "frame-rule",
            "Each submit counts as a frame. If a real frame takes several, maximum FPS is too "
            "high.");
}

static void find_sampling(lap_findings *findings, const gpulap_summary *summary) {
    const gpulap_info *info = summary->info;
    if (info->overhead_budget > 0 && info->overhead_high > 0)
        add(findings, "overhead",
            "Overhead is an estimate: %.2g%% to %.2g%%, against a budget of %.3g%%, now at one "
            "frame "
            "in %" PRIu32 ". It prices the stamps taken at what they cost on an NVIDIA H100; it is "
            "not measured on this device.",
            100 * info->overhead_low, 100 * info->overhead_high, 100 * info->overhead_budget,
            info->every);
    else if (info->overhead_budget > 0 && summary->frames_timed == 0)
        add(findings, "overhead", "A budget watches up to 8 frames before it times one.");
    if (info->frames_unsampled)
        add(findings, "sampled",
            "%" PRIu64 " of %" PRIu64 " frames (%.3g%%) were timed. Calls and totals cover only "
            "those, and a rare slow frame may be missed.",
            summary->frames_timed, summary->frames_seen,
            100 * (double)summary->frames_timed / (double)summary->frames_seen);
}

static void find_losses(lap_findings *findings, const gpulap_summary *summary) {
    const gpulap_info *info = summary->info;
    const struct {
        const char *id, *noun, *rest;
        uint64_t count;
    } losses[] = {
        {"frames-dropped", "frame", "went untimed because results or the recording fell behind.",
         summary->frames_dropped},
        {"spans-skipped", "span", "went unrecorded: past a limit, or out of memory.",
         info->spans_skipped},
        {"names-merged", "scope",
         "lost a name to the limit on distinct names. Keep frame numbers and ids out of labels.",
         info->names_merged},
        {"encoders-abandoned", "encoder",
         "never reached gpulap_submit, and went untimed. Use gpulap_finish and gpulap_submit, or "
         "gpulap_discard_encoder.",
         info->encoders_abandoned},
        {"clock-jump", "jump", "in the GPU clock. No time is given across one.", info->clock_jumps},
    };
    for (size_t index = 0; index < LAP_COUNT(losses); index++)
        if (losses[index].count)
            add(findings, losses[index].id, "%" PRIu64 " %s%s %s", losses[index].count,
                losses[index].noun, plural(losses[index].count), losses[index].rest);
    if (info->device_lost)
        add(findings, "device-lost", "The device was lost. Earlier times stand.");
}

static void find_bad_samples(lap_findings *findings, const lap_inspector *inspector) {
    static const gpulap_reason faults[] = {
        GPULAP_REASON_NO_SLOTS,  GPULAP_REASON_ZERO_STAMPS,     GPULAP_REASON_MISSING_STAMP,
        GPULAP_REASON_BACKWARDS, GPULAP_REASON_STALE,           GPULAP_REASON_IMPLAUSIBLE,
        GPULAP_REASON_UNCLOSED,  GPULAP_REASON_READBACK_FAILED, GPULAP_REASON_UNFINISHED};
    for (size_t fault = 0; fault < LAP_COUNT(faults); fault++) {
        uint64_t count = 0;
        for (size_t row = 0; row < inspector->rows.count; row++)
            count += inspector->rows.items[row].gpu.reasons[faults[fault]];
        if (count)
            add(findings, gpulap_reason_name(faults[fault]),
                "%" PRIu64 " call%s left out of the GPU statistics: %s.", count, plural(count),
                gpulap_reason_text(faults[fault]));
    }
}

static void find_coarse_clock(lap_findings *findings, const gpulap_summary *summary) {
    int64_t step = summary->info->resolution_ns;
    uint64_t blurred = 0;
    for (size_t index = 0; index < summary->scope_count; index++) {
        const gpulap_scope_summary *scope = gpulap_summary_scope(summary, index);
        blurred += scope->gpu.count ? scope->gpu.p50.ns < 10 * step
                                    : scope->reason == GPULAP_REASON_BELOW_RESOLUTION;
    }
    if (blurred && step != GPULAP_NO_TIME)
        add(findings, "coarse-clock",
            "The GPU clock moves in steps of %s, so each time is good to ± that. This blurs "
            "%" PRIu64 " scope%s; put more work in each before comparing them.",
            lap_duration(step).text, blurred, plural(blurred));
}

static double percentile_of(const double *values, size_t count, unsigned percent, double *scratch) {
    return lap_percentile(memcpy(scratch, values, count * sizeof *values), count, percent);
}

/* Warm-up is a leading run of frames clearly slower than the second half of the run. Drift is a
 * shift between the first and last thirds of the rest. */
static void find_drift(lap_findings *findings, const lap_values *times, double *scratch) {
    size_t count = times->count, half = count / 2, warm_up = 0;
    double level = percentile_of(times->items + half, count - half, 50, scratch);
    double spread = percentile_of(times->items + half, count - half, 75, scratch) -
                    percentile_of(times->items + half, count - half, 25, scratch);
    while (warm_up < half && times->items[warm_up] > level + fmax(0.1 * level, 3 * spread))
        warm_up++;
    const double *rest = times->items + warm_up;
    size_t third = (count - warm_up) / 3;
    double settled = percentile_of(rest, count - warm_up, 50, scratch);
    if (settled == 0)
        return;
    if (third >= 5) {
        double early = percentile_of(rest, third, 50, scratch);
        double late = percentile_of(times->items + count - third, third, 50, scratch);
        if (early > 0 && late > 0 && fabs(early - late) > fmax(0.1 * level, 3 * spread)) {
            add(findings, "clock-drift",
                "Frame time moved from %s to %s over the run. If the work was the same, the "
                "GPU's clock or load changed, and the percentiles mix both.",
                lap_duration(llround(early)).text, lap_duration(llround(late)).text);
            return;
        }
    }
    findings->warm_up_frames = warm_up;
    findings->settled_p50_ns = llround(settled);
    /* One slow first frame is normal, and moves no median. */
    if (warm_up >= 2)
        add(findings, "clock-drift",
            "The first %zu frames were slower, starting at %s: warm-up, not a speed-up. Without "
            "them, frame time p50 is %s.",
            warm_up, lap_duration(llround(times->items[0])).text,
            lap_duration(findings->settled_p50_ns).text);
}

void lap_find(lap_findings *findings, lap_inspector *inspector, const gpulap_summary *summary,
              bool complete) {
    *findings = (lap_findings){.settled_p50_ns = GPULAP_NO_TIME};
    if (!complete)
        add(findings, "truncated",
            "The recording is truncated: its program is still running, or ended abruptly or "
            "without "
            "gpulap_destroy, or the file was cut. This covers its whole frames.");
    find_method(findings, summary->info);
    find_rule(findings, inspector->ended_by);
    find_sampling(findings, summary);
    find_losses(findings, summary);
    find_bad_samples(findings, inspector);
    find_coarse_clock(findings, summary);
    /* Fence bounds move with the program's polling, which would pass for drift. */
    const lap_series *frames = &inspector->frames.series;
    if (summary->gpu.count >= 6 && frames->lows.count == 0)
        find_drift(findings, &frames->highs, inspector->sampling.scratch.items);
}
