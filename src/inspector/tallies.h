/* What became of a row's calls: over the whole run, and over a rolling window of frames. */
#ifndef LAP_INSPECTOR_TALLIES_H
#define LAP_INSPECTOR_TALLIES_H

#include "timeline/series.h"

typedef struct lap_calls {
    uint64_t calls, measured;
    union {
        uint64_t references; /* Of a row: calls that a reference frame left unstamped. */
        uint64_t framed;     /* Of frames: those that shares are taken from. */
    };
    double framed_ns;  /* The time in frames that shares are taken from. */
    double control_ns; /* For a graph: the part of that in runs whose nodes have no rows. */
} lap_calls;

/* Starts empty when zeroed. */
typedef struct lap_tallies {
    lap_calls all;
    lap_calls *frames; /* One for each frame of the window, by its number; or NULL. */
    uint64_t latest;   /* The number of the frame that was last added to. */
} lap_tallies;

/* `frame` numbers the sampled frames, and never falls. */
void lap_tallies_add(lap_tallies *tallies, lap_sampling *sampling, uint64_t frame, lap_calls more);

void lap_tallies_merge(lap_tallies *tallies, lap_sampling *sampling, const lap_tallies *other);

/* Over the window that ends with that frame; or over the whole run, if there is no window. */
lap_calls lap_recent_calls(const lap_tallies *tallies, const lap_sampling *sampling,
                           uint64_t frame);

#endif
