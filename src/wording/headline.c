/* The sentence that leads a comparison. */
#include "wording/count_words.h"
#include "wording/output_words.h"

#include <math.h>

/* By how many nanoseconds a frame it got faster or slower; -1 if it got neither. */
static double weight_of(const lap_line *line) {
    const lap_judgement *judgement = &line->judgement;
    if (!line->chosen || judgement->verdict < LAP_FASTER)
        return -1;
    return fabs(judgement->after.ns.value - judgement->before.ns.value) /
           (judgement->per_run ? judgement->after.frames : 1);
}

/* The largest change: among those that fail the gate, if any do. A pass is preferred to its group
 * or the frame if it accounts for nearly all of their change. With no change, it is the frame, or
 * else the longest pass. */
const lap_line *lap_leading_line(const lap_comparison *of) {
    const lap_line *lead = NULL;
    double most = 0;
    for (size_t step = 0; step <= of->passes.count; step++) {
        const lap_line *line = step == 0 ? &of->frame : &of->passes.items[step - 1];
        bool failed = line->gate == LAP_FAILED, lead_failed = lead && lead->gate == LAP_FAILED;
        if (weight_of(line) < 0 || failed < lead_failed)
            continue;
        most = failed > lead_failed ? weight_of(line) : fmax(most, weight_of(line));
        if (weight_of(line) >= 0.8 * most)
            lead = line;
    }
    if (lead)
        return lead;
    const lap_line *longest = &of->frame;
    bool framed = of->frame.chosen && !isnan(of->frame.judgement.after.ns.value);
    for (const lap_line *line = of->passes.items;
         !framed && line != NULL && line < of->passes.items + of->passes.count; line++)
        if (!isnan(line->judgement.after.ns.value) &&
            (longest == &of->frame ||
             line->judgement.after.ns.value > longest->judgement.after.ns.value))
            longest = line;
    return longest;
}

/* `aside` ends the sentence if the verdict is faster or slower. */
static lap_words about_times(const lap_outcome *outcome, const lap_comparison *comparison,
                             const char *aside) {
    const lap_line *line = lap_leading_line(comparison);
    const lap_judgement *judgement = &line->judgement;
    lap_words name = line->scope == LAP_FRAME_SCOPE
                         ? lap_say("GPU time")
                         : lap_say("%.400s", lap_scope_path(outcome->evidence, line->scope).text);
    name = lap_name_with_shader(outcome->evidence, &comparison->terms, line->scope, name.text);
    lap_words from = lap_time_text(judgement->before.ns.value);
    lap_words to = lap_time_text(judgement->after.ns.value);
    const char *unit = judgement->per_run ? " per run"
                       : comparison->frame.judgement.reason == GPULAP_REASON_NO_FRAMES
                           ? ""
                           : " per frame";
    lap_words reason = lap_reason_text(&comparison->terms, judgement);
    if (!comparison->terms.before && !isnan(judgement->after.ns.value))
        return lap_say("%s %s %s%s.", name.text, line->scope ? "takes" : "is", to.text, unit);
    if (isnan(judgement->ratio.value))
        return lap_say("There are no times to %s: %s.",
                       comparison->terms.before ? "compare" : "report", reason.text);
    lap_words change = lap_say("from %s to %s%s (%s)", from.text, to.text, unit,
                               lap_change_text(judgement->ratio.value).text);
    if (comparison->terms.broken)
        return lap_say("%s went %s, but %s.", name.text, change.text,
                       lap_fault_text(outcome, comparison).text);
    if (judgement->verdict == LAP_INCONCLUSIVE)
        return lap_say("%s went %s, which is inconclusive: %s.", name.text, change.text,
                       reason.text);
    if (judgement->verdict == LAP_SAME)
        return lap_say("%s is the same %s: %s.", name.text, reason.text, change.text);
    const char *cause = lap_cause_text(judgement->cause);
    return lap_say("%s got %s%s %s%s%s%s.", name.text, lap_verdict_name(judgement->verdict),
                   *aside ? "," : ":", change.text, *cause ? ", " : "", cause, aside);
}

static lap_words about_counts_and_outputs(const lap_outcome *outcome,
                                          const lap_comparison *comparison) {
    lap_words counts = lap_capitalized(lap_counts_clause(outcome, comparison).text);
    if (comparison->terms.broken)
        counts = lap_say("%s, but %s", counts.text, lap_fault_text(outcome, comparison).text);
    const char *clause = lap_outputs_clause(&comparison->terms.after->outputs);
    return *clause ? lap_say("%s. %s.", counts.text, lap_capitalized(clause).text)
                   : lap_say("%s.", counts.text);
}

static lap_words about_times_and_outputs(const lap_outcome *outcome,
                                         const lap_comparison *comparison) {
    const lap_output_result *outputs = &comparison->terms.after->outputs;
    const char *clause = lap_outputs_clause(outputs);
    if (!*clause)
        return about_times(outcome, comparison, "");
    lap_verdict verdict = lap_leading_line(comparison)->judgement.verdict;
    bool in_contrast = (verdict == LAP_FASTER) != (outputs->verdict == LAP_OUTPUTS_SAME);
    if (verdict >= LAP_FASTER && !comparison->terms.broken)
        return about_times(outcome, comparison,
                           lap_say(", %s %s", in_contrast ? "but" : "and", clause).text);
    return lap_say("%s %s.", about_times(outcome, comparison, "").text,
                   lap_capitalized(clause).text);
}

lap_words lap_headline(const lap_outcome *outcome, const lap_comparison *comparison) {
    lap_words headline = lap_counts_lead(outcome, comparison)
                             ? about_counts_and_outputs(outcome, comparison)
                             : about_times_and_outputs(outcome, comparison);
    const lap_line *line = comparison->other_work;
    if (!line)
        return headline;
    lap_words name = lap_say("'%.200s'", lap_scope_path(outcome->evidence, line->scope).text);
    return lap_say("%s The work differs: %s.", headline.text,
                   lap_other_work_text(line, name.text).text);
}
