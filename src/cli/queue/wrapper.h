/* The process that stays with a job, from its ticket to its end. */
#ifndef LAP_CLI_QUEUE_WRAPPER_H
#define LAP_CLI_QUEUE_WRAPPER_H

#include "queue/history.h"
#include "queue/keeper.h"
#include "queue/lane.h"
#include "queue/witness.h"

typedef struct lap_wrapper {
    lap_queue_lane lane;
    lap_launch launch;
    sigset_t watched;
    lap_witness witness; /* While the job runs. */

    int signal; /* The first that told it to end, or 0. */
    bool from_terminal, warned, over_budget;
    int64_t kill_at_ns;

    uint64_t turns_sampled;
    lap_samples *samples; /* One for each lap_measure. */
} lap_wrapper;

/* From here signals are heard only within the two calls below. */
void lap_watch_signals(lap_wrapper *wrapper);

/* Blocks. False if a signal ended the wait. */
bool lap_await_lane(lap_wrapper *wrapper);

/* Starts the job, and blocks until its last process is gone. */
void lap_see_job_through(lap_wrapper *wrapper);

#endif
