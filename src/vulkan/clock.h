/* A device's counter, and its relation to the CPU's clock. With the device's lock. */
#ifndef LAP_VULKAN_CLOCK_H
#define LAP_VULKAN_CLOCK_H

#include <stdint.h>

/* Starts zeroed. */
typedef struct lap_vk_clock {
    uint64_t tick; /* The latest that was widened, and about when it was taken. */
    int64_t cpu_ns;
    uint64_t least_deviation_ns; /* Of any calibration. */
} lap_vk_clock;

struct lap_vk_device;

/* A counter of fewer than 64 bits wraps. This gives a count that does not, for a stamp that was
 * taken at about that time on the CPU's clock. */
uint64_t lap_vk_widen_tick(struct lap_vk_device *device, uint64_t tick, int64_t cpu_ns);

/* Takes the frames' lock, and calibrates them if that is due. */
void lap_vk_calibrate(struct lap_vk_device *device);

#endif
