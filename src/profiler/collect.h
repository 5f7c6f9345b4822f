/* Fetches the device's answers, in the order of submission. Hold no lock here. */
#ifndef LAP_COLLECT_H
#define LAP_COLLECT_H

#include <gpulap/profiler.h>

/* Takes in whatever results have come. `alive` spares asking the device whether it is lost. */
void lap_collect(gpulap_profiler *profiler, bool alive);

/* Gives up on everything in flight. */
void lap_collect_nothing_more(gpulap_profiler *profiler);

#endif
