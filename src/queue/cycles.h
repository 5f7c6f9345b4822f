/* A job that runs another on a second GPU holds one while it waits for the other. Several such jobs
 * can wait for each other for good. */
#ifndef LAP_QUEUE_CYCLES_H
#define LAP_QUEUE_CYCLES_H

#include "queue/queue.h"

/* One job that holds a card, and waits for another. */
typedef struct lap_want {
    uint32_t job, held_card, wanted_card;
    unsigned held_gpu;
    int blockers;  /* How many of the wanted card's holders must stay, to keep it waiting. */
    bool may_fail; /* What waits has not started. */
} lap_want;

/* Whether `own` is on a cycle that nothing else can break, and is the one on it that is to fail.
 * Lists the GPUs that the cycle's jobs hold, from its own. Reorders the wants, which include it. */
size_t lap_find_cycle(lap_want *wants, size_t count, lap_want own, unsigned gpus[LAP_MAX_GPUS]);

/* For a wrapper, each time that it has looked at its queue: tells others what the jobs around it
 * wait for. Fails, naming the cycle, if this job is to give up. */
bool lap_check_for_cycle(lap_queue *queue, gpulap_error *error);

#endif
