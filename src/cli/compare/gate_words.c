/* The one line that says how a gate came out, and why. */
#include "cli/compare/words.h"

#include <math.h>

static lap_words line_against_gate(const lap_outcome *outcome, const lap_comparison *of,
                                   const lap_line *line) {
    const lap_judgement *judgement = &line->judgement;
    lap_words path = lap_scope_path(outcome->evidence, line->scope);
    double percent = 100 * outcome->criteria->fail_above;
    if (line->gate == LAP_FAILED)
        return lap_say("%s is over %g%% slower (%s to %s)", path.text, percent,
                       lap_change_text(judgement->ratio.low).text,
                       lap_change_text(judgement->ratio.high).text);
    static const char *const gaps[] = {
        [LAP_GAP_UNTIMED] = "has no time in too many frames, which may be the slow ones",
        [LAP_GAP_MORE_OFTEN] = "runs in more of the frames than it did",
        [LAP_GAP_ADDED] = "is new, and is in no time that the gate covers; --ignore accepts it",
        [LAP_GAP_RARE] = "is new, and too rare to show in a frame's time; --ignore accepts it"};
    if (line->gap)
        return lap_say("%s %s", path.text, gaps[line->gap]);
    if (judgement->reason == GPULAP_REASON_NO_FRAMES)
        return lap_say("a trace has no frames; --ignore frame gates on its passes alone");
    if (judgement->doubt >= LAP_DOUBT_DRIFT || isnan(judgement->ratio.high))
        return lap_say("%s: %s", path.text, lap_reason_text(&of->terms, judgement).text);
    return lap_say("%s may be over %g%% slower (%s to %s)", path.text, percent,
                   lap_change_text(judgement->ratio.low).text,
                   lap_change_text(judgement->ratio.high).text);
}

static lap_words why_not_passed(const lap_outcome *outcome, const lap_comparison *of) {
    if (of->gate == LAP_NOTHING_MEASURED)
        return lap_say("nothing that it covers was measured on both sides");
    for (size_t index = 0; index <= of->passes.count; index++)
        if (lap_judged_line(of, index)->gate == of->gate)
            return line_against_gate(outcome, of, lap_judged_line(of, index));
    for (size_t index = 0; index < of->added.count; index++)
        if (of->added.items[index].gate == of->gate)
            return line_against_gate(outcome, of, &of->added.items[index]);
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        lap_count_change change = of->counts[kind].change;
        if (outcome->criteria->fail_on_more[kind] && lap_gate_on_count(change) == of->gate)
            return lap_say("%s %s", lap_count_names[kind],
                           change == LAP_MORE     ? "rose"
                           : change == LAP_VARIES ? "vary between runs, or with their length"
                                                  : "were not counted on both sides");
    }
    return of->unmatched ? lap_say("no pass on both sides matches --only '%s'", of->unmatched)
                         : lap_say("a recording is cut short");
}

lap_words lap_gate_text(const lap_outcome *outcome) {
    const lap_criteria *criteria = outcome->criteria;
    if (outcome->gate == LAP_UNGATED)
        return (lap_words){""};
    if (outcome->gate == LAP_PASSED && criteria->fail_above < 0)
        return lap_say("Gate passed: no gated count rose.");
    if (outcome->gate == LAP_PASSED)
        return lap_say("Gate passed: the intervals exclude a slowdown of over %g%%%s.",
                       100 * criteria->fail_above,
                       lap_gates_counts(criteria) ? ", and no gated count rose" : "");
    const lap_comparison *worst = outcome->comparisons.items;
    while (worst->gate != outcome->gate)
        worst++;
    lap_words where = lap_say(" for %s", worst->terms.after->label);
    return lap_say("Gate %s%s: %s.", lap_gate_name(outcome->gate),
                   outcome->comparisons.count > 1 ? where.text : "",
                   why_not_passed(outcome, worst).text);
}
