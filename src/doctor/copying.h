/* Measures how fast a kernel can copy memory, and how much of it the caches hold. */
#ifndef LAP_DOCTOR_COPYING_H
#define LAP_DOCTOR_COPYING_H

#include "measured/bandwidth.h"

struct lap_rig;

/* Blocks for up to a few seconds. Zeroed if the device has no room for it, or fails. `floor_ns` is
 * the round trip of a submit of no work. */
lap_bandwidth lap_measure_copying(struct lap_rig *rig, double floor_ns);

enum {
    LAP_COPY_SIZES = 8
};

/* From the rates of copies whose data halves each time, starting at `most_bytes` in a dispatch. */
lap_bandwidth lap_weigh_copies(const double rates[LAP_COPY_SIZES], uint64_t most_bytes);

/* Keeps it for reports. False, with errno set, on failure. */
bool lap_keep_bandwidth(const char *device, lap_bandwidth bandwidth);

#endif
