/* What the Pacer asks of a pace. */
#ifndef LAP_PACE_PACE_H
#define LAP_PACE_PACE_H

#include "pace/clock.h"

/* A software device can take this long over one submission. */
#define LAP_PACE_PATIENCE_NS (120 * GPULAP_SECOND)

/* With the defaults filled in. */
const gpulap_pace_options *lap_pace_options(const gpulap_pace *pace);

/* The system's for NULL. */
const gpulap_frame_clock *lap_pace_clock(const gpulap_pace *pace);

/* Counts work that is no frame, and takes any turn that is due, with one more drain. The time since
 * the last call, and the profiler's frames in it, are not counted again. */
void lap_pace_add_work(gpulap_pace *pace, int64_t work_ns, gpulap_drain drain);

#endif
