/* For a caller that, unlike a program, watches WebGPU calls from outside: it must guess where
 * frames end, and may not poll. Any thread. */
#ifndef LAP_DRIVING_H
#define LAP_DRIVING_H

#include "profiler/sampler.h"
#include "timeline/frame.h"

/* Gets each frame, in order, one thread at a time. Settling says that no frame is outstanding, so
 * that the run may end here; `last` says that it does. */
typedef struct lap_sink {
    void (*add)(void *user, const lap_frame *frame, const gpulap_info *info);
    void (*settle)(void *user, const gpulap_info *info, bool last);
    void *user;
} lap_sink;

/* These two come before any other use. */
void lap_set_sink(gpulap_profiler *profiler, lap_sink sink);
/* With `in_pieces`, each frame is timed and marked as a piece, which a later one may claim. */
void lap_drive(gpulap_profiler *profiler, lap_window window, bool in_pieces);

/* At the first pass. The time until then counts toward neither a window's duration nor a budget. */
void lap_end_set_up(gpulap_profiler *profiler);

/* Ends the marking of pieces. If `joined`, they were all parts of the frame now open, which is then
 * frame 0; otherwise each was a frame. */
void lap_end_pieces(gpulap_profiler *profiler, bool joined);

/* The open frame has been idle since that lap_elapsed. Such time earns a budget nothing. */
void lap_note_idle(gpulap_profiler *profiler, int64_t since_ns);

/* In place of the hooks, for a submit of encoders that were begun in an unsampled frame. */
void lap_note_unsampled(gpulap_profiler *profiler, lap_load load);

/* Whether the open frame has had a submit. */
bool lap_has_submit(gpulap_profiler *profiler);

/* Whether the open frame is being timed; and whether by fences, for which a submit polls. */
bool lap_is_timing(const gpulap_profiler *profiler);
bool lap_is_fencing(const gpulap_profiler *profiler);

/* Runs no callback, and delivers nothing. Returns whether the frame had a submit. What is left at
 * an exit may be nothing, and is then no frame. */
bool lap_end_frame(gpulap_profiler *profiler, lap_boundary ended_by);

/* Delivers the frames that are ready. Returns the number of the first that is not. */
uint64_t lap_deliver(gpulap_profiler *profiler);

/* Also takes in the results that have come, after a poll or submit of the program's has returned.
 */
void lap_catch_up(gpulap_profiler *profiler);

/* Before a wait for the whole queue. At the fence detail it blocks, to see the work finish. */
void lap_watch_queue(gpulap_profiler *profiler);

/* At an exit: ends the open frame, and blocks as gpulap_flush does. Work that outlasts that is
 * delivered as unfinished. From here on the sink is
 * settled whenever no frame is outstanding. */
void lap_settle(gpulap_profiler *profiler, int64_t timeout_ns);

/* Times no later frame. */
void lap_close_window(gpulap_profiler *profiler);

#endif
