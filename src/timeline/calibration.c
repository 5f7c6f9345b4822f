#include "timeline/calibration.h"

#include <math.h>

/* A tick period that is wrong by more than this is found out, and corrected. */
static const double most_drift = 0.05;

void lap_add_calibration(lap_calibrations *calibrations, lap_calibration reading) {
    calibrations->latest[calibrations->count++ % LAP_KEPT_CALIBRATIONS] = reading;
}

static double offset_of(const lap_gpu_clock *clock, lap_calibration reading) {
    return (double)reading.cpu_ns - lap_gpu_clock_place(clock, reading.tick);
}

/* The most that the offset changes in a nanosecond of the GPU's, by the oldest reading and the
 * newest. */
static double drift_of(const lap_calibrations *calibrations, const lap_gpu_clock *clock) {
    uint64_t kept = LAP_MIN(calibrations->count, LAP_KEPT_CALIBRATIONS);
    lap_calibration oldest =
                        calibrations->latest[(calibrations->count - kept) % LAP_KEPT_CALIBRATIONS],
                    newest =
                        calibrations->latest[(calibrations->count - 1) % LAP_KEPT_CALIBRATIONS];
    double apart =
        lap_gpu_clock_place(clock, newest.tick) - lap_gpu_clock_place(clock, oldest.tick);
    if (apart <= 0)
        return most_drift;
    double change = fabs(offset_of(clock, newest) - offset_of(clock, oldest));
    double doubt = (double)(oldest.deviation_ns + newest.deviation_ns);
    return (change + doubt) / apart;
}

lap_interval lap_calibrated_offset(const lap_calibrations *calibrations, const lap_gpu_clock *clock,
                                   lap_interval gpu) {
    double offset = 0, doubt = INFINITY,
           drift = calibrations->count ? drift_of(calibrations, clock) : 0;
    /* From the newest back, until they only get further from the work. */
    for (uint64_t age = 1; age <= LAP_MIN(calibrations->count, LAP_KEPT_CALIBRATIONS); age++) {
        lap_calibration reading =
            calibrations->latest[(calibrations->count - age) % LAP_KEPT_CALIBRATIONS];
        double at = lap_gpu_clock_place(clock, reading.tick);
        double furthest = fmax(fabs(at - (double)gpu.begin), fabs(at - (double)gpu.end));
        double its_doubt = (double)reading.deviation_ns + drift * furthest;
        if (its_doubt < doubt) {
            doubt = its_doubt;
            offset = offset_of(clock, reading);
        }
        if (at < (double)gpu.begin)
            break;
    }
    if (!(fabs(offset) + doubt < 0x1p62))
        return (lap_interval){INT64_MIN, INT64_MAX};
    return (lap_interval){(int64_t)floor(offset - doubt), (int64_t)ceil(offset + doubt)};
}
