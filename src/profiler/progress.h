/* Moves results along, in the ways that the public calls do not offer. Hold no lock here. */
#ifndef LAP_PROGRESS_H
#define LAP_PROGRESS_H

#include <gpulap/profiler.h>

/* Blocks as gpulap_flush does, but only for the frames before `end`. */
gpulap_status lap_flush_until(gpulap_profiler *profiler, uint64_t end, int64_t timeout_ns);

/* The rest are for a caller that watches a program's WebGPU calls, and so may not poll. */

/* Takes in the results that have come and delivers the frames that are ready, after a poll or
 * submit of the program's has returned. */
void lap_catch_up(gpulap_profiler *profiler);

/* Whether the open frame is being timed by fences, for which a submit polls. */
bool lap_is_fencing(const gpulap_profiler *profiler);

/* Before a wait for the whole queue. At the fence detail it blocks, to see the work finish. */
void lap_watch_queue(gpulap_profiler *profiler);

/* At an exit: ends the open frame, and blocks as gpulap_flush does. Work that outlasts that is
 * delivered as unfinished. From here on the sinks are settled whenever no frame is outstanding. */
void lap_settle_for_exit(gpulap_profiler *profiler, int64_t timeout_ns);

#endif
