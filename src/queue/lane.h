/* A wrapper's part in sharing: it takes a lane, answers its job's turns, and freezes the job. */
#ifndef LAP_QUEUE_LANE_H
#define LAP_QUEUE_LANE_H

#include "queue/processes.h"
#include "queue/queue.h"

/* How long an outranked job has to take a turn before it is frozen, under the PREEMPT setting. */
#define LAP_PREEMPT_AFTER_NS GPULAP_SECOND

/* Zeroed but for the queue, which is joined, at first. */
typedef struct lap_queue_lane {
    lap_queue *queue;
    pid_t keeper;
    lap_processes frozen;
    int64_t frozen_since_ns, outranked_since_ns; /* Or 0. */
    int64_t gave_way;
    LAP_ARRAY(uint64_t)
    met; /* The arrivals of jobs that held a lane beside it. Its user frees them. */
} lap_queue_lane;

/* Does whatever is due now. Returns whether the job holds a lane. Takes the queue's lock. */
bool lap_tend_lane(lap_queue_lane *lane);

/* These bound time that the job is not charged with. Neither nests. The second lets the job run on
 * from a turn or from pre-emption, and returns how long it was held. */
void lap_begin_freeze(lap_queue_lane *lane);
int64_t lap_end_freeze(lap_queue_lane *lane);

#endif
