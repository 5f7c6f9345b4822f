/* A program's side of the queue for a shared GPU (docs/reference/queue.md). Under gpulap run, these
 * calls work within the process. Under pgpu they use its command and its file. Anywhere else they
 * do nothing. The first call reads the environment, once. Any thread may call them. */
#ifndef GPULAP_JOB_H
#define GPULAP_JOB_H

#include "frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Blocks until the GPU has finished all that the program submitted. All zeros does nothing. */
typedef struct gpulap_drain {
    void (*wait)(void *user);
    void *user;
} gpulap_drain;

/* Whether this process belongs to a queued job. */
GPULAP_API bool gpulap_in_job(void);

/* Reports the GPU work since the last turn and its longest submission, either of which may be
 * GPULAP_NO_TIME, and offers the GPU to other jobs. If one is due, this drains and then BLOCKS
 * until the GPU is this job's again. Under pgpu it always drains, and blocks on a child process. */
GPULAP_API void gpulap_turn(int64_t work_ns, int64_t longest_ns, gpulap_drain drain);

/* All the time that this job has spent frozen or waiting in turns; 0 outside a job. */
GPULAP_API int64_t gpulap_frozen_ns(void);

#ifdef __cplusplus
}
#endif
#endif
