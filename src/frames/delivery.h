/* Gives each frame that waits for nothing its totals, and hands it to the sinks. The options'
 * on_frame comes last. Hold no lock here. */
#ifndef LAP_DELIVERY_H
#define LAP_DELIVERY_H

#include "frames/frames.h"

/* Before any frame has ended. They are served in this order, and there is room for LAP_MAX_SINKS.
 */
void lap_frames_add_sink(lap_frames *frames, lap_sink sink);

/* Delivers the frames that are ready. Returns the number of the first that is not. */
uint64_t lap_frames_deliver(lap_frames *frames);

/* Whether each frame before `end` is delivered, or never will be. */
bool lap_frames_are_delivered(lap_frames *frames, uint64_t end);

/* Settles the sinks, if the run may end here: its window is over or the program is exiting, and
 * the last frame has been delivered. */
void lap_frames_settle(lap_frames *frames);

/* Settles them for the last time. No other call may be under way. */
void lap_frames_close_sinks(lap_frames *frames);

/* Tells the sinks of runs that will join no frame. The lock may be held. */
void lap_frames_drop_runs(const lap_frames *frames, const lap_graph_runs *runs,
                          gpulap_reason reason);

#endif
