/* Findings on what the figures lack: frames, calls and work that have no time, or no sharp one. */
#include "inspector/inspector.h"

#include <inttypes.h>
#include <stdio.h>

static void find_sampling(lap_findings *findings, const gpulap_summary *summary, bool by_tick) {
    static const lap_diagnosis
        overhead = {"overhead", "The overhead of timing is estimated, not measured.",
                    "To measure the overhead, compare with a run that is not timed."},
        learning = {"overhead", "No frame has been timed yet.", "Run the program for longer."},
        sampled = {"sampled", "Only some frames were timed.",
                   "Keep in mind that call counts and totals cover only the timed frames."};
    const gpulap_info *info = summary->info;
    char rate[32] = "every frame";
    if (info->every != 1)
        snprintf(rate, sizeof rate, "one frame in %" PRIu32, info->every);
    if (info->overhead_budget > 0 && info->overhead_high > 0)
        lap_add_finding(findings, overhead,
                        "The overhead is %.2g%% to %.2g%%, against a budget of %.3g%%, and gpulap "
                        "now times %s. The estimate uses what timestamps cost %s%s.",
                        100 * info->overhead_low, 100 * info->overhead_high,
                        100 * info->overhead_budget, rate,
                        info->cpu_resolution_ns ? "in Chromium" : "on an NVIDIA H100",
                        by_tick ? ", and leaves out the wait for each animation frame" : "");
    else if (info->overhead_budget > 0 && summary->frames_timed == 0)
        lap_add_finding(
            findings, learning,
            "With an overhead budget, gpulap watches up to 8 frames before it times one.");
    if (info->frames_unsampled)
        lap_add_finding(
            findings, sampled, "gpulap timed %" PRIu64 " of %" PRIu64 " frame%s (%.3g%%).",
            summary->frames_timed, summary->frames_seen, lap_plural(summary->frames_seen),
            100 * (double)summary->frames_timed / (double)summary->frames_seen);
}

static void find_losses(lap_findings *findings, const gpulap_summary *summary) {
    const gpulap_info *info = summary->info;
    const struct {
        lap_diagnosis diagnosis;
        const char *noun, *rest;
        uint64_t count;
    } losses[] = {
        {{"frames-dropped", "The results of some frames were dropped.",
          "Keep fewer frames in flight, or time only a sample of the frames."},
         "frame",
         "went untimed because reading the results or writing the recording fell behind.",
         summary->frames_dropped},
        {{"spans-skipped", "Spans were skipped.", "Use fewer or shallower scopes in a frame."},
         "span",
         "went unrecorded because a frame reached a limit or memory ran out.",
         info->spans_skipped},
        {{"names-merged", "There are too many distinct names.",
          "Keep frame numbers and ids out of labels."},
         "scope",
         "had to use a shared overflow name.",
         info->names_merged},
        {{"encoders-abandoned", "The work of some command encoders was not timed.",
          lap_advise(
              info,
              (lap_advice){.anyone = "Submit each encoder soon after you create it.",
                           .library =
                               "Use gpulap_finish and gpulap_submit, or gpulap_discard_encoder."})},
         "encoder",
         lap_advise(info,
                    (lap_advice){
                        .anyone = "stayed unused for too long, or never reached the queue.",
                        .library = "stayed unused for too long, or never reached gpulap_submit."}),
         info->encoders_abandoned},
        {{"clock-jump", "The GPU's clock reset or jumped.",
          "Do not compare start times from before and after a jump."},
         "jump",
         "occurred. No reported duration includes a jump.",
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
                        "The times from before the loss are still valid.");
}

static void find_bad_samples(lap_findings *findings, const lap_inspector *inspector) {
    static const char driver[] = "If this affects many calls, try another detail or driver.";
    static const struct {
        gpulap_reason reason;
        const char *next_step;
    } faults[] = {{GPULAP_REASON_NO_SLOTS, "Time fewer passes at once, or use the detail 'laps'."},
                  {GPULAP_REASON_ZERO_STAMPS, "Check that those passes contain work."},
                  {GPULAP_REASON_MISSING_STAMP, driver},
                  {GPULAP_REASON_BACKWARDS, driver},
                  {GPULAP_REASON_STALE, driver},
                  {GPULAP_REASON_IMPLAUSIBLE, driver},
                  {GPULAP_REASON_READBACK_FAILED, driver},
                  {GPULAP_REASON_UNCLOSED, "End each scope before its pass or encoder ends."},
                  {GPULAP_REASON_UNFINISHED, "Give the last frames more time to finish."}};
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
                            "%" PRIu64 " call%s went untimed because %s.", count, lap_plural(count),
                            gpulap_reason_text(reason));
    }
}

static void find_freezes(lap_findings *findings, uint64_t frames) {
    static const lap_diagnosis frozen = {
        "frozen", "The program shared the GPU through a queue.",
        "You can still use the figures, which cover the other frames."};
    if (frames)
        lap_add_finding(findings, frozen,
                        "The statistics leave out %" PRIu64
                        " frame%s in which the program was frozen or gave way to another job.",
                        frames, lap_plural(frames));
}

static void find_coarse_clock(lap_findings *findings, const gpulap_summary *summary) {
    static const lap_diagnosis coarse = {
        "coarse-clock", "Some passes are too short for the GPU's clock to time precisely.",
        "Compare the means of those passes over many frames, or time them together as a group."};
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
                    "The GPU clock moves in steps of %s, so each time can be off by one step. This "
                    "affects %" PRIu64 " scope%s%s '%s'.",
                    step == GPULAP_NO_TIME ? "unknown length" : lap_duration(step).text, blurred,
                    lap_plural(blurred), blurred > 1 ? ", such as" : ":",
                    gpulap_summary_scope(summary, first)->name);
    lap_cite_scope(findings, first);
}

static void find_hiding(lap_findings *findings, uint64_t frames) {
    static const lap_diagnosis hidden = {
        "hidden", "The tab was hidden for a while.",
        "Keep the tab visible, because a browser slows or stops a hidden page."};
    if (frames)
        lap_add_finding(findings, hidden,
                        "The frame-to-frame time is missing for %" PRIu64 " frame%s.", frames,
                        lap_plural(frames));
}

static void find_untypical(lap_summary *summary) {
    static const lap_diagnosis
        holes =
            {"few-timed", "Most frames could not be timed, so no frame time is given.",
             "Use the rows that have times, and fix what keeps the other frames from being timed."},
        few = {"few-timed", "Too few frames were timed to give a frame rate.",
               "Run the program for longer, or time more of its frames."};
    const gpulap_summary *view = &summary->view;
    if (summary->mostly_holes)
        lap_add_finding(
            &summary->findings, holes,
            "The few timed frames may not be typical. The others went untimed because %s.",
            gpulap_reason_text(view->reason));
    else if (summary->too_few_timed)
        lap_add_finding(&summary->findings, few,
                        "gpulap timed only %" PRIu64 " of %" PRIu64 " frame%s.", view->frames_timed,
                        view->frames_seen, lap_plural(view->frames_seen));
}

static void find_untimed_work(lap_inspector *inspector) {
    static const lap_advice show = {
        .anyone = "Look for commands that were encoded before timing began.",
        .library =
            "With the library, begin each pass and copy through gpulap, and use gpulap_finish.",
        .javascript = "Look for encoders that were made before gpulap was imported, or before the "
                      "call to attach."};
    const lap_diagnosis untimed = {"untimed-work", "Some submitted work has no row in the report.",
                                   lap_advise(&inspector->summary->info, show)};
    lap_findings *findings = &inspector->summary->findings;
    gpulap_stats work = lap_series_stats(&inspector->untimed_work, &inspector->sampling);
    uint64_t frames = inspector->frames.reasons[GPULAP_REASON_UNTIMED_WORK];
    if (work.count && work.total_ns > inspector->summary->view.gpu.total_ns / 32)
        lap_add_finding(findings, untimed,
                        "This work takes a median of %s in %" PRIu64
                        " frame%s. It counts toward frame time, but not toward any row or share.",
                        lap_duration(work.p50.ns).text, work.count, lap_plural(work.count));
    else if (frames)
        lap_add_finding(findings, untimed, "Frame time is missing for %" PRIu64 " frame%s%s.",
                        frames, lap_plural(frames),
                        inspector->summary->info.encoder_stamps
                            ? ""
                            : ", because timing this work needs timestamps between passes, which "
                              "the device lacks");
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
