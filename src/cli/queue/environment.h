/* The variables that a job is given. */
#ifndef LAP_CLI_QUEUE_ENVIRONMENT_H
#define LAP_CLI_QUEUE_ENVIRONMENT_H

#include "queue/nesting.h"

/* For a queue that has been joined. The second undoes the first. */
bool lap_set_job_environment(const lap_queue *queue, gpulap_error *error);
void lap_unset_job_environment(void);

/* For a command that runs within that job, whose variables it may have lost on the way. The queue
 * is open. Does nothing if the job's files are not in it. */
void lap_restore_job_environment(const lap_queue *queue, const lap_enclosing_job *job);

#endif
