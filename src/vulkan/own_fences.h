/* The layer mostly learns that work is done from the program's own waits, which costs nothing. It
 * submits a fence of its own where they are slow to come, and at the fence detail. Unless a
 * function says otherwise, it needs the device's lock. */
#ifndef LAP_VULKAN_OWN_FENCES_H
#define LAP_VULKAN_OWN_FENCES_H

#include "base/memory.h"
#include "vulkan/functions.h"

typedef struct lap_vk_own_fence {
    VkFence handle;
    uint64_t serial; /* Of the batch that it follows. */
} lap_vk_own_fence;

typedef struct lap_vk_own_fences {
    LAP_ARRAY(lap_vk_own_fence) all; /* The pending ones come first, and the oldest leads. */
    size_t pending;
    uint64_t latest_serial;
} lap_vk_own_fences;

struct lap_vk_queue;

/* Whether flights have waited long with nothing to show that they are done. */
bool lap_vk_wants_fence(const struct lap_vk_queue *queue);

/* For the thread that submits: an unsignalled one, or none. Tell of it once it is submitted. */
VkFence lap_vk_spare_fence(struct lap_vk_queue *queue);
void lap_vk_fence_is_submitted(struct lap_vk_queue *queue, VkFence fence);

/* It does not block. Returns false if the device is lost. */
bool lap_vk_poll_own_fences(struct lap_vk_queue *queue);

/* Before the program has the device, and without its lock: finds how soon a fence can come back. */
void lap_vk_find_fence_floor(struct lap_vk_queue *queue);

/* Waits a short while for any that is pending. */
void lap_vk_free_own_fences(struct lap_vk_queue *queue);

#endif
