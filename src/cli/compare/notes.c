#include "cli/compare/words.h"

#include "inspector/findings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct listener {
    void (*take)(void *user, const char *id, const char *message);
    void *user;
} listener;

#define NOTE(to, id, ...) (to).take((to).user, id, lap_say(__VA_ARGS__).text)

static void note_design(listener to, const lap_terms *terms) {
    if (terms->design == LAP_ONE_RUN)
        NOTE(to, "one-run",
             "With one recording on a side, run-to-run noise is unknown. The intervals allow %g%% "
             "for it, which is a guess; gpulap bench measures it.",
             100 * terms->allowance);
    else if (terms->design == LAP_APART)
        NOTE(to, "not-interleaved",
             "The sides ran at different times. The intervals allow %g%% for what changed in "
             "between, which is a guess; gpulap bench 'OLD' 'NEW' needs none.",
             100 * terms->allowance);
    if (!terms->after->method.software &&
        (!terms->after->watched || (terms->before && !terms->before->watched)))
        NOTE(to, "unwatched", "Whether another program shared the GPU is not known.");
}

static void note_methods(listener to, const lap_comparison *of) {
    const lap_method *after = &of->terms.after->method;
    const lap_method *before = of->terms.before ? &of->terms.before->method : after;
    if (before->software || after->software)
        NOTE(to, "software-device", "A software device's times say nothing about a GPU.");
    if (of->mismatch.status != GPULAP_OK)
        NOTE(to, "mismatch", "This does not compare like with like, since %s.",
             of->mismatch.message);
    else if (strcmp(before->driver, after->driver) != 0)
        NOTE(to, "driver", "The driver changed, from %s to %s.", before->driver, after->driver);
    else if (!*after->device && of->terms.before)
        NOTE(to, "unnamed-device", "Neither side names its device, so they may differ.");
}

static void note_conditions(listener to, const lap_comparison *of) {
    const char *spoiled = !of->terms.keeps_spoiled ? "Those are left out."
                          : of->terms.veto         ? "That is too many for a verdict."
                                                   : "The verdicts are forced all the same.";
    const struct {
        const char *id, *what, *sequel;
    } notes[] = {
        [LAP_SHARED] = {"shared", "Another program was using the GPU", spoiled},
        [LAP_THROTTLED] = {"throttled", "The GPU was throttled, by heat or its power supply,",
                           spoiled},
        [LAP_POWER_CAPPED] = {"power-capped", "The GPU was at its power limit",
                              "Its clocks then depend on the work, so one pass can slow another."},
        [LAP_CUT_SHORT] = {"cut-short", "The recording is cut short, or the device was lost,",
                           "A gate does not pass on that unless it is forced."}};
    for (lap_condition condition = 0; condition < LAP_CONDITION_COUNT; condition++)
        if (of->runs_with[condition])
            NOTE(to, notes[condition].id, "%s in %zu of %zu run%s. %s", notes[condition].what,
                 of->runs_with[condition], of->runs, lap_plural(of->runs), notes[condition].sequel);
}

static size_t longest_warm_up(const lap_side *side) {
    size_t longest = 0;
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *frame = lap_sample_in(&side->runs.items[run], LAP_FRAME_SCOPE);
        longest = LAP_MAX(longest, frame ? frame->level.warm_up : 0);
    }
    return longest;
}

/* 0 if its runs differ. */
static uint64_t frames_in_each_run(const lap_side *side) {
    for (size_t run = 1; run < side->runs.count; run++)
        if (side->runs.items[run].frames != side->runs.items[0].frames)
            return 0;
    return side->runs.items[0].frames;
}

static void note_frames(listener to, const lap_comparison *of) {
    uint64_t after = frames_in_each_run(of->terms.after);
    uint64_t before = of->terms.before ? frames_in_each_run(of->terms.before) : after;
    if (of->frame.judgement.reason == GPULAP_REASON_NO_FRAMES)
        NOTE(to, "no-frames",
             "A trace has no frames, so a time is that of one outermost scope, however often it "
             "ran.");
    else if (before && after && before != after)
        NOTE(to, "frames-differ",
             "A run went from %" PRIu64 " frame%s to %" PRIu64 ". If its work is only divided "
             "differently, figures for a frame do not compare.",
             before, lap_plural(before), after);
}

void lap_each_note(const lap_outcome *outcome, const lap_comparison *comparison,
                   void (*take)(void *user, const char *id, const char *message), void *user) {
    listener to = {take, user};
    const lap_terms *terms = &comparison->terms;
    note_conditions(to, comparison);
    note_methods(to, comparison);
    note_design(to, terms);
    note_frames(to, comparison);
    if (comparison->frame.judgement.sway != 0)
        NOTE(to, "drift", "Frame time drifted by %s. A change of under %.1f%% gets no verdict.",
             lap_change_text(1 + comparison->frame.judgement.drift).text,
             100 * comparison->frame.judgement.sway);
    size_t before = longest_warm_up(terms->before), after = longest_warm_up(terms->after);
    size_t warm_up = LAP_MAX(before, after);
    if (warm_up > 1)
        NOTE(to, "warm-up", "Up to %zu frames of a run are left out as warm-up.", warm_up);
    if (comparison->ignored)
        NOTE(to, "ignored", "The filters leave out %zu pass%s or group%s.", comparison->ignored,
             comparison->ignored == 1 ? "" : "es", lap_plural(comparison->ignored));
    if (comparison->unmatched)
        NOTE(to, "unmatched", "No compared pass matches --only '%s'.", comparison->unmatched);
    if (outcome->criteria->fail_above >= 0 && !comparison->frame.chosen)
        NOTE(to, "frame-ungated", "The filters leave the frame out of the gate.");
}
