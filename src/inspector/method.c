/* Findings on how the times were taken, and where frames were taken to end. */
#include "inspector/inspector.h"

#include <inttypes.h>

static const char *mend_fallback(const gpulap_info *info) {
    static const char elsewhere[] = "Try another driver or device.";
    static const lap_advice ask = {
        .anyone = elsewhere,
        .library = "If the adapter supports timestamp queries, call gpulap_request_timestamps "
                   "before you create the device.",
        .javascript = "If the adapter supports timestamp queries, request the device with "
                      "withTimestamps(adapter)."};
    if (info->fallback == GPULAP_REASON_NO_TIMESTAMPS)
        return lap_advise(info, ask);
    return info->fallback == GPULAP_REASON_OVER_BUDGET
               ? "Set the detail explicitly to keep it. The budget will then time fewer frames."
               : elsewhere;
}

static void find_device_and_detail(lap_findings *findings, const gpulap_info *info) {
    static const lap_diagnosis
        software = {"software-device", "This is a software device.",
                    "Measure on a real GPU before you act on these times."},
        laps = {"laps", "Passes are timed as laps.",
                "Compare these times only with other runs that were timed as laps."},
        fence = {"fence", "Times are estimates from fences.",
                 "Treat two times as different only if their ranges do not overlap."},
        late = {"late-resolve", "Timestamps are resolved only after their work has finished.",
                "Expect results a frame later."};
    if (info->imported)
        lap_add_finding(
            findings,
            (lap_diagnosis){"imported", "This trace is in wgpu-profiler's format.",
                            "To get percentiles, write the results of many frames to one trace."},
            "The trace does not name the device, the kind of each scope or where frames end, so "
            "frame time and shares are unknown. Scopes on the same thread are nested by their "
            "start and end times.");
    if (info->software)
        lap_add_finding(findings, software,
                        "The device runs on the CPU, so its times say nothing about a real GPU.");
    if (info->detail != info->requested)
        lap_add_finding(
            findings,
            (lap_diagnosis){"fallback", "gpulap could not time at the detail that was requested.",
                            mend_fallback(info)},
            "The detail is '%s' instead of '%s', because %s.", gpulap_detail_name(info->detail),
            gpulap_detail_name(info->requested), gpulap_reason_text(info->fallback));
    if (info->detail == GPULAP_DETAIL_LAPS)
        lap_add_finding(findings, laps,
                        "A lap runs from the end of the previous pass, so it includes the gap "
                        "between the two passes.");
    if (info->detail == GPULAP_DETAIL_FENCE) {
        gpulap_time floor = info->fence_floor;
        bool narrow = floor.low_ns > floor.high_ns / 2;
        lap_add_finding(
            findings, fence,
            "Each time runs from a submit until the CPU saw that submit finish. It includes the "
            "fence floor, which is the round trip of an empty submit (%s%s).",
            floor.ns == GPULAP_NO_TIME ? "not measured"
            : narrow                   ? "about "
                                       : "at most ",
            floor.ns == GPULAP_NO_TIME ? "" : lap_duration(narrow ? floor.ns : floor.high_ns).text);
    } else if (info->late_resolve) {
        lap_add_finding(findings, late,
                        "Timestamps that were resolved sooner came back zero or stale.");
    }
}

static void find_quirks(lap_findings *findings, const gpulap_info *info) {
    static const lap_diagnosis
        period = {"tick-period", "The driver reports the wrong timestamp period.",
                  "Expect other tools' times on this device to be wrong by the same factor."},
        together = {"begins-together", "Each pass is timed from the end of the previous pass.",
                    "Read each time as including the gap before the pass."};
    if (info->stated_tick_ns > 0)
        lap_add_finding(findings, period,
                        "The driver reports %.4g ns per tick, but gpulap measured %.4g ns against "
                        "the CPU's clock, and uses the measured period.",
                        info->stated_tick_ns, info->tick_ns);
    if (info->begins_together)
        lap_add_finding(findings, together,
                        "This driver writes the begin timestamp of every pass at the start of the "
                        "command buffer.");
}

static void find_rule(lap_summary *summary, const uint64_t *ended_by) {
    static const lap_advice choose = {
        .anyone = "Record again, and say where frames end.",
        .library = "Call gpulap_end_frame once per frame.",
        .unmodified = "Choose where frames end with --frame-on.",
        .javascript =
            "Choose where frames end with the option frameOn, or pass --frame-on to npx gpulap."};
    const lap_diagnosis doubt = {
        "frame-rule",
        "gpulap had to guess where frames end, so these frames may not match the program's.",
        lap_advise(&summary->info, choose)};
    lap_boundary rule = summary->rule;
    uint64_t others = 0;
    for (lap_boundary boundary = LAP_BY_CALL; boundary < LAP_BY_EXIT; boundary++)
        others += boundary == rule ? 0 : ended_by[boundary];
    if (others)
        lap_add_finding(&summary->findings, doubt,
                        "%" PRIu64 " frame%s ended at something other than %s.", others,
                        lap_plural(others), lap_boundary_text(rule));
    else if (rule == LAP_BY_EXIT || rule == LAP_BY_SIZE)
        lap_add_finding(&summary->findings, doubt,
                        "Only %s ended a frame, so the report gives no frame rate.",
                        lap_boundary_text(rule));
    else if (rule == LAP_BY_SUBMIT)
        lap_add_finding(&summary->findings, doubt,
                        "Each submit counts as one frame. If a real frame takes several submits, "
                        "frame time is too low and the frame rate is too high.");
}

void lap_find_method(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    find_device_and_detail(&summary->findings, &summary->info);
    find_quirks(&summary->findings, &summary->info);
    find_rule(summary, inspector->ended_by);
}
