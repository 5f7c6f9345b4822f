/* The polls and probes behind timing by fences (frames/fences.h). */
#ifndef LAP_FENCE_H
#define LAP_FENCE_H

#include "profiler/batch.h"

typedef struct lap_fence {
    lap_interval previous_finish; /* Of the submit before, which the next cannot start ahead of. */
    bool previous_unfenced;
    /* Empty submits to an idle queue measure the floor. */
    unsigned probes;
    bool probing;
    gpulap_ticket probe_ticket;
    lap_interval probe_submitted;
} lap_fence;

/* These three run without the profiler's lock. */

/* After each poll, to measure the floor when the chance comes. */
void lap_fence_polled(gpulap_profiler *profiler, bool queue_empty);
void lap_fence_before_submit(gpulap_profiler *profiler);
bool lap_fence_wait(gpulap_profiler *profiler, gpulap_ticket ticket);

/* Times the span of a submit that finished between these backend times, which are 0 if they are
 * forgotten. With the lock. */
void lap_fence_time(gpulap_profiler *profiler, const lap_batch *batch, lap_interval finish);

#endif
