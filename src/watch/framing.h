/* Decides where a watched program's frames end. Any thread. None of these delivers a frame. */
#ifndef LAP_WATCH_FRAMING_H
#define LAP_WATCH_FRAMING_H

#include "frames/frames.h"

/* A rule that nothing meets, for a program that ends its own frames. */
#define LAP_BY_CALLS_ALONE LAP_BY_EXIT

typedef struct lap_framing {
    lap_frames *frames;
    _Atomic bool read_back; /* The frame is over, but the wait for its readback belongs to it. */

    lap_mutex mutex;     /* Guards the rest. It is taken before the frames' lock. */
    lap_boundary chosen; /* By the user, or LAP_BY_CALL to have it found out. */
    bool undecided;      /* No frame has ended yet, so submits go out as pieces. */
    bool by_submit;      /* For want of a better rule, each submit is a frame. */
    bool has_surface;
    uint64_t joined_pieces;   /* Those that became part of the first frame. */
    uint64_t submits, passes; /* Since the last frame ended, as is the next. */
    int64_t first_submit_ns;
} lap_framing;

/* Starts the frames, whose sinks must be in place. */
void lap_framing_start(lap_framing *framing, lap_frames *frames, lap_window window,
                       lap_boundary chosen);

/* Each tells of a call that the program makes. */
void lap_framing_saw_surface(lap_framing *framing);
void lap_framing_saw_present(lap_framing *framing);
void lap_framing_saw_wait(lap_framing *framing);
void lap_framing_saw_readback(lap_framing *framing);
void lap_framing_saw_submit(lap_framing *framing, uint32_t passes);
/* It ended a frame itself. From here on nothing else ends one. */
void lap_framing_saw_call(lap_framing *framing);
/* The caller then ends the open frame. Exit handlers may go on to make more. */
void lap_framing_saw_exit(lap_framing *framing);

/* The number of the open frame, as a window counts them: the pieces of the first frame are one. It
 * goes on rising once the window is over. */
uint64_t lap_framing_frames_ended(lap_framing *framing);

/* Before new work, or after a poll. */
void lap_framing_end_if_read_back(lap_framing *framing);

#endif
