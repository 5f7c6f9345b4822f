/* Findings about the measuring itself: how it was done, and what it missed. */
#include "inspector/inspector.h"

#include <inttypes.h>
#include <math.h>

static void find_method(lap_findings *findings, const gpulap_info *info) {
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
                                        info->fallback == GPULAP_REASON_NO_TIMESTAMPS
                                            ? "If the adapter has them, call "
                                              "gpulap_request_timestamps before making the device."
                                        : info->fallback == GPULAP_REASON_OVER_BUDGET
                                            ? "Name a detail to keep it, at fewer frames."
                                            : "Try another driver or device."},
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
            "an "
            "empty submit's round trip (%s%s).",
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

static void find_errors(lap_findings *findings, const gpulap_info *info) {
    static const lap_diagnosis errors = {
        "validation-error", "WebGPU refused some of the program's calls, so work may be missing.",
        "Mend that before you trust these times."};
    uint64_t count = info->validation_errors + info->memory_errors;
    if (count)
        lap_add_finding(findings, errors, "It raised %" PRIu64 " error%s%s. The first was: '%s'.",
                        count, lap_plural(count),
                        info->memory_errors ? ", with memory running out" : "",
                        info->first_error ? info->first_error : "");
}

static void find_sharing(lap_findings *findings, const gpulap_info *info) {
    static const lap_diagnosis shared = {
        "shared", "Another program used the GPU, so these times include waits for it.",
        "Stop it, or take turns with gpulap run."};
    if (info->sharing == GPULAP_SHARING_SHARED)
        lap_add_finding(findings, shared, "The driver showed %s at work in %.0f%% of its readings.",
                        info->rivals ? info->rivals : "an unnamed process",
                        ceil(100 * info->shared_fraction));
}

static void find_rule(lap_summary *summary, const uint64_t *ended_by) {
    /* The last frame ends with the program whatever the rule is. */
    lap_boundary rule = ended_by[LAP_BY_EXIT] ? LAP_BY_EXIT : LAP_BY_CALL;
    uint64_t most = 0, all = 0;
    for (lap_boundary boundary = LAP_BY_CALL; boundary < LAP_BY_EXIT; boundary++) {
        all += ended_by[boundary];
        if (ended_by[boundary] > most)
            most = ended_by[rule = boundary];
    }
    summary->rule = rule;
    if (rule == LAP_BY_EXIT || rule == LAP_BY_SIZE)
        summary->view.max_fps = NAN;
    static const lap_diagnosis doubt = {"frame-rule", "These frames may not be the program's own.",
                                        "Choose a rule with --frame-on."};
    if (most != all)
        lap_add_finding(&summary->findings, doubt, "%" PRIu64 " ended at something other than %s.",
                        all - most, lap_boundary_text(rule));
    else if (rule == LAP_BY_EXIT || rule == LAP_BY_SIZE)
        lap_add_finding(&summary->findings, doubt,
                        "Nothing but %s ended one, so there is no maximum FPS.",
                        lap_boundary_text(rule));
    else if (rule == LAP_BY_SUBMIT)
        lap_add_finding(
            &summary->findings, doubt,
            "Each submit counts as one. If a real frame takes several, maximum FPS is too high.");
}

static void find_sampling(lap_findings *findings, const gpulap_summary *summary, bool by_tick) {
    static const lap_diagnosis overhead = {"overhead", "Overhead is an estimate.",
                                           "To be sure, compare with a run that is not timed."},
                               learning = {"overhead", "The budget has timed no frame.",
                                           "Run for longer."},
                               sampled = {"sampled", "Only some frames were timed.",
                                          "Read calls and totals as covering only those."};
    const gpulap_info *info = summary->info;
    if (info->overhead_budget > 0 && info->overhead_high > 0)
        lap_add_finding(
            findings, overhead,
            "It is %.2g%% to %.2g%%, against a budget of %.3g%%, now at one frame in %" PRIu32
            ". That prices the stamps taken at what they cost %s%s.",
            100 * info->overhead_low, 100 * info->overhead_high, 100 * info->overhead_budget,
            info->every, info->cpu_resolution_ns ? "in Chromium" : "on an NVIDIA H100",
            by_tick ? ", and leaves out the wait for each tick" : "");
    else if (info->overhead_budget > 0 && summary->frames_timed == 0)
        lap_add_finding(findings, learning, "It first watches up to 8 frames.");
    if (info->frames_unsampled)
        lap_add_finding(findings, sampled, "They were %" PRIu64 " of %" PRIu64 " (%.3g%%).",
                        summary->frames_timed, summary->frames_seen,
                        100 * (double)summary->frames_timed / (double)summary->frames_seen);
}

static void find_losses(lap_findings *findings, const gpulap_summary *summary) {
    const gpulap_info *info = summary->info;
    const struct {
        lap_diagnosis diagnosis;
        const char *noun, *rest;
        uint64_t count;
    } losses[] = {
        {{"frames-dropped", "Frames were dropped.", "Keep fewer frames in flight, or sample."},
         "frame",
         "went untimed because results or the recording fell behind.",
         summary->frames_dropped},
        {{"spans-skipped", "Spans were skipped.", "Use fewer or shallower scopes in a frame."},
         "span",
         "went unrecorded: past a limit, or out of memory.",
         info->spans_skipped},
        {{"names-merged", "There are too many distinct names.",
          "Keep frame numbers and ids out of labels."},
         "scope",
         "got one shared name.",
         info->names_merged},
        {{"encoders-abandoned", "Some work went untimed.",
          "Use gpulap_finish and gpulap_submit, or gpulap_discard_encoder."},
         "encoder",
         "lay idle past the limit, or never reached gpulap_submit.",
         info->encoders_abandoned},
        {{"clock-jump", "The GPU clock reset or leapt.", "Do not compare begin times across one."},
         "jump",
         "came, and no duration spans one.",
         info->clock_jumps},
    };
    for (size_t index = 0; index < LAP_COUNT(losses); index++)
        if (losses[index].count)
            lap_add_finding(findings, losses[index].diagnosis, "%" PRIu64 " %s%s %s",
                            losses[index].count, losses[index].noun,
                            lap_plural(losses[index].count), losses[index].rest);
    if (info->device_lost)
        lap_add_finding(findings,
                        (lap_diagnosis){"device-lost", "The device was lost.",
                                        "Look at the last frames for a long submit."},
                        "Earlier times stand.");
}

static void find_bad_samples(lap_findings *findings, const lap_inspector *inspector) {
    static const char driver[] = "If they are many, try another detail or driver.";
    static const struct {
        gpulap_reason reason;
        const char *next_step;
    } faults[] = {{GPULAP_REASON_NO_SLOTS, "Time fewer passes at once, or use laps."},
                  {GPULAP_REASON_ZERO_STAMPS, "Check that those passes hold work."},
                  {GPULAP_REASON_MISSING_STAMP, driver},
                  {GPULAP_REASON_BACKWARDS, driver},
                  {GPULAP_REASON_STALE, driver},
                  {GPULAP_REASON_IMPLAUSIBLE, driver},
                  {GPULAP_REASON_READBACK_FAILED, driver},
                  {GPULAP_REASON_UNCLOSED, "End each scope before its pass or encoder ends."},
                  {GPULAP_REASON_UNFINISHED, "Allow the last frames longer to finish."}};
    for (size_t fault = 0; fault < LAP_COUNT(faults); fault++) {
        gpulap_reason reason = faults[fault].reason;
        uint64_t count = 0;
        for (size_t row = 0; row < inspector->rows.count; row++)
            count += inspector->rows.items[row].gpu.reasons[reason];
        if (count)
            lap_add_finding(findings,
                            (lap_diagnosis){gpulap_reason_name(reason),
                                            "Some calls are left out of the GPU statistics.",
                                            faults[fault].next_step},
                            "In %" PRIu64 " call%s, %s.", count, lap_plural(count),
                            gpulap_reason_text(reason));
    }
}

static void find_freezes(lap_findings *findings, uint64_t frames) {
    static const lap_diagnosis frozen = {"frozen", "The program shared the GPU through a queue.",
                                         "Read the figures as covering the other frames."};
    if (frames)
        lap_add_finding(findings, frozen,
                        "The statistics leave out %" PRIu64
                        " frame%s that a freeze or turn touched.",
                        frames, lap_plural(frames));
}

static void find_coarse_clock(lap_findings *findings, const gpulap_summary *summary) {
    static const lap_diagnosis coarse = {
        "coarse-clock", "Some passes are near or below the clock's resolution.",
        "Compare their means, over many frames, or time their group."};
    int64_t step = summary->info->resolution_ns;
    uint64_t blurred = 0;
    const char *first = NULL;
    for (size_t index = 0; index < summary->scope_count; index++) {
        const gpulap_scope_summary *scope = gpulap_summary_scope(summary, index);
        if (scope->gpu.count ? scope->gpu.p50.ns / 10 < step
                             : scope->reason == GPULAP_REASON_BELOW_RESOLUTION)
            first = blurred++ ? first : scope->name;
    }
    if (blurred)
        lap_add_finding(findings, coarse,
                        "The GPU clock moves in steps of %s, and each time is good to ± one step. "
                        "This blurs %" PRIu64 " scope%s, such as '%s'.",
                        step == GPULAP_NO_TIME ? "unknown length" : lap_duration(step).text,
                        blurred, lap_plural(blurred), first);
}

static void find_hiding(lap_findings *findings, uint64_t frames) {
    static const lap_diagnosis hidden = {
        "hidden", "The tab was hidden for a while.",
        "Keep it in view: a browser slows or stops a hidden page."};
    if (frames)
        lap_add_finding(findings, hidden,
                        "That leaves %" PRIu64 " frame%s without a time from frame to frame.",
                        frames, lap_plural(frames));
}

static void find_untypical(lap_summary *summary) {
    static const lap_diagnosis
        holes = {"few-timed", "Most frames could not be timed, so no frame time is given.",
                 "Read the rows that have times, and mend what stops the rest."},
        few = {"few-timed", "Too few frames were timed for a maximum FPS.",
               "Run for longer, or time more frames."};
    const gpulap_summary *view = &summary->view;
    if (summary->mostly_holes)
        lap_add_finding(&summary->findings, holes,
                        "Those that were need not be typical. In the others, %s.",
                        gpulap_reason_text(view->reason));
    else if (summary->too_few_timed)
        lap_add_finding(&summary->findings, few, "They were %" PRIu64 " of %" PRIu64 ".",
                        view->frames_timed, view->frames_seen);
}

static void find_untimed_work(lap_inspector *inspector) {
    static const lap_diagnosis untimed = {
        "untimed-work", "Some submitted work has no time of its own.",
        "With the library, begin each pass and copy through gpulap, and use gpulap_finish."};
    lap_findings *findings = &inspector->summary->findings;
    gpulap_stats work = lap_series_stats(&inspector->untimed_work, &inspector->sampling);
    uint64_t frames = inspector->frames.reasons[GPULAP_REASON_UNTIMED_WORK];
    if (work.count && work.total_ns > inspector->summary->view.gpu.total_ns / 32)
        lap_add_finding(findings, untimed,
                        "It takes %s a frame (p50) in %" PRIu64
                        " frame%s. That is in their frame time, and in no row or share.",
                        lap_duration(work.p50.ns).text, work.count, lap_plural(work.count));
    else if (frames)
        lap_add_finding(findings, untimed, "That leaves %" PRIu64 " frame%s without a time%s.",
                        frames, lap_plural(frames),
                        inspector->summary->info.encoder_stamps
                            ? ""
                            : ": it takes stamps between passes to time it");
}

void lap_find_doubts(lap_inspector *inspector) {
    lap_findings *findings = &inspector->summary->findings;
    const gpulap_summary *summary = &inspector->summary->view;
    find_errors(findings, summary->info);
    if (summary->info->devices_missing)
        lap_add_finding(findings,
                        (lap_diagnosis){"missing-device",
                                        "The recording lacks a device of this run.",
                                        "Mend the cause, and record again."},
                        "gpulap record said why as it ended.");
    else if (inspector->truncated)
        lap_add_finding(findings,
                        (lap_diagnosis){"truncated", "The recording is truncated.",
                                        "Read this as covering its whole frames."},
                        "Its program is still running, or ended abruptly or without "
                        "gpulap_destroy, or the file was cut.");
    find_sharing(findings, summary->info);
    find_method(findings, summary->info);
    find_quirks(findings, summary->info);
    find_rule(inspector->summary, inspector->ended_by);
    lap_find_distortion(inspector);
    find_untypical(inspector->summary);
    find_untimed_work(inspector);
    find_sampling(findings, summary, inspector->summary->rule == LAP_BY_TICK);
    find_losses(findings, summary);
    find_freezes(findings, inspector->frames.reasons[GPULAP_REASON_FROZEN]);
    find_hiding(findings, inspector->hidden_frames);
    find_bad_samples(findings, inspector);
    find_coarse_clock(findings, summary);
}
