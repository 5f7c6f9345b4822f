/* The public inspector: a lap_inspector behind a lock. */
#ifndef LAP_SHARED_H
#define LAP_SHARED_H

#include "inspector/inspector.h"

struct gpulap_inspector {
    lap_mutex mutex; /* Guards `core`. No other lock is taken while it is held. */
    lap_inspector *core;
    lap_names *names;
    gpulap_profiler *profiler; /* That owns it, or NULL. */
    gpulap_info (*describe)(gpulap_profiler *profiler);
};

/* The core's summary, or with `own` one that the caller keeps. */
const gpulap_summary *lap_summarise_shared(gpulap_inspector *inspector, lap_summary *own);

/* Adds an encoding's CPU half, under the observer or, if that has no number, under the plan's id.
 * Fills in the run's observer and number. `timed` says why no GPU half will follow, if none will.
 */
typedef struct lap_node_times {
    const void *source;
    int64_t (*cpu_ns)(const void *source, uint32_t node); /* GPULAP_NO_TIME if it was skipped. */
} lap_node_times;
void lap_observe_run(gpulap_observer observer, lap_graph_run *run, lap_node_times nodes,
                     gpulap_reason timed);

/* Keeps the cause for the findings. */
void lap_note_rejection(gpulap_inspector *inspector, const char *cause);

#endif
