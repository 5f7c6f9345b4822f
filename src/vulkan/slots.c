#include "vulkan/slots.h"

#include "vulkan/device.h"

#include <stdlib.h>

enum {
    POOL_CHUNKS = 64,
    MOST_POOLS = 256
};

static bool add_pool(lap_vk_device *device) {
    lap_vk_slots *slots = &device->slots;
    size_t count = slots->pools.count + 1;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = POOL_CHUNKS * LAP_VK_CHUNK_SLOTS};
    VkQueryPool pool;
    /* With room for every chunk, returning one cannot fail. */
    if (count > MOST_POOLS || !LAP_RESERVE(&lap_vk_heap, slots->pools, count) ||
        !LAP_RESERVE(&lap_vk_heap, slots->spare, count * POOL_CHUNKS) ||
        device->next.CreateQueryPool(device->handle, &info, NULL, &pool) != VK_SUCCESS)
        return false;
    slots->pools.items[slots->pools.count++] = pool;
    for (uint32_t index = POOL_CHUNKS; index-- > 0;)
        slots->spare.items[slots->spare.count++] =
            (lap_vk_chunk){pool, index * LAP_VK_CHUNK_SLOTS, 0};
    return true;
}

bool lap_vk_take_chunk(lap_vk_device *device, lap_vk_chunk *chunk) {
    lap_vk_slots *slots = &device->slots;
    lap_lock(&slots->mutex);
    bool found = slots->spare.count > 0 || add_pool(device);
    if (found)
        *chunk = slots->spare.items[--slots->spare.count];
    lap_unlock(&slots->mutex);
    return found;
}

void lap_vk_return_chunk(lap_vk_device *device, lap_vk_chunk chunk) {
    lap_vk_slots *slots = &device->slots;
    lap_lock(&slots->mutex);
    slots->spare.items[slots->spare.count++] = (lap_vk_chunk){chunk.pool, chunk.first, 0};
    lap_unlock(&slots->mutex);
}

void lap_vk_free_slots(lap_vk_device *device) {
    lap_vk_slots *slots = &device->slots;
    for (size_t index = 0; index < slots->pools.count; index++)
        device->next.DestroyQueryPool(device->handle, slots->pools.items[index], NULL);
    free(slots->pools.items);
    free(slots->spare.items);
}
