/* The start and end of a lap_frames. No other call on it may be under way. */
#ifndef LAP_FRAMES_LIFE_H
#define LAP_FRAMES_LIFE_H

#include "frames/frames.h"

/* *frames must be zeroed. Chooses the nearest detail that the device can give. Add the sinks next,
 * and then start it. */
void lap_frames_init(lap_frames *frames, const gpulap_options *options,
                     const lap_frames_device *device);

/* Opens frame 0, now. Only the frames in the window are timed. */
void lap_frames_start(lap_frames *frames, lap_window window);

/* Frames that were not delivered are let go. */
void lap_frames_free(lap_frames *frames);

#endif
