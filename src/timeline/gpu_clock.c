#include "timeline/gpu_clock.h"

#include <math.h>

enum {
    /* This many distances share a factor by chance about once in 65,000. */
    DISTANCES_TO_TRUST_STEP = 16
};

/* The most that the GPU's clock can advance during this much of the CPU's. */
static double allowance(int64_t cpu_ns) {
    return (double)cpu_ns * 1.05 + LAP_CLOCK_SLACK_NS;
}

/* Ticks are subtracted before they are scaled: a double cannot hold them whole. */
static double distance_ns(const lap_gpu_clock *clock, uint64_t from, uint64_t to) {
    return (to >= from ? (double)(to - from) : -(double)(from - to)) * clock->tick_ns;
}

double lap_gpu_clock_place(const lap_gpu_clock *clock, uint64_t tick) {
    return (double)clock->origin_ns + distance_ns(clock, clock->origin, tick);
}

static gpulap_reason judge_pair(const lap_gpu_clock *clock, const gpulap_span *span, double limit) {
    if (span->begin_tick == 0 && span->end_tick == 0)
        return GPULAP_REASON_ZERO_STAMPS;
    /* All ones is how Metal marks a sample that it failed to take. */
    if (span->begin_tick == 0 || span->end_tick == 0 || span->begin_tick == UINT64_MAX ||
        span->end_tick == UINT64_MAX)
        return GPULAP_REASON_MISSING_STAMP;
    if (span->end_tick < span->begin_tick)
        return GPULAP_REASON_BACKWARDS;
    if (distance_ns(clock, span->begin_tick, span->end_tick) > limit)
        return GPULAP_REASON_IMPLAUSIBLE;
    return GPULAP_MEASURED;
}

typedef struct lap_chain {
    uint64_t began, reached; /* The extent of the laps believed so far; 0 before the first. */
    uint64_t doubted;        /* The end of a lap that made no sense. */
} lap_chain;

/* A lap starts when all the laps before it have finished, not just the last. */
static gpulap_reason judge_lap(const lap_gpu_clock *clock, gpulap_span *span, double limit,
                               lap_chain *chain) {
    if (span->begin_tick != 0 && span->begin_tick == chain->doubted)
        return GPULAP_REASON_MISSING_STAMP;
    if (span->begin_tick >= chain->began && span->begin_tick < chain->reached)
        span->begin_tick = chain->reached;
    gpulap_reason reason = judge_pair(clock, span, limit);
    if (reason == GPULAP_MEASURED) {
        chain->began = chain->began ? chain->began : span->begin_tick;
        chain->reached = span->end_tick;
    } else if (reason == GPULAP_REASON_BACKWARDS && span->begin_tick == chain->reached &&
               span->end_tick >= chain->began) {
        return GPULAP_REASON_OVERLAPPED;
    } else if (reason != GPULAP_REASON_MISSING_STAMP) {
        chain->doubted = span->end_tick;
    }
    return reason;
}

static void reject_bad_pairs(const lap_gpu_clock *clock, gpulap_span *spans, size_t count,
                             double limit) {
    lap_chain chain = {0};
    for (gpulap_span *span = spans; span < spans + count; span++) {
        if (span->source == GPULAP_SOURCE_NONE)
            continue;
        gpulap_reason reason = span->source == GPULAP_SOURCE_LAP
                                   ? judge_lap(clock, span, limit, &chain)
                                   : judge_pair(clock, span, limit);
        if (reason != GPULAP_MEASURED)
            lap_leave_untimed(span, reason);
    }
}

/* A tick that most of the spans are near, by majority vote, so that one wild pair cannot condemn
 * the others. 0 if no span is left. */
static uint64_t find_anchor(const lap_gpu_clock *clock, const gpulap_span *spans, size_t count,
                            double limit) {
    uint64_t anchor = 0;
    size_t lead = 0;
    for (const gpulap_span *span = spans; span < spans + count; span++) {
        if (span->source == GPULAP_SOURCE_NONE)
            continue;
        if (lead == 0)
            anchor = span->begin_tick;
        lead = fabs(distance_ns(clock, anchor, span->begin_tick)) <= limit ? lead + 1 : lead - 1;
    }
    return anchor;
}

/* After a reset or a leap, the timeline carries on from where the CPU's clock says it should. */
static bool follow(lap_gpu_clock *clock, uint64_t anchor, lap_interval cpu) {
    double at = lap_gpu_clock_place(clock, anchor);
    double moved = at - (double)clock->last_ns;
    bool jumped = clock->started && (moved > allowance(LAP_MAX(0, cpu.end - clock->last.begin)) ||
                                     -moved > allowance(LAP_MAX(0, clock->last.end - cpu.begin)));
    if (jumped || !clock->started) {
        clock->origin = anchor;
        clock->origin_ns = clock->last_ns + (cpu.begin - clock->last.begin);
        at = (double)clock->origin_ns;
    }
    clock->jumps += jumped;
    clock->started = true;
    clock->last_tick = anchor;
    clock->last_ns = llround(at);
    clock->last = cpu;
    return jumped;
}

static void learn_step(lap_gpu_clock *clock, uint64_t from, uint64_t to) {
    uint64_t distance = to > from ? to - from : from - to;
    if (distance != 0 && clock->distances < DISTANCES_TO_TRUST_STEP)
        clock->distances++;
    while (clock->step != 1 && distance != 0) {
        uint64_t rest = clock->step % distance;
        clock->step = distance;
        distance = rest;
    }
}

static void place(lap_gpu_clock *clock, gpulap_span *span) {
    learn_step(clock, span->begin_tick, span->end_tick);
    learn_step(clock, clock->origin, span->begin_tick);
    lap_place(span, clock->origin_ns + llround(distance_ns(clock, clock->origin, span->begin_tick)),
              llround(distance_ns(clock, span->begin_tick, span->end_tick)));
    clock->stood_still |= span->begin_tick == span->end_tick;
}

bool lap_gpu_clock_watch(lap_gpu_clock *clock, const gpulap_span *spans, size_t count,
                         lap_interval cpu) {
    lap_period_sighting seen = {.cpu = cpu};
    for (const gpulap_span *span = spans; span < spans + count; span++) {
        if (span->source == GPULAP_SOURCE_NONE ||
            judge_pair(clock, span, INFINITY) != GPULAP_MEASURED)
            continue;
        seen.begin = seen.begin ? seen.begin : span->begin_tick;
        seen.end = span->end_tick;
    }
    if (seen.begin != 0 && seen.begin <= seen.end)
        lap_period_see(&clock->period, clock->tick_ns, seen);
    return seen.begin != 0;
}

void lap_gpu_clock_correct(lap_gpu_clock *clock, double tick_ns) {
    clock->tick_ns = tick_ns;
    clock->origin = clock->last_tick;
    clock->origin_ns = clock->last_ns;
}

static int64_t step_ns(const lap_gpu_clock *clock) {
    return LAP_MAX(1, llround((double)clock->step * clock->tick_ns));
}

bool lap_gpu_clock_time(lap_gpu_clock *clock, gpulap_span *spans, size_t count, lap_interval cpu) {
    double limit = allowance(cpu.end - cpu.begin);
    reject_bad_pairs(clock, spans, count, limit);
    uint64_t anchor = find_anchor(clock, spans, count, limit);
    if (anchor == 0)
        return false;
    bool jumped = follow(clock, anchor, cpu);
    for (gpulap_span *span = spans; span < spans + count; span++) {
        if (span->source == GPULAP_SOURCE_NONE)
            continue;
        if (fabs(distance_ns(clock, anchor, span->begin_tick)) > limit)
            lap_leave_untimed(span, GPULAP_REASON_IMPLAUSIBLE);
        else
            place(clock, span);
    }
    lap_unshare_begins(&clock->begins, spans, count, step_ns(clock));
    return jumped;
}

int64_t lap_gpu_clock_resolution(const lap_gpu_clock *clock) {
    bool shown = clock->distances >= (clock->stood_still ? 2 : DISTANCES_TO_TRUST_STEP);
    return shown ? step_ns(clock) : GPULAP_NO_TIME;
}
