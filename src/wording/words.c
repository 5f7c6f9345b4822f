#include "wording/words.h"

#include "base/units.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

lap_words lap_say(const char *format, ...) {
    lap_words words;
    va_list arguments;
    va_start(arguments, format);
    lap_format_cut(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

lap_words lap_capitalized(const char *clause) {
    lap_words words = lap_say("%s", clause);
    words.text[0] = (char)toupper((unsigned char)words.text[0]);
    return words;
}

const char *lap_verdict_name(lap_verdict verdict) {
    static const char *const names[] = {"inconclusive", "same", "faster", "slower"};
    return names[verdict];
}

static const struct {
    const char *name, *text;
} doubts[] = {
    [LAP_NO_DOUBT] = {NULL, ""},
    [LAP_DOUBT_NOISE] = {"noise", "too noisy for this many runs"},
    [LAP_DOUBT_BORDERLINE] = {"borderline", "at the edge of what counts as the same"},
    [LAP_DOUBT_ONE_RUN] = {"one-run", "run-to-run noise is unknown"},
    [LAP_DOUBT_SESSIONS] = {"not-interleaved", "the runs were not interleaved"},
    [LAP_DOUBT_COARSE] = {"coarse-clock", "the timer is too coarse"},
    [LAP_DOUBT_SPIKES] = {"spikes", "only a few of the runs have slow frames"},
    [LAP_DOUBT_LENGTHS] = {"lengths", "the time depends on the runs' lengths, which differ"},
    [LAP_DOUBT_REFERENCE] = {"reference", "slow frames were not timed pass by pass"},
    [LAP_DOUBT_STAMPS] = {"stamps", "each call's time includes timestamp overhead"},
    [LAP_DOUBT_NO_TOTALS] = {"no-totals", "the baseline lacks warm-up and slow frames"},
    [LAP_DOUBT_BROKEN] = {"broken", "the new side may have left work undone"},
    [LAP_DOUBT_DRIFT] = {"drift", "times drifted"},
    [LAP_DOUBT_TOO_SHORT] = {"too-short", "too short for the timer to resolve"},
    [LAP_DOUBT_FEW_FRAMES] = {"few-frames", "a single run needs at least three frames"},
    [LAP_DOUBT_UNMEASURED] = {"unmeasured", "not measured"},
    [LAP_DOUBT_SHARED] = {"shared", "another program was using the GPU"},
    [LAP_DOUBT_THROTTLED] = {"throttled", "the GPU was throttled"},
    [LAP_DOUBT_METHOD] = {"method", "the device or method differs"}};

const char *lap_doubt_name(lap_doubt doubt) {
    return doubts[doubt].name;
}

static const struct {
    const char *name, *text;
} causes[] = {[LAP_NO_CAUSE] = {NULL, ""},
              [LAP_BY_TYPICAL_FRAME] = {"typical-frame", ""},
              [LAP_BY_SLOW_FRAMES] = {"slow-frames", "mostly in its slow frames"},
              [LAP_BY_START] = {"start", "mostly at the start"},
              [LAP_BY_SHARE_OF_FRAMES] = {"share-of-frames", "mostly in how often it runs"},
              [LAP_BY_LENGTH] = {"length", "mostly in the number of frames"}};

const char *lap_cause_name(lap_cause cause) {
    return causes[cause].name;
}

const char *lap_cause_text(lap_cause cause) {
    return causes[cause].text;
}

lap_words lap_name_with_shader(const lap_evidence *evidence, const lap_terms *terms, uint32_t scope,
                               const char *name) {
    const char *shader = lap_shader_name_on(evidence, terms->after, scope);
    return shader ? lap_say("%s [%.100s]", name, shader) : lap_say("%s", name);
}

lap_trait_changes lap_changes_of(const lap_evidence *evidence, const lap_terms *terms,
                                 uint32_t scope) {
    return terms->before ? lap_changes_between(evidence, terms->before,
                                               lap_former_scope(terms, scope), terms->after, scope)
                         : (lap_trait_changes){0};
}

static lap_words trait_change_text(lap_trait_change change) {
    static const char *const names[] = {"shader", "specialization", "workgroup size", "grid",
                                        "attachment"};
    if (!change.before)
        return lap_say("its %s changed", names[change.trait]);
    /* The unit is given once. */
    const char *unit = strstr(change.before, " workgroup");
    size_t length = unit && strstr(change.after, " workgroup") ? (size_t)(unit - change.before)
                                                               : strlen(change.before);
    return lap_say("its %s went from %.*s to %s", names[change.trait], (int)length, change.before,
                   change.after);
}

lap_words lap_changes_text(const lap_trait_changes *changes) {
    lap_words list = {""};
    for (size_t index = 0; index < changes->count; index++) {
        const char *joint = index == 0 ? "" : index + 1 < changes->count ? ", " : ", and ";
        list = lap_say("%s%s%s", list.text, joint, trait_change_text(changes->items[index]).text);
    }
    return list;
}

lap_words lap_other_work_text(const lap_line *line, const char *subject) {
    if (!line || line->invocations.before == 0)
        return (lap_words){""};
    return lap_say("%s ran %s invocations", subject,
                   lap_ran_fewer_invocations(line) ? "fewer" : "more");
}

const char *lap_gate_name(lap_gate gate) {
    static const char *const names[] = {NULL, "passed", "undecided", "unmeasured", "failed"};
    return names[gate];
}

static const struct {
    const char *name, *text;
} endings[] = {[LAP_ENDED_TIGHT] = {"tight", "the intervals are tight enough"},
               [LAP_ENDED_UNRESOLVED] = {"unresolved", "more runs would not help"},
               [LAP_ENDED_DECIDED] = {"decided", "more runs would not change the gate's result"},
               [LAP_ENDED_RANKED] = {"ranked", "more runs would not change the best value"},
               [LAP_ENDED_TIME] = {"max-time", NULL},
               [LAP_ENDED_ROUNDS] = {"rounds", "all the rounds are done"},
               [LAP_ENDED_DISTURBED] = {"disturbed", "the GPU stayed shared or throttled"},
               [LAP_ENDED_INTERRUPTED] = {"interrupted", "the bench was interrupted"}};

const char *lap_ending_name(lap_bench_ending ending) {
    return endings[ending].name;
}

lap_words lap_ending_text(const lap_verdict_report *result) {
    if (result->ending == LAP_NO_BENCH)
        return (lap_words){""};
    lap_words time = lap_say("%s", lap_duration(result->elapsed_ns).text);
    if (result->checking_ns > 0)
        time = lap_say("%s of timed runs and %s of checking runs", time.text,
                       lap_duration(result->checking_ns).text);
    if (result->ending != LAP_ENDED_TIME)
        return lap_say("Stopped after %s: %s.", time.text, endings[result->ending].text);
    return lap_say(result->elapsed_ns < result->max_time_ns
                       ? "Stopped after %s: another round would not fit in --max-time (%g s)."
                       : "Stopped after %s: --max-time (%g s) was reached.",
                   time.text, (double)result->max_time_ns / GPULAP_SECOND);
}

const char *lap_count_change_name(lap_count_change change) {
    static const char *const names[] = {"uncounted", "varies", "same", "fewer", "more"};
    return names[change];
}

const char *lap_scope_name(const lap_evidence *evidence, uint32_t scope) {
    const char *name = evidence->scopes.items[scope].shown;
    return *name ? name : "(no label)";
}

lap_words lap_scope_path(const lap_evidence *evidence, uint32_t scope) {
    lap_words path = lap_say("%s", lap_scope_name(evidence, scope));
    while ((scope = evidence->scopes.items[scope].parent) != LAP_FRAME_SCOPE) {
        /* A path that is too long is cut with a hash, as a name is, so that paths stay distinct. */
        char whole[2 * sizeof path.text];
        snprintf(whole, sizeof whole, "%s / %s", lap_scope_name(evidence, scope), path.text);
        lap_fit_name(path.text, sizeof path.text, whole, strlen(whole));
    }
    return path;
}

lap_words lap_time_text(double ns) {
    return lap_say("%s", isnan(ns) ? "—" : lap_duration(llround(fmin(ns, 0x1p62))).text);
}

lap_words lap_change_text(double ratio) {
    double percent = 100 * (ratio - 1), size = fabs(percent);
    return size < 1e6 ? lap_say("%+.*f%%", size < 0.995 ? 2 : size < 99.5, percent)
                      : lap_say("over +999999%%");
}

static bool is_wide(lap_range range) {
    return range.high > 20 * range.low;
}

static bool is_too_wide(lap_range ratio) {
    return is_wide(ratio) && ratio.low <= 1 && ratio.high >= 1;
}

bool lap_shows_interval(const lap_terms *terms, const lap_judgement *judgement) {
    return terms->before ? !isnan(judgement->ratio.low) && !is_too_wide(judgement->ratio)
                         : !isnan(judgement->after.ns.low) && !is_wide(judgement->after.ns);
}

bool lap_shows_intervals(const lap_comparison *of) {
    bool any = false;
    for (size_t index = 0; index <= of->passes.count; index++)
        any |= lap_shows_interval(&of->terms, &lap_judged_line(of, index)->judgement);
    return any;
}

lap_words lap_interval_text(lap_range ratio) {
    if (isnan(ratio.low))
        return lap_say("—");
    if (ratio.high > 100 * ratio.low && (ratio.low > 1 || ratio.high < 1))
        return lap_say(ratio.low > 1 ? "%s or more" : "%s or less",
                       lap_change_text(ratio.low > 1 ? ratio.low : ratio.high).text);
    if (is_too_wide(ratio))
        return lap_say("too wide");
    return lap_say("%s to %s", lap_change_text(ratio.low).text, lap_change_text(ratio.high).text);
}

lap_words lap_reason_text(const lap_terms *terms, const lap_judgement *judgement) {
    const char *text = doubts[judgement->doubt].text;
    if (judgement->doubt == LAP_DOUBT_UNMEASURED)
        return lap_say("%s: %s", text, gpulap_reason_text(judgement->reason));
    if (judgement->doubt == LAP_DOUBT_DRIFT)
        return lap_say("%s by %s", text, lap_change_text(1 + judgement->drift).text);
    if (judgement->verdict == LAP_SAME)
        return lap_say("within %g%%", 100 * terms->margin);
    return lap_say("%s", text);
}

lap_words lap_old_label(const lap_terms *terms) {
    bool is_namesake = terms->before->session && terms->before->session != terms->after->session &&
                       strcmp(terms->before->label, terms->after->label) == 0;
    return lap_say("%s%s", terms->before->label, is_namesake ? " (baseline)" : "");
}

lap_words lap_device_text(const lap_timing_method *method) {
    return lap_say("%s%s%s; detail %s", *method->device ? method->device : "An unnamed device",
                   *method->backend ? ", " : "", method->backend, method->detail);
}

lap_words lap_method_text(const lap_comparison *comparison) {
    const lap_terms *terms = &comparison->terms;
    size_t runs = terms->after->runs.count;
    lap_words evidence =
        terms->design == LAP_ALONE ? lap_say("%zu run%s", runs, lap_plural(runs))
        : terms->design == LAP_INTERLEAVED
            ? lap_say("%zu interleaved rounds", runs)
            : lap_say("%zu run%s against %zu", runs, lap_plural(runs), terms->before->runs.count);
    return lap_say("%s; %s", lap_device_text(&terms->after->method).text, evidence.text);
}
