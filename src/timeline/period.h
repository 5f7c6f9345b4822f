/* Checks the tick period that a driver states against the CPU's clock. Work begins after its submit
 * and ends before it is seen done, so any two submits bound the period from both sides. */
#ifndef LAP_TIMELINE_PERIOD_H
#define LAP_TIMELINE_PERIOD_H

#include "timeline/frame.h"

/* Covers the coarsest steps of both clocks. */
#define LAP_CLOCK_SLACK_NS (2 * GPULAP_MILLISECOND)

/* Work that ran from one tick to another, at some time within `cpu`. */
typedef struct lap_period_sighting {
    uint64_t begin, end;
    lap_interval cpu;
} lap_period_sighting;

/* Starts when zeroed. */
typedef struct lap_tick_period {
    /* A run is sightings that one period explains. A jump of the clock starts another. */
    lap_period_sighting first, last;
    uint32_t sightings, restarts;
    double low_ns, high_ns;
    int64_t shortest_pause_ns, longest_pause_ns; /* Between its submits; not those in a burst. */
    bool confirmed; /* The period in use has been seen to be about right. */
    bool closed;    /* No more is to be learnt. */
} lap_tick_period;

typedef enum lap_period_verdict {
    LAP_PERIOD_UNTESTED,
    LAP_PERIOD_CONFIRMED,
    LAP_PERIOD_DISPROVED
} lap_period_verdict;

/* In each of these, tick_ns is the period in use. */
void lap_period_see(lap_tick_period *period, double tick_ns, lap_period_sighting seen);
lap_period_verdict lap_period_judge(const lap_tick_period *period, double tick_ns);

/* The true period, for one that is disproved. It is 0 while its bounds are wider than this ratio,
 * or while a clock that sleeps would explain the ticks as well. */
double lap_period_estimate(const lap_tick_period *period, double tick_ns, double ratio);

#endif
