/* For a caller that watches a program from outside, and so must find out where its frames end. Each
 * of these takes the lock. */
#ifndef LAP_WATCHED_H
#define LAP_WATCHED_H

#include "frames/frames.h"

/* In place of lap_frames_start. With `in_pieces`, each frame is timed and marked as a piece, which
 * a later one may claim. */
void lap_frames_start_watched(lap_frames *frames, lap_window window, bool in_pieces);

/* At the first pass. The time until then counts toward neither a window's duration nor a budget. */
void lap_frames_end_set_up(lap_frames *frames);

/* Ends the marking of pieces. If `joined`, they were all parts of the frame now open, which is then
 * frame 0; otherwise each was a frame. */
void lap_frames_end_pieces(lap_frames *frames, bool joined);

/* The open frame has been idle since that lap_frames_elapsed. Idle time is left out of the overhead
 * budget. */
void lap_frames_note_idle(lap_frames *frames, int64_t since_ns);

/* Whether the open frame has had a submit. */
bool lap_frames_has_submit(lap_frames *frames);

/* Times no later frame. */
void lap_frames_close_window(lap_frames *frames);

#endif
