/* Answers a lap_pending, and turns its ticks into times. Ticks are held back while the tick period
 * is in doubt, so that no frame is delivered with the wrong one. All of this needs the lock. */
#ifndef LAP_TIMING_H
#define LAP_TIMING_H

#include "frames/frames.h"

/* Until the lock is given up. */
static inline gpulap_span *lap_pending_spans(lap_pending pending) {
    return pending.frame->frame.spans.items + pending.first_span;
}

/* The caller has given each span with a source its two ticks, or else left it untimed. The work was
 * first seen done at that time. `too_soon` says that some were fetched before they were written,
 * which is no fault of the device's stamps.
 *
 * Returns the index of the first span whose stamps are believed, or -1 if none is so far. */
int32_t lap_frames_resolve(lap_frames *frames, lap_pending pending, int64_t seen_done_ns,
                           bool too_soon);

/* No results will come. The spans that waited for some get the reason. */
void lap_frames_fail(lap_frames *frames, lap_pending pending, gpulap_reason reason);

/* Its spans are complete as they stand. */
void lap_frames_accept(lap_frames *frames, lap_pending pending);

/* Tells of a reading of both clocks, which were at most `deviation_ns` apart. The tick is counted
 * as spans' are, and the time is by the device's `now`. Give one at the start, and then before
 * resolving whenever one is due. */
void lap_frames_calibrate(lap_frames *frames, uint64_t tick, int64_t cpu_ns, int64_t deviation_ns);
bool lap_frames_calibration_is_due(const lap_frames *frames);

/* Times the held ticks that need wait no longer. Call it whenever results are looked for. In a
 * hurry none waits: their times are then withheld if the period is known to be wrong. */
void lap_frames_time_held(lap_frames *frames, bool hurry);

/* For a flush: hurries, once no ended frame has more evidence to give. Returns whether that let go
 * of any ticks. */
bool lap_frames_release_held(lap_frames *frames);

#endif
