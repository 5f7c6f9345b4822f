/* Tells new stamps from old. A rejected submit leaves a buffer as it was, and a stamp that is
 * skipped, or resolved too soon, leaves its slot as it was. All of this needs the profiler's lock.
 */
#ifndef LAP_FRESHNESS_H
#define LAP_FRESHNESS_H

#include "profiler/batch.h"

/* A believed stamp. Slots that were written before its batch can hold no later one. */
typedef struct lap_landmark {
    uint64_t batch, tick;
} lap_landmark;

/* Gives the batch's spans their ticks, and leaves those with old ones untimed. Returns whether
 * each was written, and is new. */
bool lap_take_ticks(gpulap_profiler *profiler, const lap_batch *batch, gpulap_span *spans,
                    const void *ticks);

/* For a span of the batch whose stamps were believed. */
void lap_note_landmark(gpulap_profiler *profiler, const lap_batch *batch, size_t span);

/* For a batch that may have run but will never be read: its slots and buffers hold what no one has
 * seen, and so no one would know for old. */
void lap_leave_unread(gpulap_profiler *profiler, const lap_batch *batch);

#endif
