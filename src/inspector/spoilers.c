/* Findings that put a whole run in doubt: errors, a recording cut short, and a shared GPU. */
#include "inspector/inspector.h"

#include <inttypes.h>
#include <math.h>

static void find_errors(lap_findings *findings, const gpulap_info *info) {
    static const lap_diagnosis errors = {
        "validation-error", "WebGPU rejected some of the program's calls, so work may be missing.",
        "Fix the errors before you rely on these times."};
    uint64_t count = info->validation_errors + info->memory_errors;
    if (count)
        lap_add_finding(findings, errors, "WebGPU raised %" PRIu64 " error%s%s%s: '%s'.", count,
                        lap_plural(count), info->memory_errors ? " and ran out of memory" : "",
                        count > 1 ? ". The first was" : "",
                        info->first_error ? info->first_error : "");
}

static void find_sharing(lap_findings *findings, const gpulap_info *info) {
    static const char take_turns[] = "Stop the other program, or take turns with gpulap run.";
    static const lap_advice stop = {.anyone = "Stop the other program, and record again.",
                                    .library = take_turns,
                                    .unmodified = take_turns};
    const lap_diagnosis shared = {"shared",
                                  "Another program used the GPU, so these times may include time "
                                  "spent waiting for that program.",
                                  lap_advise(info, stop)};
    if (info->sharing == GPULAP_SHARING_SHARED)
        lap_add_finding(
            findings, shared, "The driver reported %s using the GPU in %.0f%% of the checks.",
            info->rivals ? info->rivals : "an unnamed process", ceil(100 * info->shared_fraction));
}

static void find_truncation(lap_findings *findings, const gpulap_info *info, bool truncated) {
    if (info->devices_missing)
        lap_add_finding(findings,
                        (lap_diagnosis){"missing-device",
                                        "One of this run's devices is missing from the recording.",
                                        "Fix the cause, and record again."},
                        "gpulap record printed the cause when the run ended.");
    else if (truncated)
        lap_add_finding(
            findings,
            (lap_diagnosis){"truncated", "The recording is truncated.",
                            "You can still use the figures, which cover the frames that were "
                            "written completely."},
            "Either the program is still running, or it ended abruptly%s, or the file was cut "
            "short.",
            lap_advise(
                info, (lap_advice){.anyone = "", .library = " or without calling gpulap_destroy"}));
}

void lap_find_spoilers(lap_inspector *inspector) {
    lap_summary *summary = inspector->summary;
    find_errors(&summary->findings, &summary->info);
    find_truncation(&summary->findings, &summary->info, inspector->truncated);
    find_sharing(&summary->findings, &summary->info);
}
