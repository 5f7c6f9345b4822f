/* Findings on how the times were taken, and where frames were taken to end. */
#include "inspector/inspector.h"

#include <inttypes.h>

static const char *mend_fallback(const gpulap_info *info) {
    static const char elsewhere[] = "Try another driver or device.";
    static const lap_advice ask = {
        .anyone = elsewhere,
        .library =
            "If the adapter has them, call gpulap_request_timestamps before making the device.",
        .javascript = "If the adapter has them, ask for the device with withTimestamps(adapter)."};
    if (info->fallback == GPULAP_REASON_NO_TIMESTAMPS)
        return lap_advise(info, ask);
    return info->fallback == GPULAP_REASON_OVER_BUDGET
               ? "Name a detail to keep it, at fewer frames."
               : elsewhere;
}

static void find_device_and_detail(lap_findings *findings, const gpulap_info *info) {
    static const lap_diagnosis software = {"software-device", "This is a software device.",
                                           "Time on a GPU before you act on them."},
                               laps = {"laps", "Passes are timed as laps.",
                                       "Compare laps only with laps."},
                               fence = {"fence", "Times are estimates from fences.",
                                        "Compare only ranges that do not overlap."},
                               late = {"late-resolve",
                                       "Stamps are fetched only after their work is done.",
                                       "Expect results a frame later."};
    if (info->imported)
        lap_add_finding(
            findings,
            (lap_diagnosis){"imported", "This is a trace in wgpu-profiler's form.",
                            "Write many frames' results to one trace, for percentiles."},
            "It does not give the device, the kinds of scope or where frames end, so "
            "frame time and shares are unknown. A scope is shown inside one of its "
            "thread whose time encloses it.");
    if (info->software)
        lap_add_finding(findings, software, "Its times say nothing about a GPU.");
    if (info->detail != info->requested)
        lap_add_finding(findings,
                        (lap_diagnosis){"fallback", "The detail is not the one asked for.",
                                        mend_fallback(info)},
                        "It is %s, not %s: %s.", gpulap_detail_name(info->detail),
                        gpulap_detail_name(info->requested), gpulap_reason_text(info->fallback));
    if (info->detail == GPULAP_DETAIL_LAPS)
        lap_add_finding(findings, laps,
                        "Each runs from the end of the pass before, so it includes the gap.");
    if (info->detail == GPULAP_DETAIL_FENCE) {
        gpulap_time floor = info->fence_floor;
        bool narrow = floor.low_ns > floor.high_ns / 2;
        lap_add_finding(
            findings, fence,
            "Each range runs from a submit until it was seen done, and includes the fence floor, "
            "an empty submit's round trip (%s%s).",
            floor.ns == GPULAP_NO_TIME ? "not measured"
            : narrow                   ? "about "
                                       : "at most ",
            floor.ns == GPULAP_NO_TIME ? "" : lap_duration(narrow ? floor.ns : floor.high_ns).text);
    } else if (info->late_resolve) {
        lap_add_finding(findings, late, "Earlier ones came back zero or stale.");
    }
}

static void find_quirks(lap_findings *findings, const gpulap_info *info) {
    static const lap_diagnosis
        period = {"tick-period", "The driver misstates its clock's rate.",
                  "Other tools' times on this device may be out by as much."},
        together = {"begins-together", "Passes are timed by consecutive ends.",
                    "Read each time as including the gap before the pass."};
    if (info->stated_tick_ns > 0)
        lap_add_finding(
            findings, period,
            "It states %.4g ns a tick, and the CPU's clock shows %.4g ns, which is used.",
            info->stated_tick_ns, info->tick_ns);
    if (info->begins_together)
        lap_add_finding(findings, together,
                        "The driver stamps each pass's begin at the start of its command buffer.");
}

static void find_rule(lap_summary *summary, const uint64_t *ended_by) {
    static const lap_advice choose = {
        .anyone = "Record again, and say where frames end.",
        .library = "Call gpulap_end_frame once a frame.",
        .unmodified = "Choose a rule with --frame-on.",
        .javascript = "Choose a rule with the option frameOn, or npx gpulap's --frame-on."};
    const lap_diagnosis doubt = {"frame-rule", "These frames may not be the program's own.",
                                 lap_advise(&summary->info, choose)};
    lap_boundary rule = summary->rule;
    uint64_t others = 0;
    for (lap_boundary boundary = LAP_BY_CALL; boundary < LAP_BY_EXIT; boundary++)
        others += boundary == rule ? 0 : ended_by[boundary];
    if (others)
        lap_add_finding(&summary->findings, doubt, "%" PRIu64 " ended at something other than %s.",
                        others, lap_boundary_text(rule));
    else if (rule == LAP_BY_EXIT || rule == LAP_BY_SIZE)
        lap_add_finding(&summary->findings, doubt,
                        "Nothing but %s ended one, so there is no maximum FPS.",
                        lap_boundary_text(rule));
    else if (rule == LAP_BY_SUBMIT)
        lap_add_finding(
            &summary->findings, doubt,
            "Each submit counts as one. If a real frame takes several, maximum FPS is too high.");
}

void lap_find_method(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    find_device_and_detail(&summary->findings, &summary->info);
    find_quirks(&summary->findings, &summary->info);
    find_rule(summary, inspector->ended_by);
}
