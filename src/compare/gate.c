#include "compare/gate.h"

#include <math.h>

bool lap_gates_counts(const lap_criteria *criteria) {
    bool any = false;
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++)
        any |= criteria->fail_on_more[kind] != LAP_NOT_CHOSEN;
    return any;
}

lap_gate lap_gate_on_count(const lap_count_row *count, lap_count_choice choice) {
    static const lap_gate gates[] = {[LAP_UNCOUNTED] = LAP_UNDECIDED,
                                     [LAP_VARIES] = LAP_UNDECIDED,
                                     [LAP_EQUAL] = LAP_PASSED,
                                     [LAP_FEWER] = LAP_PASSED,
                                     [LAP_MORE] = LAP_FAILED};
    bool with_all = choice == LAP_CHOSEN_WITH_ALL;
    if (choice == LAP_NOT_CHOSEN || (with_all && count->unseen_before))
        return LAP_UNGATED;
    /* Work can hide in an indirect call, so only a program that had some already passes with it. */
    bool hides_work = count->partial_after && !(with_all && count->partial_before);
    return LAP_MAX(gates[count->change], hides_work ? LAP_UNDECIDED : LAP_PASSED);
}

lap_gate lap_gate_on_outputs(const lap_output_result *outputs, const lap_criteria *criteria) {
    static const lap_gate gates[] = {[LAP_OUTPUTS_SAME] = LAP_PASSED,
                                     [LAP_OUTPUTS_UNCHECKED] = LAP_UNDECIDED,
                                     [LAP_OUTPUTS_DIFFERENT] = LAP_FAILED};
    return criteria->fail_on_outputs ? gates[outputs->verdict] : LAP_UNGATED;
}

bool lap_has_times(const lap_comparison *of) {
    bool any = false;
    for (size_t index = 0; index <= of->passes.count; index++) {
        const lap_line *line = lap_judged_line(of, index);
        any |= line->chosen && line->judgement.doubt != LAP_DOUBT_UNMEASURED;
    }
    return any;
}

bool lap_has_gated_counts(const lap_comparison *of, const lap_criteria *criteria) {
    bool any = false;
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++)
        any |= criteria->fail_on_more[kind] && of->counts[kind].change != LAP_UNCOUNTED;
    return any && of->terms.before;
}

static lap_gate gate_on_interval(const lap_judgement *judgement, double fail_above) {
    if (judgement->doubt > LAP_DOUBT_DRIFT)
        return LAP_UNDECIDED;
    /* A drift that stands in place of a verdict need not hide how things are against the gate. */
    double drift = judgement->doubt == LAP_DOUBT_DRIFT ? 1 + judgement->sway : 1;
    const lap_range *ratio = &judgement->ratio;
    if (ratio->low > 1 + fail_above && ratio->value / drift > 1 + fail_above)
        return LAP_FAILED;
    return judgement->at_most <= 1 + fail_above && ratio->value * drift <= 1 + fail_above
               ? LAP_PASSED
               : LAP_UNDECIDED;
}

/* The nearest judged line whose time includes the scope's, or NULL. */
static const lap_line *cover_of(const lap_comparison *of, const lap_evidence *evidence,
                                uint32_t scope) {
    const lap_scope *scopes = evidence->scopes.items;
    while (scope != LAP_FRAME_SCOPE && !lap_is_part(&scopes[scope])) {
        scope = scopes[scope].parent;
        if (scope == LAP_FRAME_SCOPE)
            return of->frame.chosen ? &of->frame : NULL;
        for (size_t index = 0; index < of->passes.count; index++)
            if (of->passes.items[index].scope == scope)
                return &of->passes.items[index];
    }
    return NULL;
}

static lap_gap gap_in_judged(const lap_comparison *of, const lap_evidence *evidence,
                             const lap_line *line) {
    const lap_judgement *judgement = &line->judgement;
    if (lap_is_patchy(judgement))
        return LAP_GAP_UNTIMED;
    if (lap_lacks_totals(of->terms.after) &&
        judgement->after.warm_up > judgement->before.warm_up + 1)
        return LAP_GAP_START;
    double before = (double)judgement->before.runs / (double)of->terms.before->runs.count;
    double after = (double)judgement->after.runs / (double)of->terms.after->runs.count;
    return after > 1.5 * before && !cover_of(of, evidence, line->scope) ? LAP_GAP_MORE_OFTEN
                                                                        : LAP_NO_GAP;
}

static lap_gap gap_in_added(const lap_comparison *of, const lap_evidence *evidence,
                            const lap_line *line, double fail_above) {
    const lap_line *cover = cover_of(of, evidence, line->scope);
    if (!cover)
        return LAP_GAP_ADDED;
    /* A rare pass is cut from its cover's level as a spike or as warm-up. */
    const lap_side_figures *added = &line->judgement.after, *whole = &cover->judgement.after;
    double whole_ns = whole->ns.value / (cover->judgement.per_run ? whole->frames : 1);
    return !lap_lacks_totals(of->terms.after) || line->judgement.doubt == LAP_DOUBT_TOO_SHORT ||
                   added->ns.value <= fail_above * whole_ns ||
                   (1 - added->absent) / (1 - whole->absent) > 2 * LAP_SPIKE_SHARE
               ? LAP_NO_GAP
               : LAP_GAP_RARE;
}

static void gate_times(lap_comparison *of, const lap_evidence *evidence,
                       const lap_criteria *criteria) {
    for (size_t index = 0; index <= of->passes.count; index++) {
        lap_line *line = index < of->passes.count ? &of->passes.items[index] : &of->frame;
        if (!line->chosen)
            continue;
        line->gate = gate_on_interval(&line->judgement, criteria->fail_above);
        if (line->gate == LAP_PASSED && !criteria->force &&
            (line->gap = gap_in_judged(of, evidence, line)))
            line->gate = LAP_UNDECIDED;
        of->gate = LAP_MAX(of->gate, line->gate);
    }
    for (size_t index = 0; index < of->added.count; index++) {
        lap_line *line = &of->added.items[index];
        line->gap = gap_in_added(of, evidence, line, criteria->fail_above);
        if (of->lineages[line->scope].unpaired && !criteria->force)
            line->gap = LAP_GAP_UNPAIRED;
        line->gate = line->gap ? LAP_UNDECIDED : LAP_UNGATED;
        of->gate = LAP_MAX(of->gate, line->gate);
    }
    if (!lap_has_times(of))
        of->gate = LAP_NOTHING_MEASURED;
    else if (of->unmatched)
        of->gate = LAP_MAX(of->gate, LAP_UNDECIDED);
}

static void gate_counts(lap_comparison *of, const lap_criteria *criteria) {
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++)
        if (of->terms.before)
            of->gate = LAP_MAX(of->gate,
                               lap_gate_on_count(&of->counts[kind], criteria->fail_on_more[kind]));
    if (!lap_has_gated_counts(of, criteria))
        of->gate = LAP_MAX(of->gate, LAP_NOTHING_MEASURED);
}

void lap_apply_gates(lap_comparison *of, const lap_evidence *evidence,
                     const lap_criteria *criteria) {
    if (criteria->fail_above >= 0 && of->terms.before)
        gate_times(of, evidence, criteria);
    if (lap_gates_counts(criteria))
        gate_counts(of, criteria);
    of->gate = LAP_MAX(of->gate, lap_gate_on_outputs(&of->terms.after->outputs, criteria));
    /* What a broken program never ran was not measured. */
    if (of->gate == LAP_PASSED && lap_is_barred(of, criteria))
        of->gate = LAP_UNDECIDED;
}
