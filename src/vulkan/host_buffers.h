/* A buffer of the layer's own, which the GPU copies to and the host then reads. */
#ifndef LAP_VULKAN_HOST_BUFFERS_H
#define LAP_VULKAN_HOST_BUFFERS_H

#include "vulkan/functions.h"

#include <stdbool.h>
#include <stddef.h>

/* It starts zeroed. */
typedef struct lap_vk_host_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *bytes; /* Mapped, and coherent. */
    size_t size;
} lap_vk_host_buffer;

struct lap_vk_device;

/* Replaces it with one of this size. Free it even if this fails. */
bool lap_vk_remake_host_buffer(const struct lap_vk_device *device, lap_vk_host_buffer *made,
                               size_t size);
void lap_vk_free_host_buffer(const struct lap_vk_device *device, lap_vk_host_buffer *gone);

#endif
