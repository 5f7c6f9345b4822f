/* Decides where a watched program's frames end. Any thread. None of these runs a callback. */
#ifndef LAP_FRAMING_H
#define LAP_FRAMING_H

#include "base/platform.h"
#include "capture/settings.h"

typedef struct lap_framing {
    gpulap_profiler *profiler;
    lap_boundary chosen;    /* By the user, or LAP_BY_CALL. */
    _Atomic bool read_back; /* The frame is over, but the wait for its readback belongs to it. */

    lap_mutex mutex; /* Guards the rest. */
    bool undecided;  /* No frame has ended yet, so submits go out as pieces. */
    bool by_submit, has_surface;
    uint64_t submits, passes; /* Since the last frame ended, as are the next. */
    int64_t first_submit_ns;
} lap_framing;

void lap_framing_start(lap_framing *framing, gpulap_profiler *profiler,
                       const lap_settings *settings);

/* Each tells of a call that the program makes. */
void lap_saw_surface(lap_framing *framing);
void lap_saw_present(lap_framing *framing);
void lap_saw_wait(lap_framing *framing);
void lap_saw_readback(lap_framing *framing);
void lap_saw_submit(lap_framing *framing, uint32_t passes);
/* The caller then ends the open frame. Exit handlers may go on to make more. */
void lap_saw_exit(lap_framing *framing);

/* Before new work, or after a poll: ends a frame that was read back. */
void lap_move_on(lap_framing *framing);

#endif
