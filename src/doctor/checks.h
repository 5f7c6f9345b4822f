/* What the doctor measures. A figure that could not be had is NaN. */
#ifndef LAP_DOCTOR_CHECKS_H
#define LAP_DOCTOR_CHECKS_H

#include "measured/bandwidth.h"
#include "timeline/sharing.h"

#include <gpulap/kernel.h>
#include <gpulap/summary.h>

enum {
    LAP_LOADS = 4 /* Each has twice the work of the one before. */
};

typedef struct lap_examination {
    gpulap_info info;
    bool stamped; /* Its timestamps gave times. */

    /* How far the GPU's clock moved for each second of the CPU's; bounds, not an interval. */
    gpulap_estimate pace;
    double offset_uncertainty_ns;
    gpulap_estimate stamp_cost_ns;

    double load_ns[LAP_LOADS]; /* By stamps if there are any, else by fences. */
    double bend;      /* The greatest share by which one lies off the line between the outer two. */
    double agreement; /* The heaviest load by stamps, over the same by a fence. */

    /* A short pass follows a long one that it does not depend on. Both are shares of the long one.
     */
    double overlap;   /* How long before the long one's end the short one's first stamp came. */
    double inherited; /* How long the short one read. */

    lap_bandwidth copying;

    lap_round_trips trips;
    double busy_percent; /* Before the doctor began. */
    bool knows_restraints, throttled, power_capped;
} lap_examination;

struct lap_rig;

/* Blocks for a few seconds. False if the device failed. The info's strings are the rig's. */
bool lap_examine(struct lap_rig *rig, unsigned gpu, bool gpu_named, lap_examination *found);

#endif
