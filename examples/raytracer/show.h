/* One profiled frame after another. When to draw each is up to the caller. */
#ifndef DEMO_SHOW_H
#define DEMO_SHOW_H

#include "stage.h"

enum {
    FRAMES_IN_FLIGHT = 2
};

typedef struct show {
    stage *set;
    gpulap_profiler *profiler;
    gpulap_ticket tickets[FRAMES_IN_FLIGHT];
    uint64_t frames;
    bool moving; /* With a still camera, the frames add up to one clean picture. */
    double began, readout_due;
    readout words;
} show;

/* Borrows both. The camera moves if there is a window. */
show show_begin(stage *set, gpulap_profiler *profiler);

/* What must be done before the next frame. The CPU prepares one frame while the GPU draws another,
 * and runs no further ahead. */
static inline gpulap_ticket show_next_turn(const show *run) {
    return run->tickets[run->frames % FRAMES_IN_FLIGHT];
}

/* Leaves the target empty when the window cannot be drawn on just now. Complains on failure. */
bool show_acquire(stage *set, image *target);

/* Draws, presents and ends a frame, or complains. */
bool show_draw(show *run, image *target);

#endif
