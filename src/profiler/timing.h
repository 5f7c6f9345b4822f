/* Turns a batch's ticks into times. Batches are held back while the tick period is in doubt, so
 * that no frame is delivered with the wrong one. All but the last function need the profiler's
 * lock.
 */
#ifndef LAP_TIMING_H
#define LAP_TIMING_H

#include "profiler/batch.h"

/* Of a batch in flight. */
gpulap_span *lap_spans_of(const lap_batch *batch);

/* The first in flight whose results are still to come, or NULL. */
lap_batch *lap_first_unread(const gpulap_profiler *profiler);

/* For a batch whose spans have just got their ticks. */
void lap_await_period(gpulap_profiler *profiler, lap_batch *batch);

/* Times the batches ahead of the first unread one, and returns them to the pool, unless they are to
 * be held. In a hurry none is: times are then withheld if the period is known to be wrong. */
void lap_retire_batches(gpulap_profiler *profiler, bool hurry);

/* For a flush: hurries, once no ended frame has more evidence to give. Returns whether that let go
 * of any batch. */
bool lap_release_held(gpulap_profiler *profiler);

#endif
