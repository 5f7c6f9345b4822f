/* For a system that has no queue, where no program is ever part of a job. */
#include "job/job.h"

bool lap_job_is_ours(void) {
    return false;
}

bool gpulap_in_job(void) {
    return false;
}

void lap_job_report(int64_t work_ns, int64_t longest_ns) {
    (void)work_ns, (void)longest_ns;
}

void gpulap_turn(int64_t work_ns, int64_t longest_ns, gpulap_drain drain) {
    (void)work_ns, (void)longest_ns, (void)drain;
}

int64_t gpulap_frozen_ns(void) {
    return 0;
}

uint64_t lap_freeze_mark(void) {
    return 0;
}
