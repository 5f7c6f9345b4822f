/* Findings that put a whole run in doubt: errors, a recording cut short, and a shared GPU. */
#include "inspector/inspector.h"

#include <inttypes.h>
#include <math.h>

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
    static const char take_turns[] = "Stop it, or take turns with gpulap run.";
    static const lap_advice stop = {
        .anyone = "Stop it, and record again.", .library = take_turns, .unmodified = take_turns};
    const lap_diagnosis shared = {
        "shared", "Another program used the GPU, so these times include waits for it.",
        lap_advise(info, stop)};
    if (info->sharing == GPULAP_SHARING_SHARED)
        lap_add_finding(findings, shared, "The driver showed %s at work in %.0f%% of its readings.",
                        info->rivals ? info->rivals : "an unnamed process",
                        ceil(100 * info->shared_fraction));
}

static void find_truncation(lap_findings *findings, const gpulap_info *info, bool truncated) {
    if (info->devices_missing)
        lap_add_finding(findings,
                        (lap_diagnosis){"missing-device",
                                        "The recording lacks a device of this run.",
                                        "Mend the cause, and record again."},
                        "gpulap record said why as it ended.");
    else if (truncated)
        lap_add_finding(
            findings,
            (lap_diagnosis){"truncated", "The recording is truncated.",
                            "Read this as covering its whole frames."},
            "Its program is still running, or ended abruptly%s, or the file was cut.",
            lap_advise(info, (lap_advice){.anyone = "", .library = " or without gpulap_destroy"}));
}

void lap_find_spoilers(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    find_errors(&summary->findings, &summary->info);
    find_truncation(&summary->findings, &summary->info, inspector->truncated);
    find_sharing(&summary->findings, &summary->info);
}
