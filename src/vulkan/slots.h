/* A device's timestamp queries, which are lent out in chunks. Any thread, with any lock. */
#ifndef LAP_VULKAN_SLOTS_H
#define LAP_VULKAN_SLOTS_H

#include "base/memory.h"
#include "base/platform.h"
#include "vulkan/functions.h"

enum {
    LAP_VK_CHUNK_SLOTS = 32
};
#define LAP_VK_NO_SLOT UINT32_MAX

/* Slots are written in order, so the written ones are the first `used`. */
typedef struct lap_vk_chunk {
    VkQueryPool pool;
    uint32_t first, used;
} lap_vk_chunk;

/* A query's result, as Vulkan writes it. */
typedef struct lap_vk_stamp {
    uint64_t tick, available;
} lap_vk_stamp;
#define LAP_VK_STAMP_FLAGS (VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)

typedef struct lap_vk_slots {
    lap_mutex mutex;
    LAP_ARRAY(VkQueryPool) pools;
    LAP_ARRAY(lap_vk_chunk) spare;
} lap_vk_slots;

struct lap_vk_device;

/* Its queries are not reset. False if there is none to be had. */
bool lap_vk_take_chunk(struct lap_vk_device *device, lap_vk_chunk *chunk);
/* No pending work may use it. */
void lap_vk_return_chunk(struct lap_vk_device *device, lap_vk_chunk chunk);
void lap_vk_free_slots(struct lap_vk_device *device);

#endif
