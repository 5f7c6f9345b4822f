/* All the time that one scope took in one run: its start and its slow frames too. */
#ifndef LAP_COMPARE_TOTAL_H
#define LAP_COMPARE_TOTAL_H

#include "timeline/level.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    LAP_LAST_FRAMES = 32,
    LAP_MILESTONES = 16
};

/* Zeroed, it is unknown, as in a baseline that kept only levels. */
typedef struct lap_total {
    uint64_t frames;   /* Of its device, with the scope or without. */
    double ns;         /* The mean over them. */
    double start_ns;   /* In all, what the warm-up frames took beyond the level. */
    bool ceases;       /* It does not run in the second half. */
    double slowest_ns; /* One frame's, between the warm-up and the last tenth. */
    double stamps_ns;  /* How much of `ns` gpulap's stamps are; NaN without reference frames. */
    double pair_ns;    /* What one pass's stamps cost, in it and beside it; or 0, likewise. */
    /* What `ns` may lack: reference frames were slow, and no stamped frame shows in which pass. */
    double unseen_ns;
    double stretches[LAP_STRETCHES]; /* The mean of each eighth of the frames that have it. */
    /* The share of all its time that it had taken by the end of each sixteenth of the run. */
    double progress[LAP_MILESTONES];
    /* The run's last frames, from the end backward, so that it can be cut to another's length. */
    float last[LAP_LAST_FRAMES];
    size_t last_count;
} lap_total;

#endif
