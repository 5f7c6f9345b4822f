/* A queue as it stands, for gpulap status. A figure that is not known is negative. */
#ifndef LAP_QUEUE_SNAPSHOT_H
#define LAP_QUEUE_SNAPSHOT_H

#include "queue/queue.h"
#include "queue/sensors.h"

typedef struct lap_job_status {
    lap_ticket ticket;
    lap_description description;
    const char *state, *waits_for; /* The second is NULL for a holder. */
    const char *why;               /* Or NULL. */
    int64_t since_unix_ms, budget_ns, ran_ns, over_ns, frozen_ns, waited_ns;
    bool has_turned;
    int64_t longest_gap_ns, mean_work_ns, longest_ns; /* Of recent turns. */
} lap_job_status;

typedef struct lap_outsider {
    lap_gpu_user user;
    char name[32];   /* Empty if the process is hidden. */
    int64_t percent; /* Its share of the GPU's time, if that was asked for. */
} lap_outsider;

typedef struct lap_snapshot {
    unsigned gpu;
    bool paused;
    lap_card card;
    bool held_elsewhere; /* By another queue or program. */
    lap_card_holder holder;
    lap_job_status *jobs; /* Holders, then waiters in their order. The caller frees them. */
    size_t job_count;
    lap_gpu_reading reading;
    bool outsiders_known;
    size_t outsider_count;
    lap_outsider outsiders[LAP_MAX_GPU_USERS];
} lap_snapshot;

/* Makes no queue where there is none. Outsiders' shares may take a tenth of a second more. */
bool lap_take_snapshot(lap_snapshot *snapshot, unsigned gpu, bool with_shares, gpulap_error *error);

#endif
