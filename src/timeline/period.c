#include "timeline/period.h"

#include <math.h>

enum {
    /* Two sightings can be fitted to any leap of the clock. A third has to agree with them. */
    SIGHTINGS_TO_ESTIMATE = 3,
    /* A clock that keeps breaking its runs has no constant ratio to the CPU's. */
    MOST_RESTARTS = 4,
    /* No counter is slower than a microsecond, so a greater ratio is a leap. */
    GREATEST_RATIO = 1000,
    /* Counters that are passed off as nanoseconds are at least this much slower. */
    RATIO_BEYOND_SLEEP = 8,
    SLOW_FRAME_NS = 25 * GPULAP_MILLISECOND
};

/* How far the two clocks may drift apart, and how near "about right" is. */
static const double drift = 1.05, roughly = 1.5;

static double ticks_between(uint64_t from, uint64_t to) {
    return to > from ? (double)(to - from) : 0;
}

static double longest_period(lap_period_sighting from, lap_period_sighting to) {
    double ticks = ticks_between(from.begin, to.end);
    return ticks > 0 ? (double)(to.cpu.end - from.cpu.begin + LAP_CLOCK_SLACK_NS) / ticks
                     : INFINITY;
}

static double shortest_period(lap_period_sighting from, lap_period_sighting to) {
    int64_t idle_ns = to.cpu.begin - from.cpu.end - LAP_CLOCK_SLACK_NS;
    double ticks = ticks_between(from.end, to.begin);
    return idle_ns <= 0 ? 0 : ticks > 0 ? (double)idle_ns / ticks : INFINITY;
}

/* Some clocks stop while the GPU sleeps, which would pass for a longer period. Work that was done
 * by the next submit, with hardly a tick since, is the sign of that. */
static bool stood_while_idle(lap_period_sighting last, lap_period_sighting next, double tick_ns) {
    double busy = ticks_between(last.begin, last.end);
    int64_t interval_ns = next.cpu.begin - last.cpu.begin, late_ns = last.cpu.end - next.cpu.begin;
    return interval_ns > LAP_CLOCK_SLACK_NS && late_ns < interval_ns / 8 &&
           busy * tick_ns * roughly < (double)interval_ns &&
           ticks_between(last.end, next.begin) * GREATEST_RATIO < busy;
}

static bool extends_run(lap_tick_period *period, double tick_ns, lap_period_sighting seen) {
    const lap_period_sighting *ends[] = {&period->first, &period->last};
    for (size_t index = 0; index < LAP_COUNT(ends); index++) {
        period->low_ns = fmax(period->low_ns, shortest_period(*ends[index], seen));
        period->high_ns = fmin(period->high_ns, longest_period(*ends[index], seen));
    }
    period->high_ns = fmin(period->high_ns, longest_period(seen, seen));
    return seen.end >= period->first.begin && !stood_while_idle(period->last, seen, tick_ns) &&
           period->low_ns <= fmin(period->high_ns, tick_ns * GREATEST_RATIO) &&
           period->high_ns >= tick_ns / GREATEST_RATIO;
}

void lap_period_see(lap_tick_period *period, double tick_ns, lap_period_sighting seen) {
    if (period->closed || longest_period(seen, seen) < tick_ns / GREATEST_RATIO)
        return;
    if (period->sightings > 0 && !extends_run(period, tick_ns, seen)) {
        period->closed = period->confirmed || ++period->restarts == MOST_RESTARTS;
        period->sightings = 0;
    }
    if (period->sightings++ == 0) {
        period->first = seen;
        period->low_ns = 0;
        period->high_ns = longest_period(seen, seen);
        period->shortest_pause_ns = INT64_MAX;
        period->longest_pause_ns = 0;
    } else {
        int64_t pause_ns = seen.cpu.begin - period->last.cpu.begin;
        if (pause_ns > 2 * LAP_CLOCK_SLACK_NS)
            period->shortest_pause_ns = LAP_MIN(period->shortest_pause_ns, pause_ns);
        period->longest_pause_ns = LAP_MAX(period->longest_pause_ns, pause_ns);
    }
    period->last = seen;
    /* No counter is faster than a nanosecond, so such a period can only be too short. */
    period->confirmed |= (tick_ns == 1 || period->low_ns * roughly >= tick_ns) &&
                         period->high_ns <= tick_ns * roughly;
}

lap_period_verdict lap_period_judge(const lap_tick_period *period, double tick_ns) {
    if (period->closed)
        return LAP_PERIOD_CONFIRMED;
    if (period->sightings > 0 &&
        (tick_ns * drift < period->low_ns || tick_ns > period->high_ns * drift))
        return LAP_PERIOD_DISPROVED;
    return period->confirmed ? LAP_PERIOD_CONFIRMED : LAP_PERIOD_UNTESTED;
}

/* A clock that sleeps for the same part of each frame looks like a slow one. Only a slow one keeps
 * its ratio to the CPU's over pauses of very different lengths. */
static bool may_be_asleep(const lap_tick_period *period, double tick_ns) {
    return tick_ns >= 1 && period->low_ns > tick_ns &&
           period->low_ns < tick_ns * RATIO_BEYOND_SLEEP &&
           period->longest_pause_ns / 4 < LAP_MAX(period->shortest_pause_ns, SLOW_FRAME_NS);
}

double lap_period_estimate(const lap_tick_period *period, double tick_ns, double ratio) {
    double low = period->low_ns, high = period->high_ns;
    if (period->sightings < SIGHTINGS_TO_ESTIMATE || may_be_asleep(period, tick_ns))
        return 0;
    /* The usual fault: the ticks are nanoseconds already, and the driver states its counter's. */
    if (low <= 1 && high >= 1 && high <= low * roughly * roughly)
        return 1;
    if (high > low * ratio)
        return 0;
    /* In a steady loop, work begins about as long after each submit. */
    double steady = (double)(period->last.cpu.begin - period->first.cpu.begin) /
                    ticks_between(period->first.begin, period->last.begin);
    return steady >= low && steady <= high ? steady : (low + high) / 2;
}
