/* Timing without stamps: a submit's time lies between what the polls saw. */
#ifndef LAP_FENCES_H
#define LAP_FENCES_H

#include "frames/frames.h"

/* When a submit finished: after it was last seen pending, or 0 if it never was, and before it was
 * first seen done. Both are 0 if they are forgotten. */
typedef struct lap_fence_result {
    lap_interval finish;
    bool start_unknown; /* Another submit was under way, or the one before it has no fence. */
} lap_fence_result;

/* These need the lock. */

/* Answers a fence's pending. *previous_finish is its queue's, and starts zeroed: no submit starts
 * ahead of the one before. */
void lap_frames_resolve_fence(lap_frames *frames, lap_pending pending, lap_fence_result result,
                              lap_interval *previous_finish);

/* Tells of an empty submit to an idle queue. The fastest gives the floor, below which a fence can
 * tell nothing. */
void lap_frames_note_fence_floor(lap_frames *frames, lap_interval submitted, lap_interval finish);

#endif
