/* Judges from a GPU's usage whether another program worked on it while a device made its frames. */
#ifndef LAP_QUEUE_RIVALS_H
#define LAP_QUEUE_RIVALS_H

#include "queue/usage.h"

#include <gpulap/summary.h>

/* Some frames in a row, about a tenth of a second of them. Times are lap_now's. */
typedef struct lap_frame_period {
    int64_t begin_ns, end_ns;
    uint64_t frames;
} lap_frame_period;

typedef LAP_ARRAY(lap_frame_period) lap_frame_periods;

typedef struct lap_sharing_verdict {
    gpulap_sharing sharing;
    double fraction;
    char rivals[200]; /* As gpulap_info has them, but empty for none. */
    /* A sample of the GPU without the command's work could still show a rival. */
    bool wants_sample_after;
} lap_sharing_verdict;

typedef struct lap_own_work {
    const lap_frame_period *periods; /* The device's, in order. */
    size_t period_count;
    size_t processes; /* Of the command, that have made a device. */
    int64_t ended_ns; /* When the command did; 0 while it runs. */
} lap_own_work;

lap_sharing_verdict lap_judge_sharing(const lap_gpu_usage *usage, lap_own_work own);

#endif
