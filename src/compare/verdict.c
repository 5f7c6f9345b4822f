/* Everything here is worked in logarithms, in which a ratio is a difference. */
#include "compare/verdict.h"

#include "compare/columns.h"
#include "timeline/statistics.h"

#include <math.h>

static const double notable_drift = 0.05;
static const lap_range unknown = {NAN, NAN, NAN};

/* What one side's runs of one scope come to. */
typedef struct account {
    const lap_column *column;
    size_t count;
    size_t frames; /* The fewest behind any run. */
    double blur;   /* As a share of the time. */
    double calls, absent, drift;
    double gaps; /* The share of its frames with no time, those of untimed runs included. */
    double stretches[LAP_STRETCHES];
    lap_estimate estimate;
} account;

static double log_time(double ns) {
    return log(fmax(ns, 1e-3));
}

static double notable(double trend) {
    return fabs(trend) > log1p(notable_drift) ? trend : 0;
}

static lap_estimate estimate_of(const double *ns, size_t count, double *drift) {
    double logs[LAP_MAX_RUNS];
    for (size_t index = 0; index < count; index++)
        logs[index] = log_time(ns[index]);
    if (drift)
        *drift = notable(lap_trend(logs, count));
    return lap_trimmed_mean(logs, count);
}

static account account_of(const lap_column *column, bool by_levels) {
    account all = {.column = column, .count = column->count, .frames = SIZE_MAX};
    double runs = column->count ? (double)column->count : NAN;
    for (size_t run = 0; run < column->count; run++) {
        const lap_sample *sample = column->samples[run];
        const double *stretches = by_levels ? sample->level.stretches : sample->total.stretches;
        double mean_ns = lap_mean_when_run(sample);
        all.frames =
            LAP_MIN(all.frames, sample->level.count + (by_levels ? 0 : sample->level.warm_up));
        all.blur += mean_ns > 0 ? sample->blur_ns / mean_ns : 1;
        all.calls += sample->calls;
        all.absent += sample->absent;
        all.gaps += sample->untimed;
        for (size_t index = 0; index < LAP_STRETCHES; index++)
            all.stretches[index] += log_time(stretches[index]) / runs;
    }
    all.blur /= runs;
    all.calls /= runs;
    all.absent /= runs;
    all.gaps = (all.gaps + (double)column->untimed) / (runs + (double)column->untimed);
    all.estimate = estimate_of(column->ns[LAP_TOTAL], column->count, &all.drift);
    return all;
}

/* A time within two of the clock's steps says only that it is short. */
static bool is_too_short(const account *of) {
    return of->blur >= 0.5;
}

static double risk_after(const lap_terms *terms, size_t runs) {
    bool early = terms->after->stopped_early || (terms->before && terms->before->stopped_early);
    return early && runs > 1 ? terms->risk * lap_look_share(runs) : terms->risk;
}

/* An interval that spans three orders of magnitude says nothing, unless all of it is on one side
 * of `mark`. */
static lap_range range_of(double centre, double down, double up, double mark) {
    bool telling = down + up < log(1000) || centre - down > mark || centre + up < mark;
    return isfinite(down + up) && telling
               ? (lap_range){exp(centre), exp(centre - down), exp(centre + up)}
               : (lap_range){exp(centre), NAN, NAN};
}

static double typical_of(const lap_sample *sample) {
    return sample->level.quantiles[LAP_QUANTILES / 2];
}

static double start_of(const lap_sample *sample) {
    return sample->total.frames ? sample->total.start_ns : NAN;
}

static lap_side_figures figure_of(const lap_terms *terms, const account *of) {
    const lap_column *column = of->column;
    lap_side_figures figure = {.ns = unknown,
                               .least_ns = NAN,
                               .most_ns = NAN,
                               .frames = lap_mean(column->frames, column->count).centre,
                               .typical_ns = lap_median_over_runs(column, typical_of),
                               .start_ns = lap_median_over_runs(column, start_of),
                               .warm_up = lap_median_over_runs(column, lap_warm_up_frames),
                               .calls = of->calls,
                               .absent = of->absent,
                               .untimed = of->gaps,
                               .runs = of->count};
    for (size_t run = 0; run < column->count; run++) {
        figure.least_ns = fmin(figure.least_ns, column->ns[LAP_TOTAL][run]);
        figure.most_ns = fmax(figure.most_ns, column->ns[LAP_TOTAL][run]);
    }
    double reach = lap_interval_half_width(of->estimate, risk_after(terms, of->count));
    if (of->count && !is_too_short(of))
        figure.ns = range_of(of->estimate.centre, reach - log1p(-of->blur) + column->under,
                             reach + log1p(of->blur) + column->over, NAN);
    return figure;
}

static lap_estimate round_by_round(const lap_columns *columns, lap_run_reading reading,
                                   size_t *rounds) {
    const lap_column *before = &columns->before, *after = &columns->after;
    double ratios[LAP_MAX_RUNS];
    *rounds = 0;
    for (size_t old = 0, new = 0; old < before->count &&new < after->count;) {
        size_t round = LAP_MIN(before->runs[old], after->runs[new]);
        if (before->runs[old] == after->runs[new])
            ratios[(*rounds)++] =
                log_time(after->ns[reading][new]) - log_time(before->ns[reading][old]);
        old += before->runs[old] == round;
        new += after->runs[new] == round;
    }
    return lap_trimmed_mean(ratios, *rounds);
}

static lap_estimate run_by_run(const lap_terms *terms, const lap_columns *columns,
                               lap_run_reading reading, size_t *runs) {
    const lap_column *before = &columns->before, *after = &columns->after;
    if (terms->design == LAP_INTERLEAVED)
        return round_by_round(columns, reading, runs);
    *runs = LAP_MIN(before->count, after->count);
    return lap_difference(estimate_of(before->ns[reading], before->count, NULL),
                          estimate_of(after->ns[reading], after->count, NULL));
}

/* Spikes that a few runs have, and not only one, may be the program's. So an interval must reach
 * the change that they would make. And a change must not rest on cutting them: unless the quick
 * frames show it too, it is only as sure as it is with them. Gives how far the interval must reach
 * down and up from `change`. */
static lap_range allow_for_spikes(const lap_terms *terms, const lap_columns *columns, double change,
                                  double risk) {
    size_t runs;
    lap_estimate spiky = run_by_run(terms, columns, LAP_SPIKY_TOTAL, &runs);
    lap_estimate quick = run_by_run(terms, columns, LAP_QUICK_FRAME, &runs);
    lap_range reach = {0, change - spiky.centre, spiky.centre - change};
    double way = change < 0 ? -1 : 1, *inward = change < 0 ? &reach.high : &reach.low;
    if (spiky.freedom && way * quick.centre <= lap_interval_half_width(quick, risk) &&
        way * spiky.centre <= lap_interval_half_width(spiky, risk))
        *inward = fmax(*inward, fabs(change));
    reach.value = fmax(reach.low, reach.high);
    return reach;
}

/* With one run, all that shows is how the change varies from stretch to stretch. Like is set
 * against like, so that a program's own phases do not count as noise. */
static lap_estimate stretch_by_stretch(const account *before, const account *after, double *drift) {
    double changes[LAP_STRETCHES];
    for (size_t index = 0; index < LAP_STRETCHES; index++)
        changes[index] = after->stretches[index] - before->stretches[index];
    size_t distinct = LAP_MIN(LAP_MIN(before->frames, after->frames), LAP_STRETCHES);
    double error = lap_mean(changes, LAP_STRETCHES).error;
    *drift = distinct == LAP_STRETCHES ? notable(lap_trend(changes, LAP_STRETCHES)) : 0;
    if (distinct < 3)
        return (lap_estimate){after->estimate.centre - before->estimate.centre, NAN, 0};
    error *= sqrt((LAP_STRETCHES - 1.0) / (double)(distinct - 1));
    const account *longer = before->count > 1 ? before : after;
    lap_estimate change = {0, error, distinct - 1};
    if (longer->count > 1)
        change = lap_difference(change, longer->estimate);
    change.centre = after->estimate.centre - before->estimate.centre;
    return change;
}

/* A few rounds say little of a pair's own spread, but a sweep's other values show it too. One value
 * may be noisier than the rest, so this also returns a width to add for that. */
static double borrow_spread(const lap_terms *terms, size_t rounds, lap_estimate *change) {
    static const double allowances[LAP_FIRST_LOOK] = {[2] = 0.10, [3] = 0.02, [4] = 0.005};
    change->error = fmax(change->error, terms->pooled_spread * sqrt(2 / (double)rounds));
    change->freedom = terms->pooled_freedom;
    return log1p(allowances[rounds] * (terms->after->method.software ? 3 : 1));
}

static lap_verdict verdict_on(lap_range ratio, double margin) {
    if (ratio.high <= 1 + margin && ratio.low >= 1 / (1 + margin))
        return LAP_SAME;
    if (ratio.low > 1 && ratio.value > 1 + margin)
        return LAP_SLOWER;
    return ratio.high < 1 && ratio.value < 1 / (1 + margin) ? LAP_FASTER : LAP_INCONCLUSIVE;
}

/* What each thing adds to an interval, on its wider side. */
typedef struct widths {
    double chance, blur, slack, spikes;
} widths;

/* Names whatever adds most to the interval. */
static lap_doubt widest_doubt(const lap_terms *terms, const lap_columns *columns, widths of) {
    double allowance = log1p(terms->allowance);
    double widest = fmax(fmax(fmax(of.chance, allowance), of.blur), fmax(of.slack, of.spikes));
    if (of.chance + of.blur + of.slack + allowance < terms->margin && of.spikes < terms->margin)
        return LAP_DOUBT_BORDERLINE;
    if (widest == of.slack)
        return columns->want;
    if (widest == of.blur)
        return LAP_DOUBT_COARSE;
    if (terms->design == LAP_ONE_RUN)
        return LAP_DOUBT_ONE_RUN;
    return widest == of.spikes   ? LAP_DOUBT_SPIKES
           : widest == of.chance ? LAP_DOUBT_NOISE
                                 : LAP_DOUBT_SESSIONS;
}

/* Splits the change in a frame's time, and names the largest piece that goes its way. */
static lap_cause cause_of(const lap_judgement *of) {
    const lap_side_figures *from = &of->before, *to = &of->after;
    double old_ns = from->ns.value / (of->per_run ? from->frames : 1);
    double new_ns = to->ns.value / (of->per_run ? to->frames : 1);
    double start_ns =
        to->start_ns / to->frames - (isnan(from->start_ns) ? 0 : from->start_ns / from->frames);
    double pieces[LAP_BY_LENGTH + 1] = {
        [LAP_BY_TYPICAL_FRAME] = (to->typical_ns - from->typical_ns) * (1 - from->absent),
        [LAP_BY_START] = isnan(start_ns) ? 0 : start_ns,
        [LAP_BY_SHARE_OF_FRAMES] = to->typical_ns * (from->absent - to->absent),
        [LAP_BY_LENGTH] = of->per_run ? new_ns * (to->frames / from->frames - 1) : 0};
    pieces[LAP_BY_SLOW_FRAMES] = new_ns - old_ns - pieces[LAP_BY_TYPICAL_FRAME] -
                                 pieces[LAP_BY_START] - pieces[LAP_BY_SHARE_OF_FRAMES];
    double way = of->verdict == LAP_SLOWER ? 1 : -1;
    lap_cause largest = LAP_BY_TYPICAL_FRAME;
    for (lap_cause cause = largest; cause <= LAP_BY_LENGTH; cause++)
        largest = way * pieces[cause] > way * pieces[largest] ? cause : largest;
    return largest;
}

static void judge_change(lap_judgement *result, const lap_terms *terms, const lap_columns *columns,
                         const account *before, const account *after) {
    size_t runs = LAP_MIN(before->count, after->count);
    double drift = fabs(before->drift) > fabs(after->drift) ? before->drift : after->drift;
    lap_estimate change = terms->design == LAP_ONE_RUN
                              ? stretch_by_stretch(before, after, &drift)
                              : run_by_run(terms, columns, LAP_TOTAL, &runs);
    /* Cutting spikes hides some of the spread, the more so where every run has some. */
    double hidden =
        fmax(columns->before.roughness, columns->after.roughness) / sqrt(fmax((double)runs, 1));
    bool borrows = terms->design == LAP_INTERLEAVED && change.freedom && runs < LAP_FIRST_LOOK &&
                   terms->pooled_freedom > change.freedom;
    if (borrows)
        hidden += borrow_spread(terms, runs, &change);
    double risk = risk_after(terms, runs), chance = lap_interval_half_width(change, risk) + hidden;
    double beside = log1p(terms->allowance);
    /* Either side may be caught at any point of its drift. And runs made together resemble each
     * other, so however many there are, two sittings may differ as much as two runs do. */
    if (terms->design == LAP_APART && change.freedom)
        beside = hypot(beside, fmax(fabs(drift) / 2, change.error * sqrt((double)runs)));
    /* Interleaving cancels drift, but for what it does to one side and not the other. */
    double sway = fabs(drift) / (terms->design == LAP_INTERLEAVED ? 4 : 1);
    double down = log1p(before->blur) - log1p(-after->blur);
    double up = log1p(after->blur) - log1p(-before->blur);
    double below = columns->after.under + columns->before.over;
    double above = columns->after.over + columns->before.under;
    /* No spike is cut from so few runs. */
    lap_range spikes =
        borrows ? (lap_range){0} : allow_for_spikes(terms, columns, change.centre, risk);
    result->ratio = range_of(change.centre, fmax(chance + beside + down + below, spikes.low),
                             fmax(chance + beside + up + above, spikes.high), 0);
    double alone = lap_interval_half_width(change, risk * LAP_RISK / terms->risk) + hidden;
    result->at_most = exp(change.centre + fmax(alone + beside + up + above, spikes.high));
    result->drift = expm1(drift);
    result->sway = expm1(sway);
    result->verdict = verdict_on(result->ratio, terms->margin);
    if (fabs(change.centre) < sway)
        result->verdict = LAP_INCONCLUSIVE;
    if (result->verdict == LAP_INCONCLUSIVE)
        result->doubt = drift != 0 ? LAP_DOUBT_DRIFT
                        : terms->design == LAP_ONE_RUN && !change.freedom
                            ? LAP_DOUBT_FEW_FRAMES
                            : widest_doubt(terms, columns,
                                           (widths){chance, up, fmax(below, above), spikes.value});
    result->tight = !result->doubt && chance <= fmax(terms->margin, fabs(change.centre) / 4);
    result->exhausted =
        drift == 0 && fmax(chance, spikes.value) <= fmax(terms->margin, up + beside + above) / 2;
    if (result->verdict == LAP_FASTER && terms->broken) {
        result->verdict = LAP_INCONCLUSIVE;
        result->doubt = LAP_DOUBT_BROKEN;
    }
}

static lap_doubt lack_in(const account *of, gpulap_reason *reason) {
    if (of->count > of->column->untimed)
        return is_too_short(of) ? LAP_DOUBT_TOO_SHORT : LAP_NO_DOUBT;
    *reason = of->column->reason;
    return LAP_DOUBT_UNMEASURED;
}

lap_judgement lap_judge(const lap_terms *terms, uint32_t scope) {
    lap_columns columns;
    lap_make_columns(&columns, terms, scope);
    account before = account_of(&columns.before, columns.lacks_totals);
    account after = account_of(&columns.after, columns.lacks_totals);
    lap_judgement result = {.before = figure_of(terms, &before),
                            .after = figure_of(terms, &after),
                            .ratio = unknown,
                            .at_most = NAN,
                            .per_run = columns.per_run};
    result.doubt = lack_in(&after, &result.reason);
    if (!result.doubt && terms->before)
        result.doubt = lack_in(&before, &result.reason);
    if (result.doubt) {
        result.exhausted = true;
        return result;
    }
    if (terms->before) {
        judge_change(&result, terms, &columns, &before, &after);
    } else {
        result.drift = expm1(after.drift);
        result.doubt = after.drift != 0 ? LAP_DOUBT_DRIFT : LAP_NO_DOUBT;
        result.tight = lap_interval_half_width(after.estimate, risk_after(terms, after.count)) <=
                       terms->margin;
    }
    if (terms->veto) {
        result.verdict = LAP_INCONCLUSIVE;
        result.doubt = terms->veto;
        result.tight = result.exhausted = false;
    }
    if (result.verdict >= LAP_FASTER)
        result.cause = cause_of(&result);
    return result;
}
