/* Keeps the longest frames with what happened around them, since which are hitches is known only
 * when there is a usual frame to set them against. */
#ifndef LAP_HITCHES_H
#define LAP_HITCHES_H

#include "timeline/frame.h"

#include <gpulap/findings.h>

enum {
    LAP_KEPT_HITCHES = 128,
    LAP_FRAMES_AROUND = 3
};

typedef struct lap_suspect {
    gpulap_hitch view;
    int64_t gpu_ns; /* The longest of the frames around it: a CPU waits for earlier frames. */
} lap_suspect;

/* Starts empty when zeroed. */
typedef struct lap_hitches {
    lap_suspect recent[LAP_FRAMES_AROUND]; /* Each frame alone, by its number. */
    lap_suspect longest[LAP_KEPT_HITCHES]; /* Longest first. */
    size_t count;
    uint64_t earliest;

} lap_hitches;

/* With a window, frames further back than that are forgotten. */
void lap_hitches_add(lap_hitches *hitches, const lap_frame *frame, const lap_activities *activities,
                     size_t window);

#endif
