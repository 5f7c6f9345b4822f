#include "compare/ranking.h"

#include "timeline/statistics.h"

#include <math.h>
#include <stdlib.h>

typedef struct contest {
    const lap_outcome *outcome;
    lap_ranking *ranking;
    lap_terms terms; /* But for their sides. */
    lap_lineage *lineages;
} contest;

static bool is_sweep(const lap_evidence *evidence) {
    size_t values = 0;
    for (size_t index = 0; index < evidence->sides.count; index++) {
        const lap_side *side = &evidence->sides.items[index];
        if (side->against != 0)
            return false;
        values += side->setting != NULL;
    }
    return values > 1;
}

/* As the first value names it. */
static uint32_t ranked_scope(const lap_comparison *first) {
    if (first->frame.chosen && !isnan(first->frame.judgement.after.ns.value))
        return LAP_FRAME_SCOPE;
    uint32_t scope = first->frame.chosen ? LAP_FRAME_SCOPE : LAP_NO_SCOPE;
    double longest_ns = 0;
    for (size_t index = 0; index < first->passes.count; index++) {
        const lap_line *line = &first->passes.items[index];
        if (line->judgement.after.ns.value > longest_ns) {
            longest_ns = line->judgement.after.ns.value;
            scope =
                first->terms.before ? lap_former_scope(&first->terms, line->scope) : line->scope;
        }
    }
    return scope;
}

static uint32_t successor_of(const lap_comparison *of, uint32_t former) {
    if (former == LAP_FRAME_SCOPE || !of->terms.before)
        return former;
    for (size_t index = 0; index < of->passes.count; index++)
        if (lap_former_scope(&of->terms, of->passes.items[index].scope) == former)
            return of->passes.items[index].scope;
    return LAP_NO_SCOPE;
}

static lap_judgement judge_in_order(contest *state, const lap_placing *before,
                                    const lap_placing *after) {
    lap_terms terms = state->terms;
    terms.before = before->side;
    terms.after = after->side;
    state->lineages[after->scope].former = before->scope;
    return lap_judge(&terms, after->scope);
}

static lap_judgement reversed(lap_judgement of) {
    lap_side_figures before = of.before;
    of.before = of.after;
    of.after = before;
    of.ratio = (lap_range){1 / of.ratio.value, 1 / of.ratio.high, 1 / of.ratio.low};
    if (of.verdict >= LAP_FASTER)
        of.verdict = of.verdict == LAP_FASTER ? LAP_SLOWER : LAP_FASTER;
    return of;
}

/* A comparison takes whole runs only where the new ones are longer. A ranking must not depend on
 * which value comes first, so it takes them wherever the lengths differ. */
static lap_judgement judge(contest *state, const lap_placing *before, const lap_placing *after) {
    lap_judgement forward = judge_in_order(state, before, after);
    if (!(forward.after.frames < forward.before.frames))
        return forward;
    // NOLINTNEXTLINE(readability-suspicious-call-argument): They are swapped on purpose.
    lap_judgement backward = judge_in_order(state, after, before);
    return backward.per_run ? reversed(backward) : forward;
}

static lap_judgement judge_alone(const contest *state, const lap_placing *placing) {
    lap_terms terms = state->terms;
    terms.before = NULL;
    terms.after = placing->side;
    terms.lineages = NULL;
    terms.design = LAP_ALONE;
    return lap_judge(&terms, placing->scope);
}

bool lap_has_errors(const lap_side *side) {
    bool any = false;
    for (size_t run = 0; run < side->runs.count; run++)
        any |= side->runs.items[run].errors > 0;
    return any;
}

/* Otherwise the smallest workgroup would win. Only an edited shader has an original, which has no
 * setting: a program that takes the size itself may also divide its work to match. */
static bool may_skip_work(const lap_placing *placing) {
    const lap_comparison *of = placing->comparison;
    return of && of->terms.before && !of->terms.before->setting &&
           lap_ran_fewer_invocations(of->other_work) &&
           placing->side->outputs.verdict != LAP_OUTPUTS_SAME;
}

/* Errors that every value has are the program's own. */
static bool is_disqualified(const lap_ranking *ranking, const lap_placing *placing) {
    bool some_have_none = false;
    for (const lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++)
        some_have_none |= !each->side->failure && !lap_has_errors(each->side);
    return placing->side->outputs.verdict == LAP_OUTPUTS_DIFFERENT || may_skip_work(placing) ||
           (placing->comparison && placing->comparison->terms.broken) ||
           (some_have_none && lap_has_errors(placing->side));
}

static void enter_values(contest *state) {
    const lap_outcome *outcome = state->outcome;
    lap_ranking *ranking = state->ranking;
    const lap_side *sides = outcome->evidence->sides.items;
    ranking->count = outcome->evidence->sides.count;
    ranking->scope = ranked_scope(outcome->comparisons.items);
    for (size_t index = 0; index < ranking->count; index++)
        ranking->items[index] = (lap_placing){.side = &sides[index],
                                              .scope = ranking->scope,
                                              .ns = NAN,
                                              .judgement.ratio = {NAN, NAN, NAN}};
    for (size_t index = 0; index < outcome->comparisons.count; index++) {
        const lap_comparison *each = &outcome->comparisons.items[index];
        lap_placing *placing = &ranking->items[each->terms.after - sides];
        placing->comparison = each;
        placing->scope = successor_of(each, ranking->scope);
        ranking->veto = LAP_MAX(ranking->veto, each->terms.veto);
        state->terms.keeps_spoiled |= each->terms.keeps_spoiled;
    }
    for (lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++) {
        if (!each->side->failure && each->scope != LAP_NO_SCOPE) {
            each->judgement = judge_alone(state, each);
            each->ns = each->judgement.after.ns.value;
        }
        each->standing = each->side->failure              ? LAP_DID_NOT_RUN
                         : isnan(each->ns)                ? LAP_UNTIMED
                         : is_disqualified(ranking, each) ? LAP_DISQUALIFIED
                                                          : LAP_TIED;
    }
}

/* How much one value's runs differ, from all the values together. The noisier ones weigh more, and
 * Welch's rule gives the freedom, so a value that is far the noisiest is left with its own. */
static void pool_spread(contest *state) {
    const lap_ranking *ranking = state->ranking;
    lap_terms alone = {.design = LAP_ALONE, .keeps_spoiled = state->terms.keeps_spoiled};
    double squares = 0, fourth_powers = 0;
    for (const lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++) {
        double logs[LAP_MAX_RUNS];
        size_t count = 0;
        for (size_t run = 0; each->standing < LAP_UNTIMED && run < each->side->runs.count; run++) {
            const lap_sample *sample = lap_used_sample(&alone, each->side, run, each->scope);
            if (sample && sample->total.ns > 0)
                logs[count++] = log(sample->total.ns);
        }
        lap_estimate mean = lap_mean(logs, count);
        double variance = mean.freedom ? mean.error * mean.error * (double)count : 0;
        squares += (double)mean.freedom * variance;
        fourth_powers += (double)mean.freedom * variance * variance;
    }
    if (fourth_powers > 0) {
        state->terms.pooled_spread = sqrt(fourth_powers / squares);
        state->terms.pooled_freedom = (size_t)lround(squares * squares / fourth_powers);
    }
}

/* Any value may turn out the best, so the risk is split between all the pairs. A third of it is for
 * the three looks that come before LAP_FIRST_LOOK, each of which takes as much as that one. */
static double risk_of_a_pair(const lap_ranking *ranking) {
    double values = 0;
    for (size_t index = 0; index < ranking->count; index++)
        values += ranking->items[index].standing < LAP_UNTIMED;
    return LAP_RISK * 2 / 3 / fmax(values * (values - 1) / 2, 1);
}

static lap_placing *find_best(contest *state) {
    lap_ranking *ranking = state->ranking;
    lap_placing *best = NULL;
    for (lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++) {
        size_t runs = each->side->runs.count, most = best ? best->side->runs.count : 0;
        if (each->standing == LAP_TIED &&
            (!best || runs > most || (runs == most && judge(state, best, each).ratio.value < 1)))
            best = each;
    }
    return best;
}

static void set_against(contest *state, lap_placing *best) {
    lap_ranking *ranking = state->ranking;
    size_t rounds = best->side->runs.count;
    ranking->settled = rounds > 1 && !ranking->veto;
    best->standing = ranking->veto ? LAP_TIED : LAP_BEST;
    for (lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++) {
        if (each == best || each->standing >= LAP_UNTIMED)
            continue;
        each->judgement = judge(state, best, each);
        ranking->per_run |= each->judgement.per_run;
        if (each->standing != LAP_TIED || ranking->veto)
            continue;
        if (each->judgement.verdict == LAP_SLOWER || each->side->runs.count < rounds)
            each->standing = LAP_BEHIND;
        else
            ranking->settled &=
                rounds >= LAP_FIRST_LOOK && (each->judgement.tight || each->judgement.exhausted);
    }
}

/* A ratio sets like against like: the same rounds, cut to the same length. Times that follow from
 * it can be compared too, as each value's own mean cannot. */
static void scale_times(lap_ranking *ranking, const lap_placing *best) {
    double best_ns = best->ns * (ranking->per_run ? best->judgement.after.frames : 1);
    for (lap_placing *each = ranking->items; each < ranking->items + ranking->count; each++)
        each->ns = each == best ? best_ns : best_ns * each->judgement.ratio.value;
}

static int by_standing(const void *first, const void *second) {
    const lap_placing *a = first, *b = second;
    if (a->standing != b->standing)
        return a->standing < b->standing ? -1 : 1;
    if (a->ns < b->ns || a->ns > b->ns)
        return a->ns < b->ns ? -1 : 1;
    return (a->side > b->side) - (a->side < b->side);
}

static void put_in_order(contest *state) {
    lap_ranking *ranking = state->ranking;
    enter_values(state);
    state->terms.veto = ranking->veto;
    state->terms.risk = risk_of_a_pair(ranking);
    pool_spread(state);
    lap_placing *best = find_best(state);
    if (best) {
        set_against(state, best);
        scale_times(ranking, best);
    }
    ranking->settled |= !best;
    qsort(ranking->items, ranking->count, sizeof *ranking->items, by_standing);
}

bool lap_rank_sweep(lap_ranking **ranking, const lap_outcome *outcome, gpulap_error *error) {
    *ranking = NULL;
    if (!is_sweep(outcome->evidence))
        return true;
    lap_lineage *lineages = calloc(outcome->evidence->scopes.count, sizeof *lineages);
    *ranking = lineages ? calloc(1, sizeof **ranking) : NULL;
    const lap_terms *first = &outcome->comparisons.items[0].terms;
    if (*ranking)
        put_in_order(&(contest){.outcome = outcome,
                                .ranking = *ranking,
                                .lineages = lineages,
                                .terms = {.lineages = lineages,
                                          .design = first->design,
                                          .risk = first->risk,
                                          .margin = first->margin,
                                          .allowance = first->allowance}});
    free(lineages);
    return *ranking || lap_out_of_memory(error);
}
