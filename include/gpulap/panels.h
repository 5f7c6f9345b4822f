/* Data for the panels (docs/reference/panels.md), from a running profiler.
 *
 * Each text is UTF-8 JSON for a panel's `data`. The profiler owns the text, and the next call of
 * gpulap_panel_data or gpulap_run_data replaces it, so call these from one thread. No call blocks
 * on the GPU. */
#ifndef GPULAP_PANELS_H
#define GPULAP_PANELS_H

#include "profiler.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns gpulap_live's figures, and the frames of its window. If those frames hold over about
 * 2,000 spans, only the newest and the slowest are included. Frames are kept from the first call
 * on. It is cheap enough to call a few times a second. Returns NULL when out of memory. */
GPULAP_API const char *gpulap_panel_data(gpulap_profiler *profiler);

/* Keeps every frame that is delivered from now on, for gpulap_run_data. That takes 16 bytes per
 * span and about 150 per frame, until the profiler is destroyed. A second call changes nothing. */
GPULAP_API gpulap_status gpulap_keep_run(gpulap_profiler *profiler);

/* Returns all the kept frames, as `gpulap report --html` would show them. Returns NULL before
 * gpulap_keep_run, or when out of memory. */
GPULAP_API const char *gpulap_run_data(gpulap_profiler *profiler);

#ifdef __cplusplus
}
#endif
#endif
