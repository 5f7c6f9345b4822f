#include "compare/comparison.h"

#include "base/error.h"
#include "base/exit_status.h"
#include "compare/gate.h"
#include "compare/invocations.h"
#include "compare/order.h"
#include "timeline/name_parts.h"
#include "timeline/statistics.h"

#include <math.h>
#include <stdlib.h>

static bool fits(const char *pattern, const char *name) {
    const char *star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == '?') {
            pattern++;
            while ((*++name & 0xC0) == 0x80) {
            }
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return false;
        }
    }
    while (*pattern == '*')
        pattern++;
    return !*pattern;
}

static bool covers(const lap_evidence *evidence, const char *pattern, uint32_t scope) {
    do {
        const lap_scope *each = &evidence->scopes.items[scope];
        if (fits(pattern, each->name) || fits(pattern, each->shown) || fits(pattern, each->stem) ||
            fits(pattern, lap_split_row_name(each->name, each->kind).label.text))
            return true;
        scope = each->parent;
    } while (scope != LAP_FRAME_SCOPE);
    return false;
}

static bool any_covers(const lap_evidence *evidence, const lap_patterns *patterns, uint32_t scope) {
    for (size_t index = 0; index < patterns->count; index++)
        if (covers(evidence, patterns->items[index], scope))
            return true;
    return false;
}

/* Only one that is known to be short, in most runs. */
static bool is_tiny(const lap_side *side, uint32_t scope, double limit_ns) {
    size_t seen = 0, tiny = 0;
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *sample = lap_sample_in(&side->runs.items[run], scope);
        seen += sample != NULL;
        tiny += sample && sample->reason == GPULAP_MEASURED && lap_mean_when_run(sample) < limit_ns;
    }
    return seen == 0 || 2 * tiny > seen;
}

static bool is_chosen(const lap_outcome *outcome, const lap_terms *terms, uint32_t scope) {
    const lap_criteria *criteria = outcome->criteria;
    return (criteria->only.count == 0 || any_covers(outcome->evidence, &criteria->only, scope)) &&
           !any_covers(outcome->evidence, &criteria->ignore, scope) &&
           !(scope != LAP_FRAME_SCOPE &&
             is_tiny(terms->before, lap_former_scope(terms, scope), criteria->ignore_below_ns) &&
             is_tiny(terms->after, lap_current_scope(terms, scope), criteria->ignore_below_ns));
}

/* False when out of memory. */
static bool list_scope(const lap_outcome *outcome, lap_comparison *of, const lap_terms *terms,
                       uint32_t scope, lap_lines *list) {
    if (!is_chosen(outcome, terms, scope)) {
        of->ignored++;
        return true;
    }
    lap_line *line = LAP_PUSH(&lap_heap, *list);
    if (line)
        *line = (lap_line){.scope = scope, .chosen = true};
    return line != NULL;
}

static bool list_scopes(const lap_outcome *outcome, lap_comparison *of) {
    const lap_terms *terms = &of->terms, of_removed = lap_terms_for_removed(*terms);
    if (!(of->lineages = lap_trace_lineages(outcome->evidence, terms->before, terms->after)))
        return false;
    of->terms.lineages = of->lineages;
    of->frame.chosen = is_chosen(outcome, terms, LAP_FRAME_SCOPE);
    for (uint32_t scope = 0; (scope = lap_next_scope(outcome->evidence, scope));) {
        lap_lineage lineage = of->lineages[scope];
        bool is_new = terms->before && lineage.former == LAP_NO_SCOPE;
        if ((lineage.current &&
             !list_scope(outcome, of, terms, scope, is_new ? &of->added : &of->passes)) ||
            (lineage.removed && !list_scope(outcome, of, &of_removed, scope, &of->removed)))
            return false;
    }
    for (size_t index = 0; index < outcome->criteria->only.count; index++) {
        const char *pattern = outcome->criteria->only.items[index];
        bool matched = covers(outcome->evidence, pattern, LAP_FRAME_SCOPE);
        for (size_t at = 0; !matched && at < of->passes.count; at++)
            matched = covers(outcome->evidence, pattern, of->passes.items[at].scope);
        of->unmatched = matched ? of->unmatched : pattern;
    }
    return true;
}

/* A few spoiled runs are left out. Many suggest that the rest were not clean either. */
static void weigh_conditions(lap_comparison *of, const lap_side *side) {
    size_t spoiled = 0;
    for (size_t index = 0; index < side->runs.count; index++) {
        const lap_run *run = &side->runs.items[index];
        bool stopped = run->stopped_ns > 0;
        spoiled += lap_is_spoiled(run);
        for (lap_condition condition = 0; condition < LAP_CONDITION_COUNT; condition++)
            if (condition != LAP_CUT_SHORT || !stopped)
                of->runs_with[condition] += run->conditions[condition];
        of->stopped_runs += stopped;
        of->stopped_ns = fmax(of->stopped_ns, run->stopped_ns);
    }
    of->runs += side->runs.count;
    of->spoiled_runs += spoiled;
    if (3 * spoiled > side->runs.count)
        of->terms.veto = of->runs_with[LAP_SHARED] >= of->runs_with[LAP_THROTTLED]
                             ? LAP_DOUBT_SHARED
                             : LAP_DOUBT_THROTTLED;
}

static lap_design design_of(const lap_side *before, const lap_side *after) {
    if (!before)
        return LAP_ALONE;
    if (before->runs.count == 1 || after->runs.count == 1)
        return LAP_ONE_RUN;
    return before->session && before->session == after->session ? LAP_INTERLEAVED : LAP_APART;
}

static bool set_terms(lap_comparison *of, const lap_side *before, const lap_side *after,
                      const lap_criteria *criteria, gpulap_error *error) {
    static const struct {
        double margin, allowance, in_software;
    } usual[] = {[LAP_ALONE] = {0.005, 0, 0},
                 [LAP_INTERLEAVED] = {0.005, 0, 0},
                 [LAP_APART] = {0.02, 0.01, 0.15},
                 [LAP_ONE_RUN] = {0.02, 0.10, 0.30}};
    lap_design design = design_of(before, after);
    bool software = after->method.software || (before && before->method.software);
    double allowance = software ? usual[design].in_software : usual[design].allowance;
    of->terms = (lap_terms){
        .before = before,
        .after = after,
        .design = design,
        .margin = criteria->margin >= 0 ? criteria->margin : usual[design].margin,
        .allowance = criteria->allowance >= 0 && allowance > 0 ? criteria->allowance : allowance};
    if (before)
        weigh_conditions(of, before);
    weigh_conditions(of, after);
    of->terms.keeps_spoiled = of->terms.veto != LAP_NO_DOUBT;
    if (before && !lap_methods_agree(before->method, after->method, &of->mismatch)) {
        /* Counts hold on any device. */
        if (!criteria->force && !(lap_gates_counts(criteria) && criteria->fail_above < 0))
            return lap_fail(error, GPULAP_ERROR_ARGUMENT, "%s; use --force to compare them anyway",
                            of->mismatch.message);
        of->terms.veto = LAP_DOUBT_METHOD;
    }
    if (criteria->force)
        of->terms.veto = LAP_NO_DOUBT;
    return true;
}

static bool some_run_has(const lap_side *side, lap_condition condition) {
    bool any = false;
    for (size_t run = 0; run < side->runs.count; run++)
        any |= side->runs.items[run].conditions[condition];
    return any;
}

/* One that each old run has, and some new run lacks. */
static bool find_missing_part(const lap_outcome *outcome, lap_comparison *of) {
    const lap_scope *scopes = outcome->evidence->scopes.items;
    const lap_side *before = of->terms.before, *after = of->terms.after;
    for (uint32_t scope = 0; before && scope < outcome->evidence->scopes.count; scope++)
        if ((scope == LAP_FRAME_SCOPE || lap_is_part(&scopes[scope])) &&
            lap_runs_with_scope(before, scope) == before->runs.count &&
            lap_runs_with_scope(after, scope) < after->runs.count &&
            !any_covers(outcome->evidence, &outcome->criteria->ignore, scope)) {
            of->missing_part = scope;
            return true;
        }
    return false;
}

/* More errors, or another first one. An error in each frame comes more often in a longer run, and
 * is not new for that. */
static bool has_new_errors(lap_comparison *of) {
    const lap_side *before = of->terms.before, *after = of->terms.after;
    bool any = false;
    for (const lap_run *run = after->runs.items; run < after->runs.items + after->runs.count;
         run++) {
        double known = 0;
        bool heard = !run->first_error;
        for (size_t index = 0; before && index < before->runs.count; index++) {
            const lap_run *old = &before->runs.items[index];
            double longer =
                old->errors >= old->frames ? (double)run->frames / (double)old->frames : 1;
            heard |= old->errors && (!old->first_error || old->first_error == run->first_error);
            known = fmax(known, ceil((double)old->errors * fmax(longer, 1)));
        }
        any |= (double)run->errors > known || !heard;
        if (run->errors > (of->faulty ? of->faulty->errors : 0))
            of->faulty = run;
    }
    return any && before;
}

static void find_faults(const lap_outcome *outcome, lap_comparison *of) {
    bool errs = has_new_errors(of), lacks_part = find_missing_part(outcome, of);
    of->fault = errs                             ? LAP_FAULT_ERRORS
                : lacks_part                     ? LAP_FAULT_MISSING_PART
                : of->runs_with[LAP_FAILED_EXIT] ? LAP_FAULT_EXIT
                : of->runs_with[LAP_CUT_SHORT]   ? LAP_FAULT_CUT_SHORT
                : of->stopped_runs               ? LAP_FAULT_STOPPED
                                                 : LAP_NO_FAULT;
    of->terms.broken = errs || lacks_part || some_run_has(of->terms.after, LAP_FAILED_EXIT) ||
                       some_run_has(of->terms.after, LAP_CUT_SHORT);
}

static void judge_lines(const lap_terms *terms, lap_lines *lines) {
    for (size_t index = 0; index < lines->count; index++)
        lines->items[index].judgement = lap_judge(terms, lines->items[index].scope);
}

static void judge(lap_comparison *of) {
    of->frame.judgement = lap_judge(&of->terms, LAP_FRAME_SCOPE);
    judge_lines(&of->terms, &of->passes);
    judge_lines(&of->terms, &of->added);
    lap_terms of_removed = lap_terms_for_removed(of->terms);
    judge_lines(&of_removed, &of->removed);
    for (lap_count_kind kind = 0; kind < LAP_COUNT_KINDS; kind++)
        of->counts[kind] = lap_compare_count(of->terms.before, of->terms.after, kind);
}

/* More runs could show nothing about it that matters: nothing beyond what counts as no change in
 * the frame, or beyond a tenth of a change that the frame clearly had. */
static bool is_negligible(const lap_comparison *of, const lap_line *line) {
    const lap_judgement *own = &line->judgement, *whole = &of->frame.judgement;
    double from_ns = whole->before.ns.value, to_ns = whole->after.ns.value;
    double ns = fmax(own->before.ns.value, own->after.ns.value);
    double unknown_ns = fmin(ns, own->before.ns.value * (own->ratio.high - own->ratio.low));
    return of->frame.chosen && own->per_run == whole->per_run &&
           (ns < of->terms.margin * fmin(from_ns, to_ns) ||
            (whole->verdict >= LAP_FASTER && unknown_ns < fabs(to_ns - from_ns) / 10));
}

static void add_to_outcome(lap_outcome *outcome, const lap_comparison *of) {
    for (size_t index = 0; index <= of->passes.count; index++) {
        const lap_line *line = lap_judged_line(of, index);
        const lap_judgement *judgement = &line->judgement;
        if (!line->chosen)
            continue;
        outcome->resolved |=
            judgement->doubt != LAP_DOUBT_UNMEASURED && judgement->doubt != LAP_DOUBT_TOO_SHORT;
        outcome->tight &= judgement->exhausted ||
                          (line->gate ? line->gate != LAP_UNDECIDED || line->gap || of->fault
                                      : judgement->tight || is_negligible(of, line));
    }
    outcome->measured |= lap_has_times(of) || lap_has_gated_counts(of, outcome->criteria);
    outcome->gate = LAP_MAX(outcome->gate, of->gate);
}

bool lap_compare(lap_outcome *outcome, const lap_evidence *evidence, const lap_pairs *pairs,
                 const lap_criteria *criteria, gpulap_error *error) {
    *outcome = (lap_outcome){.evidence = evidence, .criteria = criteria, .tight = true};
    size_t intervals = 0;
    for (const lap_pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        lap_comparison *added = LAP_PUSH(&lap_heap, outcome->comparisons);
        if (!added)
            return lap_out_of_memory(error);
        *added = (lap_comparison){0};
        const lap_side *sides = evidence->sides.items;
        if (!set_terms(added, pair->before == LAP_NO_SIDE ? NULL : &sides[pair->before],
                       &sides[pair->after], criteria, error))
            return false;
        if (!list_scopes(outcome, added))
            return lap_out_of_memory(error);
        find_faults(outcome, added);
        intervals += added->passes.count + 1;
    }
    for (size_t index = 0; index < outcome->comparisons.count; index++) {
        lap_comparison *each = &outcome->comparisons.items[index];
        each->terms.risk = LAP_RISK / (double)intervals;
        judge(each);
        lap_apply_gates(each, evidence, criteria);
        add_to_outcome(outcome, each);
        if (!lap_compare_invocations(each, evidence) || !lap_order_lines(each, evidence))
            return lap_out_of_memory(error);
    }
    return true;
}

bool lap_is_settled(const lap_outcome *outcome, size_t rounds) {
    /* A second run shows whether counts hold from one to the next, and more would add nothing. */
    if (lap_gates_counts(outcome->criteria) && outcome->criteria->fail_above < 0)
        return rounds >= 2;
    return rounds >= LAP_FIRST_LOOK && (outcome->tight || outcome->gate == LAP_FAILED);
}

bool lap_is_hopeless(const lap_outcome *outcome, size_t rounds) {
    const size_t patience = 3;
    bool hopeless = rounds >= patience && !outcome->criteria->force;
    for (size_t index = 0; hopeless && index < outcome->comparisons.count; index++) {
        const lap_terms *terms = &outcome->comparisons.items[index].terms;
        if (terms->after->runs.count < rounds)
            continue;
        hopeless = terms->keeps_spoiled;
        for (size_t run = rounds - patience; run < rounds; run++)
            hopeless &= lap_is_spoiled(&terms->after->runs.items[run]);
    }
    return hopeless;
}

int lap_exit_status_of(const lap_outcome *outcome) {
    static const int statuses[] = {[LAP_UNDECIDED] = LAP_EXIT_UNDECIDED,
                                   [LAP_NOTHING_MEASURED] = EXIT_FAILURE,
                                   [LAP_FAILED] = LAP_EXIT_REGRESSION};
    return outcome->measured ? statuses[outcome->gate] : EXIT_FAILURE;
}

void lap_outcome_free(lap_outcome *outcome) {
    for (size_t index = 0; index < outcome->comparisons.count; index++) {
        lap_comparison *each = &outcome->comparisons.items[index];
        free(each->lineages);
        free(each->passes.items);
        free(each->added.items);
        free(each->removed.items);
        free(each->order.items);
    }
    free(outcome->comparisons.items);
    *outcome = (lap_outcome){0};
}
