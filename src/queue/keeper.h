/* The process between a wrapper and its job. Every descendant of the job stays below it. It kills
 * them when the job or the wrapper ends, and only then releases the lane. */
#ifndef LAP_QUEUE_KEEPER_H
#define LAP_QUEUE_KEEPER_H

#include "queue/queue.h"

#include <signal.h>

/* How long a job has to end once it is told to. */
#define LAP_GRACE_NS (2 * GPULAP_SECOND)

typedef struct lap_launch {
    char **command;
    /* What the wrapper was started with, and so what the job gets. */
    sigset_t blocked;
    bool ignores_children;
} lap_launch;

/* For the process that is about to become the job. */
void lap_restore_signals(const lap_launch *launch);

/* Starts the keeper, which starts the job. Returns its pid, or -1 with the cause in errno. Its
 * findings are in the queue's record once it has ended. */
pid_t lap_start_keeper(lap_queue *queue, const lap_launch *launch);

#endif
