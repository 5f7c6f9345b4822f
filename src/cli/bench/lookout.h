/* Watches for a throttled GPU, and for one that is shared between runs: by the driver's readings
 * where there are some, and by round trips that the doctor's helper makes. Each run's recording
 * tells of sharing within it. */
#ifndef LAP_CLI_BENCH_LOOKOUT_H
#define LAP_CLI_BENCH_LOOKOUT_H

#include "compare/evidence.h"
#include "queue/choice.h"
#include "timeline/sharing.h"

typedef struct lap_rival_signs {
    bool busy, held_up; /* By the driver, and by round trips. */
} lap_rival_signs;

typedef struct lap_lookout {
    lap_gpus gpus;
    const lap_gpu *gpu; /* The one named, or else that of the last run or of the helper; or NULL. */
    size_t users;       /* Processes that had the GPU open when it was last found idle. */
    bool gpu_named, knows_load;
    pid_t helper;              /* 0 if there is none. */
    const lap_gpu *probed_gpu; /* The helper's, or NULL. */
    int socket;
    lap_probe probe;
    double idle_ns;
    bool trips_in_doubt; /* That figure was slow, and may have been taken beside a rival. */
    /* These are of the run in progress. */
    lap_rival_signs before;
    lap_restraints restraints[LAP_MAX_GPUS]; /* All that were seen. */
    lap_sought_device device;
    int64_t use_due_ns;
} lap_lookout;

/* Blocks for a first look. If the GPU was named, its readings count whatever device is used. */
void lap_open_lookout(lap_lookout *lookout, unsigned gpu, bool gpu_named);
void lap_close_lookout(lap_lookout *lookout);

void lap_look_during_run(lap_lookout *lookout);

/* Blocks for another look, and marks the side's last run with what was seen around it. */
void lap_look_after_run(lap_lookout *lookout, lap_side *side);

#endif
