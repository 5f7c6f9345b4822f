/* The public inspector: a lap_inspector behind a lock. */
#ifndef LAP_LIBRARY_INSPECTOR_H
#define LAP_LIBRARY_INSPECTOR_H

#include "base/forks.h"
#include "base/names.h"
#include "frames/frames.h"
#include "inspector/inspector.h"

struct gpulap_inspector {
    uint32_t generation;
    lap_mutex mutex; /* Guards `core`. No other lock is taken while it is held. */
    lap_inspector *core;
    lap_names *names;
    lap_frames *frames; /* Those that it is a sink of, or NULL. */
};

/* The core's summary, or with `own` one that the caller keeps. */
const gpulap_summary *lap_summarise_shared(gpulap_inspector *inspector, lap_summary *own);

/* Adds an encoding's CPU half, under the observer or, if that has no number, under the plan's id.
 * Fills in the run's observer and number. `timed` says why no GPU half will follow, if none will.
 */
void lap_observe_run(gpulap_observer observer, lap_graph_run *run, lap_node_times nodes,
                     gpulap_reason timed);

/* The observer itself, unless its inspector is gone: then one that records nothing, of
 * `otherwise`, which may be NULL. */
gpulap_observer lap_safe_observer(gpulap_observer observer, gpulap_inspector *otherwise);

/* Whether the observer is for this plan's id, or records nothing anyway. */
bool lap_observer_fits(gpulap_observer observer, const gpulap_plan *plan);

/* Keeps it for the findings, and for the recording. The inspector may be NULL. */
void lap_remark_on(gpulap_inspector *inspector, gpulap_activity activity, const char *text);
/* The same for a refusal's message, without the advice that ends it. */
void lap_note_rejection(gpulap_inspector *inspector, const char *message);

/* For the findings, and its profiler's log and recording. One that the inspector has heard before
 * is ignored, as is a NULL inspector. Any thread, with no lock held. */
void lap_tell_refusal(gpulap_inspector *inspector, const lap_refusal *refusal);

#endif
