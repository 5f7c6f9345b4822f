/* A program's start-up: its first frames, for as long as it keeps building pipelines. Their length
 * is reported apart, and is no hitch. */
#ifndef LAP_INSPECTOR_START_UP_H
#define LAP_INSPECTOR_START_UP_H

#include "timeline/frame.h"

typedef struct lap_start_up {
    uint64_t frames; /* 0 if the program shows none. */
    uint64_t pipeline_count;
    int64_t ns, pipeline_ns; /* The frames' length, and the part in calls that build. */
    int64_t gpu_ns;          /* GPULAP_NO_TIME if some frame's is not known. So may `ns` be. */
} lap_start_up;

enum {
    /* A build can hold up this many frames after its own. */
    LAP_FRAMES_AFTER_BUILD = 2
};

/* Starts empty when zeroed. */
typedef struct lap_start_up_watch {
    lap_start_up so_far;
    /* As it stood at the last build, and after each frame that worked since. */
    lap_start_up ends[1 + LAP_FRAMES_AFTER_BUILD];
    size_t quiet_frames; /* Those frames. */
    bool over;
} lap_start_up_watch;

void lap_watch_start_up(lap_start_up_watch *watch, const lap_frame *frame,
                        const lap_activities *activities);

/* It takes in the frames after the last build that were longer than `long_ns`. A program that
 * builds through most of its `frames` has none. */
lap_start_up lap_start_up_of(const lap_start_up_watch *watch, uint64_t frames, double long_ns);

#endif
