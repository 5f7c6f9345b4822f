/* The memory that a job shares with its wrapper: the start of the file GPU_QUEUE_TURN names.
 * Nothing here takes a lock, since any of the job's processes may be frozen or killed at any time.
 * Times are on lap_now's clock. */
#ifndef LAP_JOB_PAGE_H
#define LAP_JOB_PAGE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Changes with the layout. A program built for another then turns through the pgpu command. */
#define LAP_PAGE_MAGIC UINT64_C(0x313070616c757067)
#define LAP_NEVER INT64_MAX

enum {
    LAP_KEPT_TURNS = 512
};

typedef struct lap_turn_report {
    int64_t at_ns, gap_ns;
    int64_t work_ns, longest_ns; /* Or GPULAP_NO_TIME. */
} lap_turn_report;

typedef struct lap_job_page {
    uint64_t magic;
    int32_t wrapper;

    /* The wrapper writes these. */
    _Atomic int64_t give_way_at_ns; /* Before this, a turn need not ask. */
    _Atomic int64_t frozen_ns;
    _Atomic uint32_t freeze_edges; /* Rises as a freeze begins and as it ends: odd within one. */
    _Atomic uint32_t answered;
    _Atomic bool ending; /* No turn waits any more. */

    /* The job writes these. */
    _Atomic uint32_t asked;
    _Atomic int64_t last_turn_ns; /* Less the time frozen until then. */
    _Atomic uint64_t turns;
    struct {
        _Atomic uint64_t number; /* From 1; 0 while it is being written. */
        _Atomic int64_t at_ns, gap_ns, work_ns, longest_ns;
    } reports[LAP_KEPT_TURNS];
} lap_job_page;

/* Adds a report, with its figures held to what the time since the last one allows. */
void lap_page_report(lap_job_page *page, int64_t now_ns, int64_t work_ns, int64_t longest_ns);

/* False if that turn, counted from 1, is overwritten or not yet whole. */
bool lap_page_read(const lap_job_page *page, uint64_t number, lap_turn_report *report);

/* Makes a wrapper look at the queue and its page now. Harmless to any other process. */
void lap_ring(int32_t wrapper);

/* Returns when the answer is no longer `seen`, or sooner. */
void lap_page_await_answer(lap_job_page *page, uint32_t seen);

/* Lets every turn up to this one return. */
void lap_page_answer(lap_job_page *page, uint32_t asked);

#endif
