/* Ends one frame, and opens the next. */
#ifndef LAP_BOUNDARIES_H
#define LAP_BOUNDARIES_H

#include "frames/frames.h"

/* Takes the lock, and delivers nothing. Returns whether the frame had a submit. What is left at an
 * exit may be nothing, and is then no frame. */
bool lap_frames_end(lap_frames *frames, lap_boundary ended_by);

/* These two are for this folder, and need the lock. */
void lap_frames_open_next(lap_frames *frames);
void lap_frames_restart_sampler(lap_frames *frames, lap_window window, int64_t began_ns);

#endif
