/* Which stamps to believe, and where they fall on one continuous GPU timeline. */
#ifndef LAP_TIMELINE_GPU_CLOCK_H
#define LAP_TIMELINE_GPU_CLOCK_H

#include "timeline/period.h"
#include "timeline/shared_begins.h"

typedef struct lap_gpu_clock {
    double tick_ns;
    bool started;       /* Some stamp has been believed. */
    uint64_t origin;    /* A tick, which falls at... */
    int64_t origin_ns;  /* ...this point of the timeline. */
    uint64_t last_tick; /* A tick of the previous encoder... */
    int64_t last_ns;    /* ...where it was placed... */
    lap_interval last;  /* ...and the CPU times between which it ran. */
    uint64_t step;      /* The greatest common divisor of the distances between ticks. */
    uint32_t distances; /* How many went into it, counted until that is enough. */
    bool stood_still;   /* Some work began and ended on one tick. */
    uint64_t jumps;
    lap_tick_period period;
    lap_shared_begins begins;
} lap_gpu_clock;

/* Checks the period against one encoder's ticks, ahead of timing them. Returns whether it has any
 * that could be timed. */
bool lap_gpu_clock_watch(lap_gpu_clock *clock, const gpulap_span *spans, size_t count,
                         lap_interval cpu);

/* The timeline carries on from the previous encoder, at this period. */
void lap_gpu_clock_correct(lap_gpu_clock *clock, double tick_ns);

/* Times the spans of one encoder that have a source, from their ticks. The work ran within `cpu`,
 * on the CPU's clock. Returns whether the GPU's clock jumped since the previous encoder. */
bool lap_gpu_clock_time(lap_gpu_clock *clock, gpulap_span *spans, size_t count, lap_interval cpu);

/* Where the tick falls on the timeline, if the clock has not jumped between them. */
double lap_gpu_clock_place(const lap_gpu_clock *clock, uint64_t tick);

/* The clock's step, or GPULAP_NO_TIME until the ticks have shown it. */
int64_t lap_gpu_clock_resolution(const lap_gpu_clock *clock);

#endif
