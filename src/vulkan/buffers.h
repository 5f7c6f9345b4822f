/* The program's buffers, and its views of them. */
#ifndef LAP_VULKAN_BUFFERS_H
#define LAP_VULKAN_BUFFERS_H

#include "vulkan/memory.h"
#include "watch/bound_set.h"

typedef struct lap_vk_buffer {
    lap_vk_object object;
    uint64_t bytes;
    VkBufferUsageFlags usage;
    bool sparse;
    lap_vk_tenant tenant;
} lap_vk_buffer;

typedef struct lap_vk_range {
    uint64_t buffer, offset;
    uint64_t bytes; /* Or VK_WHOLE_SIZE, for the rest of the buffer. */
} lap_vk_range;

/* These four take no lock. This gives 0 for a buffer that is not known. */
uint64_t lap_vk_bytes_from(lap_vk_device *device, uint64_t id, uint64_t offset);

static inline lap_bound lap_vk_bound_range(lap_vk_device *device, lap_vk_range range) {
    if (range.bytes == VK_WHOLE_SIZE)
        range.bytes = lap_vk_bytes_from(device, range.buffer, range.offset);
    uint64_t key = lap_hash_word(lap_hash_word(0, range.buffer), range.offset);
    return (lap_bound){.key = lap_hash_word(key, range.bytes), .bytes = range.bytes};
}

lap_bound lap_vk_bound_buffer_view(lap_vk_device *device, uint64_t view);
/* Of a view that is not known, no such buffer is. */
lap_vk_range lap_vk_range_of_view(lap_vk_device *device, uint64_t view);

/* Takes the objects' lock. */
void lap_vk_label_buffer(lap_vk_device *device, uint64_t id, const char *label);

#endif
