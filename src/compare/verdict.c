/* Everything here is worked in logarithms, in which a ratio is a difference. */
#include "compare/verdict.h"

#include "compare/statistics.h"

#include <math.h>

static const double notable_drift = 0.05;
static const lap_range unknown = {NAN, NAN, NAN};

/* One side's runs of one scope. */
typedef struct column {
    double logs[LAP_MAX_RUNS];
    size_t count, untimed;
    size_t frames; /* The fewest behind any run. */
    gpulap_reason reason;
    double blur; /* As a share of the time. */
    double calls, absent, drift;
    double gaps; /* The share of its frames with no time, those of untimed runs included. */
    double stretches[LAP_STRETCHES];
    lap_estimate estimate;
} column;

static bool is_used(const lap_terms *terms, const lap_side *side, size_t run) {
    if (terms->design != LAP_INTERLEAVED)
        return terms->keeps_spoiled || !lap_is_spoiled(&side->runs.items[run]);
    return run < terms->before->runs.count && run < terms->after->runs.count &&
           (terms->keeps_spoiled || !(lap_is_spoiled(&terms->before->runs.items[run]) ||
                                      lap_is_spoiled(&terms->after->runs.items[run])));
}

const lap_sample *lap_used_sample(const lap_terms *terms, const lap_side *side, size_t run,
                                  uint32_t scope) {
    const lap_sample *sample =
        is_used(terms, side, run) ? lap_sample_in(&side->runs.items[run], scope) : NULL;
    return sample && sample->reason == GPULAP_MEASURED ? sample : NULL;
}

static double log_time(double ns) {
    return log(fmax(ns, 1e-3));
}

static double notable(double trend) {
    return fabs(trend) > log1p(notable_drift) ? trend : 0;
}

static void gather(column *into, const lap_terms *terms, const lap_side *side, uint32_t scope) {
    *into = (column){.frames = SIZE_MAX, .reason = GPULAP_REASON_NO_WORK};
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *sample = lap_sample_in(&side->runs.items[run], scope);
        if (sample && sample->reason != GPULAP_MEASURED) {
            into->reason = sample->reason;
            into->untimed++;
        }
        if (!(sample = lap_used_sample(terms, side, run, scope)))
            continue;
        into->logs[into->count++] = log_time(sample->level.ns);
        into->frames = LAP_MIN(into->frames, sample->level.count);
        into->blur += sample->level.ns > 0 ? sample->blur_ns / sample->level.ns : 1;
        into->calls += sample->calls;
        into->absent += sample->absent;
        into->gaps += sample->untimed;
        for (size_t index = 0; index < LAP_STRETCHES; index++)
            into->stretches[index] += log_time(sample->level.stretches[index]);
    }
    double runs = into->count ? (double)into->count : NAN;
    into->blur /= runs;
    into->calls /= runs;
    into->absent /= runs;
    into->gaps = (into->gaps + (double)into->untimed) / (runs + (double)into->untimed);
    for (size_t index = 0; index < LAP_STRETCHES; index++)
        into->stretches[index] /= runs;
    into->drift = notable(lap_trend(into->logs, into->count));
    into->estimate = lap_trimmed_mean(into->logs, into->count);
}

/* A time within two of the clock's steps says only that it is short. */
static bool is_too_short(const column *of) {
    return of->blur >= 0.5;
}

static double risk_after(const lap_terms *terms, size_t runs) {
    bool early = terms->after->stopped_early || (terms->before && terms->before->stopped_early);
    return early && runs > 1 ? terms->risk * lap_look_share(runs) : terms->risk;
}

static lap_range range_of(double centre, double down, double up) {
    return isfinite(down + up) ? (lap_range){exp(centre), exp(centre - down), exp(centre + up)}
                               : (lap_range){exp(centre), NAN, NAN};
}

static lap_figure figure_of(const lap_terms *terms, const column *of) {
    lap_figure figure = {unknown, of->calls, of->absent, of->gaps, of->count};
    double reach = lap_reach(of->estimate, risk_after(terms, of->count));
    if (of->count && !is_too_short(of))
        figure.ns =
            range_of(of->estimate.centre, reach - log1p(-of->blur), reach + log1p(of->blur));
    return figure;
}

static lap_estimate round_by_round(const lap_terms *terms, uint32_t scope, size_t *rounds) {
    double changes[LAP_MAX_RUNS];
    *rounds = 0;
    for (size_t run = 0; run < terms->after->runs.count; run++) {
        const lap_sample *before = lap_used_sample(terms, terms->before, run, scope);
        const lap_sample *after = lap_used_sample(terms, terms->after, run, scope);
        if (before && after)
            changes[(*rounds)++] = log_time(after->level.ns) - log_time(before->level.ns);
    }
    return lap_trimmed_mean(changes, *rounds);
}

/* With one run, all that shows is how the change varies from stretch to stretch. Like is set
 * against like, so that a program's own phases do not count as noise. */
static lap_estimate stretch_by_stretch(const column *before, const column *after, double *drift) {
    double changes[LAP_STRETCHES];
    for (size_t index = 0; index < LAP_STRETCHES; index++)
        changes[index] = after->stretches[index] - before->stretches[index];
    size_t distinct = LAP_MIN(LAP_MIN(before->frames, after->frames), LAP_STRETCHES);
    double error = lap_mean(changes, LAP_STRETCHES).error;
    *drift = distinct == LAP_STRETCHES ? notable(lap_trend(changes, LAP_STRETCHES)) : 0;
    if (distinct < 3)
        return (lap_estimate){after->estimate.centre - before->estimate.centre, NAN, 0};
    error *= sqrt((LAP_STRETCHES - 1.0) / (double)(distinct - 1));
    const column *longer = before->count > 1 ? before : after;
    lap_estimate change = {0, error, distinct - 1};
    if (longer->count > 1)
        change = lap_difference(change, longer->estimate);
    change.centre = after->estimate.centre - before->estimate.centre;
    return change;
}

static lap_verdict verdict_on(lap_range ratio, double margin) {
    if (ratio.high <= 1 + margin && ratio.low >= 1 / (1 + margin))
        return LAP_SAME;
    if (ratio.low > 1 && ratio.value > 1 + margin)
        return LAP_SLOWER;
    return ratio.high < 1 && ratio.value < 1 / (1 + margin) ? LAP_FASTER : LAP_INCONCLUSIVE;
}

/* Names whatever adds most to the interval. */
static lap_doubt widest_doubt(const lap_terms *terms, double chance, double blur, bool one_run) {
    double allowance = log1p(terms->allowance);
    if (chance + blur + allowance < terms->margin)
        return LAP_DOUBT_BORDERLINE;
    if (blur > chance && blur > allowance)
        return LAP_DOUBT_COARSE;
    if (one_run)
        return LAP_DOUBT_ONE_RUN;
    return allowance > chance ? LAP_DOUBT_SESSIONS : LAP_DOUBT_NOISE;
}

static void judge_change(lap_judgement *result, const lap_terms *terms, uint32_t scope,
                         const column *before, const column *after) {
    size_t runs = LAP_MIN(before->count, after->count);
    double drift = fabs(before->drift) > fabs(after->drift) ? before->drift : after->drift;
    lap_estimate change = terms->design == LAP_ONE_RUN ? stretch_by_stretch(before, after, &drift)
                          : terms->design == LAP_APART
                              ? lap_difference(before->estimate, after->estimate)
                              : round_by_round(terms, scope, &runs);
    double chance = lap_reach(change, risk_after(terms, runs));
    double beside = log1p(terms->allowance);
    /* Either side may be caught at any point of its drift. And runs made together resemble each
     * other, so however many there are, two sittings may differ as much as two runs do. */
    if (terms->design == LAP_APART && change.freedom)
        beside += fmax(fabs(drift) / 2, change.error * sqrt((double)runs));
    /* Interleaving cancels drift, but for what it does to one side and not the other. */
    double sway = fabs(drift) / (terms->design == LAP_INTERLEAVED ? 4 : 1);
    double down = log1p(before->blur) - log1p(-after->blur);
    double up = log1p(after->blur) - log1p(-before->blur);
    result->ratio = range_of(change.centre, chance + beside + down, chance + beside + up);
    result->drift = expm1(drift);
    result->sway = expm1(sway);
    result->verdict = verdict_on(result->ratio, terms->margin);
    if (fabs(change.centre) < sway)
        result->verdict = LAP_INCONCLUSIVE;
    if (result->verdict == LAP_INCONCLUSIVE)
        result->doubt = drift != 0 ? LAP_DOUBT_DRIFT
                        : terms->design == LAP_ONE_RUN && !change.freedom
                            ? LAP_DOUBT_FEW_FRAMES
                            : widest_doubt(terms, chance, up, terms->design == LAP_ONE_RUN);
    result->tight = !result->doubt && chance <= fmax(terms->margin, fabs(change.centre) / 4);
    result->exhausted = drift == 0 && chance <= fmax(terms->margin, up + beside) / 2;
}

static lap_doubt lack_in(const column *of, gpulap_reason *reason) {
    if (of->count > of->untimed)
        return is_too_short(of) ? LAP_DOUBT_TOO_SHORT : LAP_NO_DOUBT;
    *reason = of->reason;
    return LAP_DOUBT_UNMEASURED;
}

lap_judgement lap_judge(const lap_terms *terms, uint32_t scope) {
    column before, after;
    gather(&before, terms, terms->before, scope);
    gather(&after, terms, terms->after, scope);
    lap_judgement result = {
        .before = figure_of(terms, &before), .after = figure_of(terms, &after), .ratio = unknown};
    result.doubt = lack_in(&after, &result.reason);
    if (!result.doubt && terms->before)
        result.doubt = lack_in(&before, &result.reason);
    if (result.doubt) {
        result.exhausted = true;
        return result;
    }
    if (terms->before) {
        judge_change(&result, terms, scope, &before, &after);
    } else {
        result.drift = expm1(after.drift);
        result.doubt = after.drift != 0 ? LAP_DOUBT_DRIFT : LAP_NO_DOUBT;
        result.tight = lap_reach(after.estimate, risk_after(terms, after.count)) <= terms->margin;
    }
    if (terms->veto) {
        result.verdict = LAP_INCONCLUSIVE;
        result.doubt = terms->veto;
        result.tight = result.exhausted = false;
    }
    return result;
}
