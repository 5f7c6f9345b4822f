#include "compare/columns.h"

#include "compare/lengths.h"
#include "compare/trim.h"
#include "timeline/statistics.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_TO_CUT = 5 /* Fewer runs cannot show which spikes are noise. */
};

static bool is_used(const lap_terms *terms, const lap_side *side, size_t run) {
    if (terms->design != LAP_INTERLEAVED)
        return terms->keeps_spoiled || !lap_is_spoiled(&side->runs.items[run]);
    return run < terms->before->runs.count && run < terms->after->runs.count &&
           (terms->keeps_spoiled || !(lap_is_spoiled(&terms->before->runs.items[run]) ||
                                      lap_is_spoiled(&terms->after->runs.items[run])));
}

static const lap_sample *sample_of(const lap_terms *terms, const lap_side *side, size_t run,
                                   uint32_t scope) {
    return lap_sample_in(&side->runs.items[run], side == terms->before
                                                     ? lap_former_scope(terms, scope)
                                                     : lap_current_scope(terms, scope));
}

const lap_sample *lap_used_sample(const lap_terms *terms, const lap_side *side, size_t run,
                                  uint32_t scope) {
    const lap_sample *sample =
        is_used(terms, side, run) ? sample_of(terms, side, run, scope) : NULL;
    return sample && sample->reason == GPULAP_MEASURED ? sample : NULL;
}

static double median_of(const double *values, size_t count) {
    double copy[LAP_MAX_RUNS];
    return count ? lap_median(memcpy(copy, values, count * sizeof *values), count) : NAN;
}

double lap_median_over_runs(const lap_column *of, double (*figure)(const lap_sample *sample)) {
    double values[LAP_MAX_RUNS];
    size_t count = 0;
    for (size_t index = 0; index < of->count; index++)
        count += !isnan(values[count] = figure(of->samples[index]));
    return median_of(values, count);
}

/* A run without a total counts the frames of all its parts together. */
static double frames_of(const lap_sample *sample, const lap_run *run) {
    if (sample->total.frames)
        return (double)sample->total.frames;
    double timed = (double)(sample->level.count + sample->level.warm_up);
    double share = (1 - sample->absent) * (1 - sample->untimed);
    return fmax(run->has_parts && share > 0 ? round(timed / share) : (double)run->frames, 1);
}

static void gather(lap_column *into, const lap_terms *terms, const lap_side *side, uint32_t scope) {
    into->side = side;
    into->count = into->untimed = 0;
    into->under = into->over = 0;
    into->reason = GPULAP_REASON_NO_WORK;
    for (size_t run = 0; side && run < side->runs.count; run++) {
        const lap_sample *sample = sample_of(terms, side, run, scope);
        if (sample && sample->reason != GPULAP_MEASURED) {
            into->reason = sample->reason;
            /* Reference frames fall by chance, and so hide nothing that other runs do not show. */
            into->untimed += sample->reason != GPULAP_REASON_REFERENCE;
        }
        if (!(sample = lap_used_sample(terms, side, run, scope)))
            continue;
        into->runs[into->count] = run;
        into->frames[into->count] = frames_of(sample, &side->runs.items[run]);
        into->ns[LAP_QUICK_FRAME][into->count] = sample->level.quantiles[LAP_QUANTILES / 4];
        into->samples[into->count++] = sample;
    }
}

static lap_length_change length_change(const lap_columns *of) {
    lap_lengths from, to;
    from.count = of->before.count;
    to.count = of->after.count;
    if (!from.count || !to.count)
        return LAP_AS_LONG;
    memcpy(from.frames, of->before.frames, from.count * sizeof *from.frames);
    memcpy(to.frames, of->after.frames, to.count * sizeof *to.frames);
    return lap_compare_lengths(of->before.side, &from, of->after.side, &to);
}

/* That of the shortest run, unless it is far shorter than the rest. */
static double common_length(const lap_columns *of) {
    double usual = fmin(median_of(of->before.frames, of->before.count),
                        median_of(of->after.frames, of->after.count));
    double least = usual;
    for (const lap_column *each = &of->before; each; each = each == &of->before ? &of->after : NULL)
        for (size_t index = 0; index < each->count; index++)
            if (each->frames[index] >= 0.9 * usual)
                least = fmin(least, each->frames[index]);
    return least;
}

static double slowest_of(const lap_sample *sample) {
    return sample->total.frames ? sample->total.slowest_ns
                                : sample->level.quantiles[LAP_QUANTILES - 1];
}

static double unseen_share(const lap_sample *sample) {
    return sample->total.unseen_ns / fmax(sample->total.ns, 1e-3);
}

/* How many last frames are the program's ending: as far back as the runs of both sides have their
 * slow frames in the same places. */
static size_t common_ending(const lap_columns *of) {
    size_t ending = 0;
    for (size_t back = 0; back < LAP_LAST_FRAMES; back++) {
        size_t slow = 0;
        for (const lap_column *each = &of->before; each;
             each = each == &of->before ? &of->after : NULL)
            for (size_t index = 0; index < each->count; index++) {
                const lap_total *total = &each->samples[index]->total;
                slow += back < total->last_count && total->last[back] > 1.5 * total->ns;
            }
        if (slow == 0)
            continue;
        if (slow < of->before.count + of->after.count)
            break;
        ending = back + 1;
    }
    return ending;
}

/* With a length of 0, each run keeps its own. */
static void read_totals(lap_column *of, double length, size_t ending) {
    lap_trim trim = {.ending = ending, .slowest_ns = lap_median_over_runs(of, slowest_of)};
    double unders[LAP_MAX_RUNS], overs[LAP_MAX_RUNS];
    for (size_t index = 0; index < of->count; index++) {
        trim.length = length > 0 ? length : of->frames[index];
        trim.was_stopped = of->side->runs.items[of->runs[index]].cut;
        lap_range ns = lap_mean_at_length(&of->samples[index]->total, trim);
        of->ns[LAP_TOTAL][index] = ns.value;
        unders[index] = log(fmax(ns.value, 1e-3) / fmax(ns.low, 1e-3));
        overs[index] = log(fmax(ns.high, 1e-3) / fmax(ns.value, 1e-3));
    }
    of->under = median_of(unders, of->count);
    of->over = median_of(overs, of->count) + log1p(lap_median_over_runs(of, unseen_share));
}

/* Bounds on the mean of a frame, from what a baseline without totals kept: the level, and the
 * quantiles. Neither shows the warm-up, nor the slowest frame in 64. */
static lap_range bounds_by_level(const lap_sample *sample) {
    const double *quantiles = sample->level.quantiles, top = quantiles[LAP_QUANTILES - 1];
    const double ceiling = quantiles[(size_t)((1 - LAP_SPIKE_SHARE) * LAP_QUANTILES)];
    double mean = 0, spikes = top - ceiling, step = (top - quantiles[0]) / (2 * LAP_QUANTILES);
    for (size_t index = 0; index < LAP_QUANTILES; index++) {
        mean += quantiles[index] / LAP_QUANTILES;
        spikes += fmax(quantiles[index] - ceiling, 0);
    }
    double low = fmax(sample->level.ns, mean - step);
    double high = fmax(low, fmin(mean + step, sample->level.ns + spikes / LAP_QUANTILES));
    double share = 1 - sample->absent;
    return (lap_range){share * (low + high) / 2, share * low, share * high};
}

/* Both sides are read as the one without totals can be. What a side's totals hold beyond that, the
 * other side may have had too, or not. */
static void read_levels(lap_column *of, const lap_column *other, bool lengths_differ) {
    bool sees_start =
        !lap_lacks_totals(of->side) && lap_median_over_runs(other, lap_warm_up_frames) == 0;
    double unders[LAP_MAX_RUNS], overs[LAP_MAX_RUNS];
    for (size_t index = 0; index < of->count; index++) {
        const lap_sample *sample = of->samples[index];
        lap_range ns = bounds_by_level(sample);
        double start_ns = sees_start ? sample->total.start_ns / of->frames[index] : 0;
        double most_ns = sample->total.frames ? sample->total.ns : ns.high;
        double edge_ns =
            lengths_differ ? fmax(slowest_of(sample) - ns.value, 0) / of->frames[index] / 2 : 0;
        of->ns[LAP_TOTAL][index] = fmax(fmin(ns.value + start_ns, most_ns), 1e-3);
        double least_ns =
            of->count < FEWEST_TO_CUT ? sample->level.ns * (1 - sample->absent) : ns.low + start_ns;
        unders[index] =
            log((of->ns[LAP_TOTAL][index] + edge_ns) / fmax(fmin(least_ns, most_ns), 1e-3));
        overs[index] = log(fmax(most_ns + edge_ns, 1e-3) / of->ns[LAP_TOTAL][index]);
    }
    of->under = median_of(unders, of->count);
    of->over = median_of(overs, of->count);
}

/* How much slow frames weigh in each run: the logarithm of its total over one of its quick frames.
 * A run that was slow throughout has the usual weight, and so stays in the spread between runs. */
typedef struct weighing {
    double weights[LAP_MAX_RUNS];
    double usual, scatter; /* The median, and the median distance from that. */
} weighing;

static double scatter_of(const double *values, size_t count) {
    double middle = median_of(values, count), distances[LAP_MAX_RUNS];
    for (size_t index = 0; index < count; index++)
        distances[index] = fabs(values[index] - middle);
    return median_of(distances, count);
}

static void weigh_slow_frames(lap_column *of, weighing *into) {
    double logs[LAP_MAX_RUNS];
    for (size_t index = 0; index < of->count; index++) {
        logs[index] = log(fmax(of->ns[LAP_TOTAL][index], 1e-3));
        into->weights[index] = logs[index] - log(fmax(of->ns[LAP_QUICK_FRAME][index], 1));
    }
    into->usual = median_of(into->weights, of->count);
    into->scatter = scatter_of(into->weights, of->count);
    of->roughness =
        of->count < FEWEST_TO_CUT ? 0 : fmin(into->scatter, scatter_of(logs, of->count));
}

/* A slow frame that other runs show in this pass may here have been a reference frame. */
static void add_unseen(lap_column *of, const weighing *own) {
    for (size_t index = 0; index < of->count; index++)
        of->ns[LAP_TOTAL][index] +=
            fmin(of->samples[index]->total.unseen_ns,
                 of->ns[LAP_TOTAL][index] * expm1(fmax(own->usual - own->weights[index], 0)));
}

/* Cuts each weight above the cap down to it. The times stay within those of the other runs, since
 * quick frames can be a poor guide to a total. */
static void cut_to(double *ns, size_t count, const double weights[], double cap) {
    double least_ns = INFINITY, most_ns = 0;
    for (size_t index = 0; index < count; index++)
        if (weights[index] <= cap) {
            least_ns = fmin(least_ns, ns[index]);
            most_ns = fmax(most_ns, ns[index]);
        }
    for (size_t index = 0; index < count; index++)
        if (weights[index] > cap)
            ns[index] = fmin(ns[index],
                             fmax(fmin(ns[index] * exp(cap - weights[index]), most_ns), least_ns));
}

/* Slow frames that most runs of either side have are the program's. Those that stand out from the
 * spread between runs are noise, and are cut down to what the other runs have. */
static void cut_spikes(lap_column *of, const weighing *own, const weighing *other) {
    memcpy(of->ns[LAP_SPIKY_TOTAL], of->ns[LAP_TOTAL], of->count * sizeof *of->ns[LAP_TOTAL]);
    if (of->count < FEWEST_TO_CUT)
        return;
    double sorted[LAP_MAX_RUNS];
    lap_sort_values(memcpy(sorted, own->weights, of->count * sizeof *sorted), of->count);
    double room = 2 * fmax(own->scatter, other->scatter);
    double lone = fmax(sorted[of->count - 2], own->usual + room);
    cut_to(of->ns[LAP_SPIKY_TOTAL], of->count, own->weights, lone);
    cut_to(of->ns[LAP_TOTAL], of->count, own->weights,
           fmin(fmax(own->usual, other->usual) + room, lone));
}

static double stamps_of(const lap_sample *sample) {
    return sample->total.frames ? sample->total.stamps_ns : NAN;
}

static lap_estimate estimate_stamps(const lap_column *of) {
    double values[LAP_MAX_RUNS];
    size_t count = 0;
    for (size_t index = 0; index < of->count; index++)
        count += !isnan(values[count] = stamps_of(of->samples[index]));
    return lap_mean(values, count);
}

/* The stamps' cost comes off only if both sides know theirs. Each run's estimate is rough, so
 * unless the sides' clearly differ, one serves for all. */
static void take_off_stamps(lap_columns *of) {
    lap_estimate after = estimate_stamps(&of->after);
    lap_estimate before = of->before.side ? estimate_stamps(&of->before) : after;
    lap_estimate change = lap_difference(before, after);
    if (isnan(change.centre))
        return;
    double reach = change.freedom ? lap_interval_half_width(change, LAP_RISK) : after.centre / 10;
    bool alike = fabs(change.centre) <= reach;
    for (lap_column *each = &of->before; each; each = each == &of->before ? &of->after : NULL)
        for (size_t index = 0; index < each->count; index++) {
            double cost_ns =
                alike ? (before.centre + after.centre) / 2 : stamps_of(each->samples[index]);
            if (isnan(cost_ns))
                cost_ns = each == &of->before ? before.centre : after.centre;
            cost_ns = fmin(cost_ns, 0.95 * each->ns[LAP_TOTAL][index]);
            each->ns[LAP_TOTAL][index] -= cost_ns;
            each->ns[LAP_SPIKY_TOTAL][index] -= cost_ns;
        }
}

static double pair_of(const lap_sample *sample) {
    return sample->total.pair_ns > 0 ? sample->total.pair_ns : NAN;
}

static double calls_of(const lap_sample *sample) {
    return sample->calls * (1 - sample->absent);
}

static double call_time_of(const lap_sample *sample) {
    return lap_mean_when_run(sample) / sample->calls;
}

/* Each call's time holds anything from none of its stamps' cost to all of it. So the same work
 * reads longer when it is split into more calls, and shorter when they are merged. */
static void allow_for_own_stamps(lap_columns *of) {
    double cost_ns =
        fmax(lap_median_over_runs(&of->before, pair_of), lap_median_over_runs(&of->after, pair_of));
    double old_ns = lap_median_over_runs(&of->before, call_time_of);
    double new_ns = lap_median_over_runs(&of->after, call_time_of);
    double calls = log(lap_median_over_runs(&of->after, calls_of) /
                       lap_median_over_runs(&of->before, calls_of));
    if (isnan(cost_ns) || !(calls * log(new_ns / old_ns) < 0))
        return;
    cost_ns = fmin(cost_ns, 0.9 * fmin(old_ns, new_ns));
    double shift = fmin(fabs(log1p(-cost_ns / new_ns) - log1p(-cost_ns / old_ns)), fabs(calls));
    lap_column *split = calls > 0 ? &of->after : &of->before;
    if (shift > fmax(of->before.under + of->after.over, of->after.under + of->before.over))
        of->want = LAP_DOUBT_STAMPS;
    split->under += shift;
}

void lap_make_columns(lap_columns *columns, const lap_terms *terms, uint32_t scope) {
    lap_column *both[] = {&columns->before, &columns->after};
    gather(&columns->before, terms, terms->before, scope);
    gather(&columns->after, terms, terms->after, scope);
    lap_length_change change = length_change(columns);
    columns->per_run = change == LAP_LONGER;
    columns->lacks_totals = lap_lacks_totals(terms->before) || lap_lacks_totals(terms->after);
    double length = change == LAP_AS_LONG ? common_length(columns) : 0;
    bool differ = length > 0 && median_of(both[0]->frames, both[0]->count) !=
                                    median_of(both[1]->frames, both[1]->count);
    size_t ending = common_ending(columns);
    weighing weighings[2];
    for (size_t side = 0; side < 2; side++) {
        if (columns->lacks_totals)
            read_levels(both[side], both[!side], differ && terms->before);
        else
            read_totals(both[side], length, ending);
        weigh_slow_frames(both[side], &weighings[side]);
        add_unseen(both[side], &weighings[side]);
    }
    for (size_t side = 0; side < 2; side++)
        cut_spikes(both[side], &weighings[side], &weighings[!side]);
    bool unseen = fmax(lap_median_over_runs(both[0], unseen_share),
                       lap_median_over_runs(both[1], unseen_share)) > 0;
    columns->want = columns->lacks_totals ? LAP_DOUBT_NO_TOTALS
                    : unseen              ? LAP_DOUBT_REFERENCE
                                          : LAP_DOUBT_LENGTHS;
    take_off_stamps(columns);
    allow_for_own_stamps(columns);
    for (size_t side = 0; columns->per_run && side < 2; side++)
        for (size_t index = 0; index < both[side]->count; index++) {
            both[side]->ns[LAP_TOTAL][index] *= both[side]->frames[index];
            both[side]->ns[LAP_SPIKY_TOTAL][index] *= both[side]->frames[index];
        }
}
