/* What the panels draw (docs/reference/panels.md), from a running profiler.
 *
 * Each text is UTF-8 JSON for a panel's `data`. The profiler owns it, and the next call of either
 * kind replaces it, so call these from one thread. None blocks on the GPU. */
#ifndef GPULAP_PANELS_H
#define GPULAP_PANELS_H

#include "profiler.h"

#ifdef __cplusplus
extern "C" {
#endif

/* gpulap_live's figures, with the frames of its window: the newest and the slowest, if they hold
 * over some 2,000 spans. Frames are kept from the first call on. It is cheap enough for a few calls
 * a second. NULL when out of memory. */
GPULAP_API const char *gpulap_panel_data(gpulap_profiler *profiler);

/* Starts keeping the frames delivered from now on, for gpulap_run_data. That takes 16 bytes a span
 * and some 150 a frame, until the profiler is destroyed. A second call changes nothing. */
GPULAP_API gpulap_status gpulap_keep_run(gpulap_profiler *profiler);

/* All of those frames, as `gpulap report --html` would show their recording. NULL before
 * gpulap_keep_run, or when out of memory. */
GPULAP_API const char *gpulap_run_data(gpulap_profiler *profiler);

#ifdef __cplusplus
}
#endif
#endif
