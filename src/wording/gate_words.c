/* The one line that says how a gate came out, and why. */
#include "compare/order.h"
#include "wording/count_words.h"
#include "wording/output_words.h"

#include <math.h>
#include <string.h>

static lap_words line_against_gate(const lap_outcome *outcome, const lap_comparison *of,
                                   const lap_line *line) {
    const lap_judgement *judgement = &line->judgement;
    lap_words path = lap_scope_path(outcome->evidence, line->scope);
    double percent = 100 * outcome->criteria->fail_above;
    if (line->gate == LAP_FAILED)
        return lap_say("%s is over %g%% slower%s (%s)", path.text, percent,
                       judgement->per_run ? " over a whole run" : "",
                       lap_interval_text(judgement->ratio).text);
    static const char *const gaps[] = {
        [LAP_GAP_UNTIMED] = "has no time in too many frames, which may be the slow ones",
        [LAP_GAP_MORE_OFTEN] = "appears in more of the runs than before",
        [LAP_GAP_START] =
            ("has a longer warm-up, and the baseline holds no warm-up times; save the "
             "baseline again"),
        [LAP_GAP_ADDED] =
            "is new, and its time is not part of any gated time; use --ignore to accept it",
        [LAP_GAP_UNPAIRED] =
            "could match any of several old rows, so it is not compared; use --ignore to accept it",
        [LAP_GAP_RARE] =
            "is new, and runs too rarely to show in frame time; use --ignore to accept it"};
    if (line->gap)
        return lap_say("%s %s", path.text, gaps[line->gap]);
    if (judgement->reason == GPULAP_REASON_NO_FRAMES)
        return lap_say("a trace has no frames; use --ignore frame to gate only its passes");
    lap_words measured =
        lap_say("%s measured %s", path.text, lap_change_text(judgement->ratio.value).text);
    if (lap_shows_interval(&of->terms, judgement))
        measured = lap_say("%s (%s)", measured.text, lap_interval_text(judgement->ratio).text);
    bool in_rounds = of->terms.design == LAP_INTERLEAVED;
    if (judgement->doubt == LAP_DOUBT_NOISE)
        return lap_say("%s, but there are too few %s to be sure that it is not over %g%% slower%s",
                       measured.text, in_rounds ? "rounds" : "runs", percent,
                       in_rounds ? "; raise --max-time or --rounds" : "");
    if (judgement->doubt >= LAP_DOUBT_DRIFT || isnan(judgement->ratio.high))
        return lap_say("%s has no verdict (%s)", path.text,
                       lap_reason_text(&of->terms, judgement).text);
    lap_words why = judgement->doubt == LAP_DOUBT_NO_TOTALS
                        ? lap_say("the baseline has no totals, so save it again")
                        : lap_reason_text(&of->terms, judgement);
    return lap_say("%s, and may be over %g%% slower%s%s", measured.text, percent,
                   judgement->doubt ? "; " : "", judgement->doubt ? why.text : "");
}

lap_words lap_fault_text(const lap_outcome *outcome, const lap_comparison *of) {
    static const char *const faults[] = {[LAP_NO_FAULT] = "",
                                         [LAP_FAULT_CUT_SHORT] = "a recording is cut short",
                                         [LAP_FAULT_EXIT] = "the program failed"};
    if (of->fault == LAP_FAULT_STOPPED)
        return lap_say("gpulap stopped the program after %s", lap_time_text(of->stopped_ns).text);
    if (of->fault == LAP_FAULT_ERRORS) {
        const char *error = of->faulty->first_error ? of->faulty->first_error : "";
        /* The sentence that this goes in has its own full stop. */
        size_t length = strlen(error);
        length -= length > 0 && error[length - 1] == '.';
        return lap_say("the new side has new WebGPU errors%s%.*s", length ? ": " : "", (int)length,
                       error);
    }
    if (of->fault != LAP_FAULT_MISSING_PART)
        return lap_say("%s", faults[of->fault]);
    return lap_say("%s is missing from the new side",
                   of->missing_part ? lap_scope_name(outcome->evidence, of->missing_part)
                                    : "the first part");
}

/* The gated counts after the first that rose too, as a clause to follow it. */
static lap_words others_that_rose(const lap_outcome *outcome, const lap_comparison *of,
                                  lap_count_kind first) {
    const char *names[LAP_COUNT_KINDS];
    size_t count = 0;
    for (lap_count_kind kind = first + 1; kind < LAP_COUNT_KINDS; kind++)
        if (lap_gate_on_count(&of->counts[kind], outcome->criteria->fail_on_more[kind]) ==
            LAP_FAILED)
            names[count++] = lap_count_names[kind];
    lap_words list = {""};
    for (size_t index = 0; index < count; index++) {
        const char *joint = index == 0 ? ", and so did " : index + 1 < count ? ", " : " and ";
        list = lap_say("%s%s%s", list.text, joint, names[index]);
    }
    return list;
}

static lap_words why_not_passed(const lap_outcome *outcome, const lap_comparison *of) {
    const lap_output_result *outputs = &of->terms.after->outputs;
    if (lap_gate_on_outputs(outputs, outcome->criteria) == of->gate)
        return lap_say("%s%s%s", lap_outputs_clause(outputs), outputs->cause ? ", since " : "",
                       lap_unchecked_reason(outputs).text);
    if (of->gate == LAP_UNDECIDED && lap_is_barred(of, outcome->criteria))
        return lap_fault_text(outcome, of);
    if (of->gate == LAP_NOTHING_MEASURED)
        return lap_say("nothing that the gate covers was measured on both sides");
    for (size_t index = 0; index < of->order.count; index++)
        if (of->order.items[index].list == &of->passes &&
            of->order.items[index].line->gate == of->gate)
            return line_against_gate(outcome, of, of->order.items[index].line);
    if (of->frame.gate == of->gate)
        return line_against_gate(outcome, of, &of->frame);
    /* In tree order, so that a new group is named and not one of its passes. */
    for (size_t index = 0; index < of->added.count; index++)
        if (of->added.items[index].gate == of->gate)
            return line_against_gate(outcome, of, &of->added.items[index]);
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++) {
        lap_count_change change = of->counts[kind].change;
        if (lap_gate_on_count(&of->counts[kind], outcome->criteria->fail_on_more[kind]) == of->gate)
            return lap_say("%s%s", lap_count_against_gate(kind, change).text,
                           others_that_rose(outcome, of, kind).text);
    }
    return lap_say("no pass on both sides matches --only '%s'", of->unmatched);
}

static bool lacks_totals(const lap_outcome *outcome) {
    const lap_terms *terms = &outcome->comparisons.items[0].terms;
    return lap_lacks_totals(terms->after);
}

lap_words lap_gate_text(const lap_outcome *outcome) {
    const lap_criteria *criteria = outcome->criteria;
    if (outcome->gate == LAP_UNGATED)
        return (lap_words){""};
    const char *outputs = criteria->fail_on_outputs ? ", and the output is the same" : "";
    if (outcome->gate == LAP_PASSED && criteria->fail_above < 0)
        return lap_gates_counts(criteria) ? lap_say("Gate passed: no gated count rose%s.", outputs)
                                          : lap_say("Gate passed: the output is the same.");
    if (outcome->gate == LAP_PASSED)
        return lap_say("Gate passed: with 99%% confidence, nothing is over %g%% slower%s%s%s.",
                       100 * criteria->fail_above,
                       lacks_totals(outcome)
                           ? ", apart from warm-up and rare slow frames, which the baselines lack"
                           : "",
                       lap_gates_counts(criteria) ? ", and no gated count rose" : "", outputs);
    const lap_comparison *worst = outcome->comparisons.items;
    while (worst->gate != outcome->gate)
        worst++;
    lap_words where = lap_say(" for %s", worst->terms.after->label);
    return lap_say("Gate %s%s: %s.", lap_gate_name(outcome->gate),
                   outcome->comparisons.count > 1 ? where.text : "",
                   why_not_passed(outcome, worst).text);
}
