#include "vulkan/clock.h"

#include "frames/timing.h"
#include "vulkan/device.h"

#include <math.h>

enum {
    /* A reading is looser if the thread is held up during it, so the best of a few is kept. */
    MOST_READINGS = 8
};

uint64_t lap_vk_widen_tick(lap_vk_device *device, uint64_t tick, int64_t cpu_ns) {
    lap_vk_clock *clock = &device->clock;
    if (device->features.tick_bits >= 64)
        return tick;
    uint64_t turn = UINT64_C(1) << device->features.tick_bits;
    tick &= turn - 1;
    if (clock->tick == 0) {
        /* A whole turn is added, so that an earlier stamp has room below it. */
        clock->tick = turn + tick;
    } else {
        double passed = (double)(cpu_ns - clock->cpu_ns) / device->frames.device.tick_ns;
        uint64_t earliest = clock->tick + (uint64_t)llround(passed) - turn / 2;
        clock->tick = earliest + ((tick - earliest) & (turn - 1));
    }
    clock->cpu_ns = cpu_ns;
    return clock->tick;
}

void lap_vk_calibrate(lap_vk_device *device) {
    static const VkCalibratedTimestampInfoEXT domains[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL,
         VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT}};
    lap_frames *frames = &device->frames;
    if (!device->features.calibrates || frames->fenced)
        return;
    lap_lock(&frames->mutex);
    bool due = lap_frames_calibration_is_due(frames);
    lap_unlock(&frames->mutex);
    uint64_t best[2] = {0}, least = UINT64_MAX, known = device->clock.least_deviation_ns;
    for (int reading = 0; due && reading < MOST_READINGS && least > known + known / 8; reading++) {
        uint64_t both[2], deviation;
        if (device->next.GetCalibratedTimestampsEXT(device->handle, 2, domains, both, &deviation) ==
                VK_SUCCESS &&
            deviation < least) {
            least = deviation;
            memcpy(best, both, sizeof best);
        }
    }
    if (least > INT32_MAX)
        return;
    device->clock.least_deviation_ns = known ? LAP_MIN(known, least) : least;
    int64_t cpu_ns = (int64_t)best[1];
    lap_lock(&frames->mutex);
    lap_frames_calibrate(frames, lap_vk_widen_tick(device, best[0], cpu_ns), cpu_ns,
                         (int64_t)least);
    lap_unlock(&frames->mutex);
}
