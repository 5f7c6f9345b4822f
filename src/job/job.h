/* What the rest of the library asks about the job that this process belongs to. Any thread. */
#ifndef LAP_JOB_JOB_H
#define LAP_JOB_JOB_H

#include <gpulap/job.h>

/* Whether the job is one of gpulap run's, whose turns start no process. */
bool lap_job_is_ours(void);

/* Reports work without offering the GPU, where the queue allows that. */
void lap_job_report(int64_t work_ns, int64_t longest_ns);

/* Changes with each freeze, and is odd during one. Always 0 outside a job. */
uint64_t lap_freeze_mark(void);

static inline bool lap_frozen_since(uint64_t mark) {
    return mark % 2 != 0 || lap_freeze_mark() != mark;
}

#endif
