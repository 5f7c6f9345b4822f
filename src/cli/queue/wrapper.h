/* The process that stays with a job, from its ticket to its end. */
#ifndef LAP_CLI_QUEUE_WRAPPER_H
#define LAP_CLI_QUEUE_WRAPPER_H

#include "queue/admission.h"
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
    bool from_terminal, warned, over_budget, told_of_holder;
    int64_t kill_at_ns, stranger_since_ns;
    lap_admission admission;

    uint64_t turns_sampled, turns_reported;
    int64_t waited_ns;    /* Until it last got a lane. */
    lap_samples *samples; /* One for each lap_measure. */
} lap_wrapper;

/* From here signals are heard only within the two calls below. */
void lap_watch_signals(lap_wrapper *wrapper);

typedef enum lap_wait_ending {
    LAP_GOT_LANE,
    LAP_SIGNALLED,
    LAP_WITHIN_HOLDER, /* The job that holds the GPU says that this process is one of its own. */
    LAP_IN_CYCLE       /* The error names it. */
} lap_wait_ending;

/* Blocks. */
lap_wait_ending lap_await_lane(lap_wrapper *wrapper, gpulap_error *error);

/* Starts the job, and blocks until its last process is gone. */
void lap_see_job_through(lap_wrapper *wrapper);

#endif
