/* Answers the flights whose work is done. It never blocks. With the device's lock. */
#ifndef LAP_VULKAN_COLLECT_H
#define LAP_VULKAN_COLLECT_H

#include "vulkan/device.h"

typedef enum lap_vk_urgency {
    LAP_VK_WHEN_SEEN_DONE,
    LAP_VK_WHEN_STAMPED, /* Also those whose stamps are all there, though no wait has shown it. */
    LAP_VK_AT_LAST       /* The rest are given up. */
} lap_vk_urgency;

/* Returns whether none is left unanswered. It may find that the device is lost. */
bool lap_vk_collect(lap_vk_device *device, lap_vk_urgency urgency);

#endif
