/* A sample that names another process does not show that it did much: see usage.h. So each sign
 * below asks for more than a neighbour with next to no work would give by chance. */
#include "queue/rivals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Of counted work. A desktop that shows the program's frames takes less. */
    RIVAL_PERCENT = 20,
    /* Of the load, which a desktop at low clocks raises further. */
    BUSY_PERCENT = 30,
    /* From here up, whoever ran last was most likely at work, and not merely followed by idling. */
    FULL_PERCENT = 85,
    RISE_PERCENT = 25,
    /* A rival takes half the lots or more, so it seldom misses this many. */
    MANY_SAMPLES = 8,
    FEW_SAMPLES = 3,
    MAX_NAMED = 4
};

static const double idle_neighbour_share = 0.04, costly_ratio = 1.4;

/* A sample that was taken during the device's frames. */
typedef struct moment {
    lap_usage_sample sample;
    /* The time that the GPU was busy for each frame, or NaN. A rival adds to it, whether its work
     * falls inside the frame's submits or between them. */
    double cost_ns;
    bool foreign;   /* It names another program. */
    bool disturbed; /* The cost or the load was higher than is usual in this run. */
    bool blamed;
} moment;

typedef struct inquiry {
    const lap_gpu_usage *usage;
    lap_own_work own;
    moment *moments;
    size_t count, disturbed, foreign;
    double *blame;       /* For each stay. */
    size_t blamed_edges; /* Samples before and after the run that showed a rival. */
    bool sees_own;       /* The command's processes are among the stays, under their own pids. */
    size_t newcomers;
    bool names_holders; /* So a rival would have been named, or found hidden. */
    bool counts_work;
    bool has_visitor, doubtful;
} inquiry;

/* Under the host's pids, only a process that was there first is sure to be another program. */
static bool is_foreign(const inquiry *asked, const lap_stay *stay) {
    return asked->sees_own ? !stay->own
                           : stay->resident && asked->newcomers >= asked->own.processes;
}

static bool names_foreign(const inquiry *asked, lap_usage_sample sample) {
    return sample.holder >= 0 ? is_foreign(asked, &asked->usage->stays.items[sample.holder])
                              : sample.holder == LAP_HOLDER_HIDDEN && asked->names_holders;
}

static void survey(inquiry *asked) {
    const lap_gpu_usage *usage = asked->usage;
    asked->sees_own = usage->local_pids;
    for (size_t index = 0; index < usage->stays.count; index++) {
        asked->sees_own |= usage->stays.items[index].own;
        asked->newcomers += !usage->stays.items[index].resident;
    }
    for (size_t index = 0; index < usage->samples.count; index++) {
        asked->names_holders |= usage->samples.items[index].holder >= 0;
        asked->counts_work |= usage->samples.items[index].foreign_load >= 0;
    }
    asked->doubtful = usage->has_gap || (!asked->sees_own && usage->stays.count &&
                                         asked->newcomers != asked->own.processes);
}

/* `period` is the first that ends after from_ns. */
static double cost_of(lap_usage_sample sample, int64_t from_ns, const lap_frame_period *period,
                      const lap_frame_period *end) {
    double covered_ns = 0, frames = 0;
    for (; period < end && period->begin_ns < sample.at_ns; period++) {
        double within_ns =
            (double)(LAP_MIN(period->end_ns, sample.at_ns) - LAP_MAX(period->begin_ns, from_ns));
        covered_ns += within_ns;
        frames += (double)period->frames * within_ns /
                  fmax((double)(period->end_ns - period->begin_ns), 1);
    }
    bool tells = frames > 0 && covered_ns >= 0.9 * (double)(sample.at_ns - from_ns);
    return tells ? sample.load / 100.0 * covered_ns / frames : NAN;
}

static void gather_moments(inquiry *asked) {
    const lap_frame_period *period = asked->own.periods, *end = period + asked->own.period_count;
    const lap_usage_sample *samples = asked->usage->samples.items;
    for (size_t index = 1; index < asked->usage->samples.count; index++) {
        int64_t from_ns = samples[index - 1].at_ns, to_ns = samples[index].at_ns;
        while (period < end && period->end_ns <= from_ns)
            period++;
        /* Counted work may lie anywhere in the sample's time. A lot is drawn at its end. */
        const lap_frame_period *holding = period;
        while (samples[index].foreign_load < 0 && holding < end && holding->end_ns < to_ns)
            holding++;
        if (holding == end || holding->begin_ns > to_ns)
            continue;
        moment *next = &asked->moments[asked->count++];
        *next = (moment){.sample = samples[index], .foreign = names_foreign(asked, samples[index])};
        next->cost_ns = cost_of(next->sample, from_ns, period, end);
        asked->foreign += next->foreign;
    }
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The lower quartile, since a rival may be there for most of the run. NaN without values. */
static double usual_of(double *values, size_t count) {
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, by_value);
    return values[count / 4];
}

/* The first moment is left out: it holds the warm-up, and the idle time before the run. */
static void mark_disturbed(inquiry *asked, double *scratch) {
    moment *moments = asked->moments;
    size_t count = 0;
    for (size_t index = 1; index < asked->count; index++)
        if (moments[index].cost_ns > 0)
            scratch[count++] = moments[index].cost_ns;
    double usual_ns = usual_of(scratch, count);
    count = 0;
    for (size_t index = 1; index < asked->count; index++)
        if (moments[index].sample.load >= 0)
            scratch[count++] = moments[index].sample.load;
    double usual_load = usual_of(scratch, count);
    for (size_t index = 1; index < asked->count; index++) {
        moment *each = &moments[index];
        each->disturbed =
            each->sample.load >= BUSY_PERCENT && (each->cost_ns >= costly_ratio * usual_ns ||
                                                  each->sample.load >= usual_load + RISE_PERCENT);
        asked->disturbed += each->disturbed;
    }
}

static void blame(inquiry *asked, moment *when, int32_t stay) {
    when->blamed = true;
    if (stay >= 0)
        asked->blame[stay]++;
}

static bool is_lot(const moment *when) {
    return when->sample.foreign_load < 0 && when->sample.holder != LAP_HOLDER_UNKNOWN;
}

static bool is_caught_at_work(const moment *when) {
    return when->foreign && is_lot(when) && when->sample.load >= FULL_PERCENT;
}

/* One light sample may be no more than a window that opens. */
static bool shows_in_counters(inquiry *asked) {
    int load = 0;
    for (size_t index = 0; index < asked->count; index++) {
        moment *each = &asked->moments[index];
        if (each->foreign && each->sample.foreign_load >= RIVAL_PERCENT) {
            load += each->sample.foreign_load;
            blame(asked, each, each->sample.holder);
        }
    }
    return load >= (asked->count > 1 ? 2 : 1) * RIVAL_PERCENT;
}

/* Page's test, for a stretch in which others drew the lots of a rival and not those of an idle
 * neighbour, who also gets the ones that fall in idle time. A longer run has more stretches. */
static bool draws_too_many_lots(const inquiry *asked) {
    double evidence = 0;
    for (size_t index = 0; index < asked->count; index++) {
        const moment *each = &asked->moments[index];
        double chance = idle_neighbour_share + 1 - each->sample.load / 100.0;
        if (is_caught_at_work(each))
            evidence += log((1 + chance) / (2 * chance));
        else if (is_lot(each) && !each->foreign)
            evidence = fmax(0, evidence - log(2));
        if (evidence >= 3 + log((double)asked->count))
            return true;
    }
    return false;
}

/* A likelihood-ratio test, of whether others draw more lots while the run is disturbed. */
static bool draws_lots_when_disturbed(const inquiry *asked) {
    double lots[2] = {0}, foreign[2] = {0};
    for (size_t index = 0; index < asked->count; index++) {
        const moment *each = &asked->moments[index];
        /* A rival that starts just as a lot is drawn disturbs only the next sample. */
        bool disturbed =
            each->disturbed || (each->foreign && index + 1 < asked->count && each[1].disturbed &&
                                each->sample.load >= BUSY_PERCENT);
        lots[disturbed] += is_lot(each);
        foreign[disturbed] += is_lot(each) && each->foreign;
    }
    if (lots[false] < FEW_SAMPLES || foreign[true] == 0)
        return false;
    double usual = (foreign[false] + 0.1) / (lots[false] + 1), now = foreign[true] / lots[true];
    double missed = lots[true] - foreign[true];
    return now >= fmax(1.0 / 6, 3 * usual) &&
           foreign[true] * log(now / usual) +
                   (missed > 0 ? missed * log((1 - now) / (1 - usual)) : 0) >=
               2;
}

/* A desktop neither comes nor goes, so less is asked of a process that does. */
static bool visit_shows_work(inquiry *asked, int32_t visitor) {
    const lap_stay *stay = &asked->usage->stays.items[visitor];
    size_t first = 0, named = 0, caught = 0, disturbed = 0, count = 0;
    while (first < asked->count && asked->moments[first].sample.at_ns < stay->first_ns)
        first++;
    moment *during = asked->moments + first;
    for (; first + count < asked->count && during[count].sample.at_ns <= stay->last_ns; count++) {
        named += during[count].sample.holder == visitor;
        caught += during[count].sample.holder == visitor && is_caught_at_work(&during[count]);
        disturbed += during[count].disturbed;
    }
    bool cleared = asked->names_holders && !named && count >= MANY_SAMPLES;
    size_t outside = asked->count - count;
    bool coincides = disturbed && 3 * disturbed >= count && outside >= FEW_SAMPLES &&
                     10 * (asked->disturbed - disturbed) <= outside;
    if (cleared || !((caught && 6 * caught >= count) || coincides)) {
        bool compared = count && outside >= FEW_SAMPLES && !disturbed;
        asked->doubtful |= !compared && count < MANY_SAMPLES;
        return false;
    }
    for (size_t index = 0; index < count; index++)
        if (during[index].disturbed || during[index].sample.holder == visitor)
            blame(asked, &during[index], visitor);
    return true;
}

static bool has_working_visitor(inquiry *asked) {
    int64_t begin_ns = asked->own.periods[0].begin_ns;
    int64_t end_ns = asked->own.periods[asked->own.period_count - 1].end_ns;
    bool found = false;
    for (size_t index = 0; index < asked->usage->stays.count; index++) {
        const lap_stay *stay = &asked->usage->stays.items[index];
        if (!is_foreign(asked, stay) || stay->first_ns > end_ns || stay->last_ns < begin_ns ||
            (stay->resident && !(stay->gone && stay->last_ns < end_ns)))
            continue;
        asked->has_visitor |= !stay->gone;
        found |= visit_shows_work(asked, (int32_t)index);
    }
    return found;
}

/* The load just before the command, or -1. */
static int load_before(const lap_gpu_usage *usage) {
    int load = -1;
    for (size_t index = 0;
         index < usage->samples.count && usage->samples.items[index].at_ns <= usage->began_ns;
         index++)
        load = usage->samples.items[index].load;
    return load;
}

/* The latest sample, if all of it came after the command. */
static const lap_usage_sample *sample_after(const inquiry *asked) {
    const lap_gpu_usage *usage = asked->usage;
    size_t count = usage->samples.count;
    bool clear = asked->own.ended_ns && count > 1 &&
                 usage->samples.items[count - 2].at_ns - usage->lag_ns >= asked->own.ended_ns;
    return clear ? &usage->samples.items[count - 1] : NULL;
}

/* A run may be too short for lots, or too light. Load before it is no proof by itself, since that
 * may be a job's which has just given way in the queue. */
static bool is_busy_around(inquiry *asked, bool *wants_sample) {
    bool before = load_before(asked->usage) >= BUSY_PERCENT, caught = false;
    for (size_t index = 0; index < asked->count; index++)
        caught |= is_caught_at_work(&asked->moments[index]);
    bool cleared = asked->names_holders && !asked->usage->local_pids && !asked->foreign &&
                   asked->count >= MANY_SAMPLES;
    if (cleared || !(before || caught || asked->has_visitor))
        return false;
    const lap_usage_sample *after = sample_after(asked);
    *wants_sample = !after;
    asked->doubtful |= !after && before;
    if (!after || after->load < BUSY_PERCENT)
        return false;
    if (after->holder >= 0 && !names_foreign(asked, *after))
        return false;
    asked->blamed_edges = 1 + before;
    if (after->holder >= 0)
        asked->blame[after->holder]++;
    return true;
}

/* Whether the driver's own list rules a rival out. */
static bool had_no_neighbour(const inquiry *asked) {
    const lap_gpu_usage *usage = asked->usage;
    bool none = usage->lists_all && asked->sees_own;
    for (size_t index = 0; none && index < usage->stays.count; index++)
        none = usage->stays.items[index].own ||
               usage->stays.items[index].last_ns < asked->own.periods[0].begin_ns;
    return none && !usage->has_gap;
}

/* For a while the GPU was full and frames were dear, and too few lots were drawn to say why. */
static bool has_unexplained_work(const inquiry *asked) {
    size_t count = 0;
    for (size_t index = 0; index < asked->count; index++) {
        const moment *each = &asked->moments[index];
        count += each->disturbed && each->sample.load >= FULL_PERCENT;
    }
    return count > 1 && count < MANY_SAMPLES && !asked->counts_work;
}

static bool would_have_shown(const inquiry *asked) {
    if (asked->count < FEW_SAMPLES && load_before(asked->usage) >= 0)
        return true;
    size_t told = 0;
    for (size_t index = 0; index < asked->count; index++) {
        const moment *each = &asked->moments[index];
        told += each->sample.foreign_load >= 0 || (asked->names_holders && is_lot(each)) ||
                (each->sample.load >= 0 && each->sample.load < RIVAL_PERCENT);
    }
    return told && 2 * told >= asked->count;
}

static void name_rivals(const inquiry *asked, lap_sharing_verdict *verdict) {
    const lap_gpu_usage *usage = asked->usage;
    double least = 0;
    for (size_t named = 0; asked->sees_own && usage->stays.count && named < MAX_NAMED; named++) {
        size_t worst = 0, used = strlen(verdict->rivals);
        for (size_t index = 1; index < usage->stays.count; index++)
            worst = asked->blame[index] > asked->blame[worst] ? index : worst;
        if (asked->blame[worst] <= least)
            return;
        least = fmax(least, asked->blame[worst] / 4);
        const lap_stay *stay = &usage->stays.items[worst];
        snprintf(verdict->rivals + used, sizeof verdict->rivals - used, "%s%s (%d)",
                 used ? ", " : "", *stay->name ? stay->name : "a process", stay->pid);
        for (size_t index = 0; index < usage->stays.count; index++)
            if (usage->stays.items[index].pid == stay->pid)
                asked->blame[index] = 0;
    }
}

static lap_sharing_verdict judge(inquiry *asked, double *scratch) {
    lap_sharing_verdict verdict = {.sharing = GPULAP_SHARING_ALONE};
    survey(asked);
    if (had_no_neighbour(asked))
        return verdict;
    gather_moments(asked);
    mark_disturbed(asked, scratch);
    bool shared = shows_in_counters(asked);
    shared |= !asked->counts_work && has_working_visitor(asked);
    if (!shared && !draws_too_many_lots(asked) && !draws_lots_when_disturbed(asked) &&
        !is_busy_around(asked, &verdict.wants_sample_after)) {
        if (asked->doubtful || has_unexplained_work(asked) || !would_have_shown(asked))
            verdict.sharing = GPULAP_SHARING_UNCHECKED;
        return verdict;
    }
    size_t blamed = asked->blamed_edges;
    for (size_t index = 0; index < asked->count; index++) {
        moment *each = &asked->moments[index];
        if (!each->blamed && each->foreign && is_lot(each) && each->sample.load >= BUSY_PERCENT)
            blame(asked, each, each->sample.holder);
        blamed += each->blamed;
    }
    verdict.sharing = GPULAP_SHARING_SHARED;
    verdict.fraction = (double)blamed / (double)(asked->count + asked->blamed_edges);
    name_rivals(asked, &verdict);
    return verdict;
}

lap_sharing_verdict lap_judge_sharing(const lap_gpu_usage *usage, lap_own_work own) {
    inquiry asked = {.usage = usage,
                     .own = own,
                     .moments = calloc(usage->samples.count + 1, sizeof *asked.moments),
                     .blame = calloc(usage->stays.count + 1, sizeof *asked.blame)};
    double *scratch = calloc(usage->samples.count + 1, sizeof *scratch);
    lap_sharing_verdict verdict = {.sharing = GPULAP_SHARING_UNCHECKED};
    if (asked.moments && asked.blame && scratch && own.period_count && usage->looked_ns)
        verdict = judge(&asked, scratch);
    free(asked.moments);
    free(asked.blame);
    free(scratch);
    return verdict;
}
