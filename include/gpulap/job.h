/* A program's side of the queue for a shared GPU (docs/reference/queue.md). Under gpulap run, these
 * calls work within the process. Under pgpu, they use pgpu's command and its file. Anywhere else,
 * they do nothing. The first call reads the environment. Any thread may call them. */
#ifndef GPULAP_JOB_H
#define GPULAP_JOB_H

#include "frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A callback that blocks until the GPU has finished all that the program submitted. A zeroed struct
 * does nothing. */
typedef struct gpulap_drain {
    void (*wait)(void *user);
    void *user;
} gpulap_drain;

/* Whether this process belongs to a queued job. */
GPULAP_API bool gpulap_in_job(void);

/* Reports the GPU time since the last turn and the longest submit in that time, and offers the GPU
 * to other jobs. Either time may be GPULAP_NO_TIME. If another job's turn is due, this calls the
 * drain and then BLOCKS until this job has the GPU again. Under pgpu, it always calls the drain,
 * and blocks on a child process. */
GPULAP_API void gpulap_turn(int64_t work_ns, int64_t longest_ns, gpulap_drain drain);

/* All the time that this job has spent frozen or waiting in turns; 0 outside a job. */
GPULAP_API int64_t gpulap_frozen_ns(void);

#ifdef __cplusplus
}
#endif
#endif
