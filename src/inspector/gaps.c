/* Findings on what the figures lack: frames, calls and work that have no time, or no sharp one. */
#include "inspector/inspector.h"

#include <inttypes.h>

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
          lap_advise(
              info,
              (lap_advice){.anyone = "Submit each encoder soon after it is begun.",
                           .library =
                               "Use gpulap_finish and gpulap_submit, or gpulap_discard_encoder."})},
         "encoder",
         lap_advise(
             info,
             (lap_advice){.anyone = "lay idle past the limit, or never reached the queue.",
                          .library = "lay idle past the limit, or never reached gpulap_submit."}),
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
    size_t first = 0;
    for (size_t index = 0; index < summary->scope_count; index++) {
        const gpulap_scope_summary *scope = gpulap_summary_scope(summary, index);
        if (scope->gpu.count ? scope->gpu.p50.ns / 10 < step
                             : scope->reason == GPULAP_REASON_BELOW_RESOLUTION)
            first = blurred++ ? first : index;
    }
    if (blurred == 0)
        return;
    lap_add_finding(findings, coarse,
                    "The GPU clock moves in steps of %s, and each time is good to ± one step. "
                    "This blurs %" PRIu64 " scope%s, such as '%s'.",
                    step == GPULAP_NO_TIME ? "unknown length" : lap_duration(step).text, blurred,
                    lap_plural(blurred), gpulap_summary_scope(summary, first)->name);
    lap_cite_scope(findings, first);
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
    static const lap_advice show = {
        .anyone = "Look for commands that were encoded before timing began.",
        .library =
            "With the library, begin each pass and copy through gpulap, and use gpulap_finish.",
        .javascript =
            "Look for encoders that were made before gpulap was imported, or before attach."};
    const lap_diagnosis untimed = {"untimed-work", "Some submitted work has no time of its own.",
                                   lap_advise(&inspector->summary->info, show)};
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

void lap_find_gaps(lap_inspector *inspector) {
    lap_findings *findings = &inspector->summary->findings;
    const gpulap_summary *summary = &inspector->summary->view;
    find_untypical(inspector->summary);
    find_untimed_work(inspector);
    find_sampling(findings, summary, inspector->summary->rule == LAP_BY_TICK);
    find_losses(findings, summary);
    find_freezes(findings, inspector->frames.reasons[GPULAP_REASON_FROZEN]);
    find_hiding(findings, inspector->hidden_frames);
    find_bad_samples(findings, inspector);
    find_coarse_clock(findings, summary);
}
