/* The notes below a table, on how far to trust its verdicts. */
#include "base/units.h"
#include "timeline/name_parts.h"
#include "wording/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct listener {
    void (*take)(void *user, const char *id, const char *message);
    void *user;
} listener;

#define NOTE(to, id, ...) (to).take((to).user, id, lap_say(__VA_ARGS__).text)

static void note_allowance(listener to, const lap_terms *terms) {
    if (terms->design == LAP_ONE_RUN)
        NOTE(to, "one-run",
             "At least one side has only one run, so run-to-run noise is unknown. The intervals "
             "assume %g%% of noise, which is a guess. To measure the noise, let gpulap bench run "
             "several rounds.",
             100 * terms->allowance);
    else if (terms->design == LAP_APART)
        NOTE(to, "not-interleaved",
             "The sides ran at different times, so the machine's state may have changed. The "
             "intervals allow %g%% for that, which is a guess. To avoid the guess, run both sides "
             "together with gpulap bench 'OLD' 'NEW'.",
             100 * terms->allowance);
}

/* Whether some row's ratio is visibly not that of its two times. */
static bool has_ratio_of_its_own(const lap_comparison *of) {
    bool any = false;
    for (size_t index = 0; index <= of->passes.count; index++) {
        const lap_judgement *each = &lap_judged_line(of, index)->judgement;
        any |= fabs(each->before.ns.value * each->ratio.value / each->after.ns.value - 1) > 0.005;
    }
    return any;
}

static void note_design(listener to, const lap_comparison *of) {
    const lap_terms *terms = &of->terms;
    if (lap_shows_intervals(of))
        note_allowance(to, terms);
    if (terms->design == LAP_INTERLEAVED && has_ratio_of_its_own(of))
        NOTE(to, "paired",
             "Old and new are each side's mean. The change is measured round by round, so it need "
             "not match the two means exactly.");
    if (!terms->after->method.software &&
        (!terms->after->watched || (terms->before && !terms->before->watched)))
        NOTE(to, "unwatched", "gpulap did not check whether another program was using the GPU.");
}

static void note_methods(listener to, const lap_comparison *of) {
    const lap_timing_method *after = &of->terms.after->method;
    const lap_timing_method *before = of->terms.before ? &of->terms.before->method : after;
    if (before->software || after->software)
        NOTE(to, "software-device", "A software device's times say nothing about a real GPU.");
    if (of->mismatch.status != GPULAP_OK)
        NOTE(to, "mismatch", "The two sides are not directly comparable, because %s.",
             of->mismatch.message);
    else if (strcmp(before->driver, after->driver) != 0)
        NOTE(to, "driver", "The driver changed, from %s to %s.", before->driver, after->driver);
    else if (!*after->device && of->terms.before)
        NOTE(to, "unnamed-device", "Neither side names its device, so the devices may differ.");
}

static void note_conditions(listener to, const lap_comparison *of) {
    const char *spoiled = !of->terms.keeps_spoiled ? "The affected runs are left out."
                          : of->terms.veto
                              ? "Too few clean runs remain for a verdict."
                              : "The verdicts include the affected runs, because of --force.";
    const struct {
        const char *id, *what, *sequel;
    } notes[] = {
        [LAP_SHARED] = {"shared", "Another program was using the GPU", spoiled},
        [LAP_THROTTLED] = {"throttled", "The GPU was throttled by heat or by its power supply",
                           spoiled},
        [LAP_POWER_CAPPED] =
            {"power-capped", "The GPU was at its power limit",
             "At that limit the clock speed depends on the work, so one pass can slow another."},
        [LAP_CUT_SHORT] = {"cut-short", "The recording was cut short or the device was lost",
                           "No gate can pass unless you give --force."},
        [LAP_FAILED_EXIT] = {"failed-exit", "The program failed or was killed by a signal",
                             "No gate can pass unless you give --force."}};
    for (lap_condition condition = 0; condition < LAP_CONDITION_COUNT; condition++)
        if (of->runs_with[condition])
            NOTE(to, notes[condition].id, "%s in %zu of %zu run%s. %s", notes[condition].what,
                 of->runs_with[condition], of->runs, lap_plural(of->runs), notes[condition].sequel);
    if (of->stopped_runs)
        NOTE(to, "stopped",
             "gpulap stopped the program after %s in %zu of %zu run%s, to keep within --max-time. "
             "No gate can pass unless you give --force. To get whole runs, " LAP_LONG_RUN_ADVICE
             ".",
             lap_time_text(of->stopped_ns).text, of->stopped_runs, of->runs, lap_plural(of->runs));
}

static void note_faults(listener to, const lap_outcome *outcome, const lap_comparison *of) {
    if (of->faulty)
        NOTE(to, "errors",
             "A run of %s had %" PRIu64 " WebGPU error%s. Rejected work takes no time, so the run "
             "may look faster than it should.%s%s",
             of->terms.after->label, of->faulty->errors, lap_plural(of->faulty->errors),
             of->faulty->first_error ? " The first error was: " : "",
             of->faulty->first_error ? of->faulty->first_error : "");
    if (of->fault == LAP_FAULT_MISSING_PART)
        NOTE(to, "missing-part", "No gate can pass, because %s.", lap_fault_text(outcome, of).text);
}

static void note_other_work(listener to, const lap_outcome *outcome, const lap_comparison *of) {
    const lap_line *line = of->other_work;
    if (line)
        NOTE(to, "invocations-differ",
             "In '%.400s', the workgroup size went from %.0f invocation%s to %.0f, but the program "
             "dispatched "
             "as many workgroups as before. The two sides do not do the same work, unless the "
             "shader makes up for that.",
             lap_scope_path(outcome->evidence, line->scope).text, line->invocations.before,
             line->invocations.before == 1 ? "" : "s", line->invocations.after);
}

static void note_frames(listener to, const lap_comparison *of) {
    const lap_judgement *frame = &of->frame.judgement;
    double before = round(frame->before.frames), after = round(frame->after.frames);
    if (frame->reason == GPULAP_REASON_NO_FRAMES)
        NOTE(to, "no-frames",
             "A trace has no frames, so each time is for one call of an outermost scope, however "
             "often that scope ran.");
    else if (fabs(after - before) > 0.05 * fmin(before, after))
        NOTE(to, "frames-differ", "An old run has %.0f frame%s and a new run has %.0f, so %s",
             before, lap_plural((uint64_t)before), after,
             frame->per_run ? "the times are for a whole run. To compare the same number of "
                              "frames, use --frames."
                            : "the times are per frame.");
    double warm_up = fmax(frame->before.warm_up, frame->after.warm_up);
    if (lap_lacks_totals(of->terms.before) || lap_lacks_totals(of->terms.after))
        NOTE(to, "no-totals",
             "A baseline from an earlier gpulap holds neither the warm-up nor the rarest slow "
             "frames, so the times leave those frames out. Save the baseline again to include "
             "them.");
    else if (warm_up > 1)
        NOTE(to, "warm-up",
             "The first %.0f frames of a run are slower than the rest, and are included in the "
             "times. To leave them out, use --skip.",
             warm_up);
}

static void note_unpaired(listener to, const lap_outcome *outcome, const lap_comparison *of,
                          lap_unpaired why) {
    size_t count = 0;
    uint32_t first = 0;
    for (size_t index = 0; index < of->added.count; index++)
        if (of->lineages[of->added.items[index].scope].unpaired == why && count++ == 0)
            first = of->added.items[index].scope;
    const lap_scope *scope = &outcome->evidence->scopes.items[first];
    const char *verb = count == 1 ? " is" : "s are";
    if (count > 0 && why == LAP_ONE_OF_SEVERAL)
        NOTE(
            to, "unpaired",
            "The rows called '%s' changed in what they ran and in number, so pairing them would be "
            "a guess. %zu row%s listed as added. To compare these rows, give each its own label.",
            lap_split_row_name(scope->name, scope->kind).label.text, count, verb);
    else if (count > 0)
        NOTE(to, "unpaired",
             "The old side has a row for each value of the counter in '%s', so %zu row%s listed as "
             "added. Save the baseline again, or record the old side for longer.",
             scope->stem, count, verb);
}

static void note_ungated_counts(listener to, const lap_outcome *outcome, const lap_comparison *of) {
    lap_words list = {""};
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++)
        if (outcome->criteria->fail_on_more[kind] == LAP_CHOSEN_WITH_ALL &&
            of->counts[kind].unseen_before)
            list = lap_say("%s%s%s", list.text, *list.text ? ", " : "", lap_count_names[kind]);
    if (*list.text)
        NOTE(to, "counts-ungated",
             "--fail-on-more all skips the counts that the old side lacks: %s.%s", list.text,
             of->counts[LAP_COUNT_PASSES].unseen_before ? " Save the baseline again to gate them."
                                                        : "");
}

void lap_each_note(const lap_outcome *outcome, const lap_comparison *comparison,
                   void (*take)(void *user, const char *id, const char *message), void *user) {
    listener to = {take, user};
    note_faults(to, outcome, comparison);
    note_other_work(to, outcome, comparison);
    note_conditions(to, comparison);
    note_methods(to, comparison);
    note_design(to, comparison);
    note_frames(to, comparison);
    note_unpaired(to, outcome, comparison, LAP_ONE_OF_SEVERAL);
    note_unpaired(to, outcome, comparison, LAP_HAS_COUNTER);
    note_ungated_counts(to, outcome, comparison);
    const lap_judgement *frame = &comparison->frame.judgement;
    if (frame->sway != 0)
        NOTE(to, "drift",
             "Frame time drifted %s by %.1f%% while it was measured. A change of under %.1f%% "
             "could be just that drift, so it is inconclusive.",
             frame->drift < 0 ? "down" : "up", 100 * fabs(frame->drift), 100 * frame->sway);
    if (comparison->ignored)
        NOTE(to, "ignored", "The filters leave out %zu pass%s or group%s.", comparison->ignored,
             comparison->ignored == 1 ? "" : "es", lap_plural(comparison->ignored));
    if (comparison->unmatched)
        NOTE(to, "unmatched", "No compared pass matches --only '%s'.", comparison->unmatched);
    if (outcome->criteria->fail_above >= 0 && !comparison->frame.chosen)
        NOTE(to, "frame-ungated", "The filters leave the frame out of the gate.");
}

void lap_json_note(void *json, const char *id, const char *message) {
    lap_json_open_object(json, NULL);
    lap_json_text(json, "id", id);
    lap_json_text(json, "message", message);
    lap_json_close_object(json);
}
