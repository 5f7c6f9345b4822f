/* The jobs that this process is within.
 *
 * Each job's keeper has a notice on its own folder in /proc, and adopts the job's orphans. So a
 * process is within a job exactly when one of its ancestors has such a notice, whatever its
 * environment or its user. The kernel gives a notice's pid, so no other process can forge one. */
#ifndef LAP_QUEUE_NESTING_H
#define LAP_QUEUE_NESTING_H

#include "queue/queue.h"

typedef struct lap_enclosing_job {
    pid_t keeper, wrapper;
    unsigned gpu;
    uint32_t card_id, folder_id, author;
} lap_enclosing_job;

typedef struct lap_enclosing_jobs {
    size_t count;
    lap_enclosing_job items[LAP_MAX_GPUS]; /* The innermost is first. */
} lap_enclosing_jobs;

/* For a keeper, before it starts the job. */
void lap_announce_job(const lap_queue *queue);

/* Found at the first call. */
const lap_enclosing_jobs *lap_find_enclosing_jobs(void);

/* The one that has a lane for this queue's GPU; or NULL. */
const lap_enclosing_job *lap_enclosing_job_of(const lap_queue *queue);

/* A job keeps its lane while one within it has or awaits another GPU. Else its successor could
 * wait for that GPU, whose holder waits for the lane. The first is for the inner job's wrapper, and
 * lasts as long as that does. The second is for the outer job's. */
void lap_tell_enclosing_jobs(const lap_queue *queue);
bool lap_has_nested_job(const lap_queue *queue);

/* Whether this is within a job on that GPU whose keeper has no notice that can be seen: one of
 * pgpu's own queue, or one from outside a sandbox with its own /proc. GPU_QUEUE_PID must name an
 * ancestor that is a wrapper. */
bool lap_is_in_unannounced_job(unsigned gpu);

/* A job that clears its environment loses the way to its user's queues and settings. The first
 * call sets those variables again from the enclosing jobs', and the second unsets them. */
void lap_borrow_user_folders(void);
void lap_return_user_folders(void);

#endif
