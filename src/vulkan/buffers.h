/* The program's buffers, and its views of them. */
#ifndef LAP_VULKAN_BUFFERS_H
#define LAP_VULKAN_BUFFERS_H

#include "vulkan/device.h"
#include "watch/bound_set.h"

typedef struct lap_vk_range {
    uint64_t buffer, offset;
    uint64_t bytes; /* Or VK_WHOLE_SIZE, for the rest of the buffer. */
} lap_vk_range;

/* These two take no lock. */
lap_bound lap_vk_bound_range(lap_vk_device *device, lap_vk_range range);
lap_bound lap_vk_bound_buffer_view(lap_vk_device *device, uint64_t view);

/* Takes the objects' lock. */
void lap_vk_label_buffer(lap_vk_device *device, uint64_t id, const char *label);

#endif
