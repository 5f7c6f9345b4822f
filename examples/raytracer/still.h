/* One heavy picture, drawn in slices short enough to share the GPU. */
#ifndef DEMO_STILL_H
#define DEMO_STILL_H

#include "stage.h"

#include <signal.h>

/* Adds up this many frames, or those until *interrupted, and says how they were sliced. Each slice
 * is one of the profiler's frames. Complains on failure. */
bool still_draw(stage *set, uint32_t frames, gpulap_profiler *profiler, gpulap_pace *pace,
                const volatile sig_atomic_t *interrupted);

#endif
