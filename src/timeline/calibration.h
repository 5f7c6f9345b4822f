/* Readings of the GPU's clock and the CPU's at one moment, which some drivers give. They relate the
 * two far more closely than submits do (correlation.h). */
#ifndef LAP_TIMELINE_CALIBRATION_H
#define LAP_TIMELINE_CALIBRATION_H

#include "timeline/gpu_clock.h"

enum {
    LAP_KEPT_CALIBRATIONS = 64
};

typedef struct lap_calibration {
    uint64_t tick;
    int64_t cpu_ns;
    int64_t deviation_ns; /* The most that the two readings were apart. */
} lap_calibration;

/* Starts empty when zeroed. */
typedef struct lap_calibrations {
    lap_calibration latest[LAP_KEPT_CALIBRATIONS];
    uint64_t count; /* Ever. */
} lap_calibrations;

void lap_add_calibration(lap_calibrations *calibrations, lap_calibration reading);

/* Bounds on what must be added to a time within `gpu`, on the clock's timeline, to put it on the
 * CPU's clock. They allow for drift since the nearest reading. Without any, they are all of time.
 */
lap_interval lap_calibrated_offset(const lap_calibrations *calibrations, const lap_gpu_clock *clock,
                                   lap_interval gpu);

#endif
