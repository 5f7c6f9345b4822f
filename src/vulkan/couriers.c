#include "vulkan/couriers.h"

#include "vulkan/queue.h"

#include <stdlib.h>

enum {
    /* Each takes an allocation, and a device may allow the program no more than 4,096. */
    MOST_COURIERS = 1024,
    MOST_ON_HARDWARE = 128,
    LEAST_STAMPS = 256
};

static bool make_room(const lap_vk_device *device, lap_vk_courier *courier, size_t count) {
    return count * sizeof(lap_vk_stamp) <= courier->stamps.size ||
           lap_vk_remake_host_buffer(device, &courier->stamps,
                                     LAP_MAX(2 * count, LEAST_STAMPS) * sizeof(lap_vk_stamp));
}

static lap_vk_courier *idle_courier(lap_vk_queue *queue) {
    lap_vk_couriers *all = &queue->couriers;
    lap_vk_courier *courier = all->first;
    while (courier && courier->busy)
        courier = courier->next;
    uint32_t most = queue->device->features.lavapipe ? MOST_COURIERS : MOST_ON_HARDWARE;
    if (!courier && all->count < most && (courier = calloc(1, sizeof *courier))) {
        courier->next = all->first;
        all->first = courier;
        all->count++;
    }
    if (courier && !courier->commands)
        courier->commands = lap_vk_own_buffer(queue);
    return courier && courier->commands ? courier : NULL;
}

static void add_barrier(const lap_vk_device *device, VkCommandBuffer commands,
                        VkPipelineStageFlags source, VkPipelineStageFlags destination,
                        VkAccessFlags access) {
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                              access};
    device->next.CmdPipelineBarrier(commands, source, destination, 0, 1, &memory, 0, NULL, 0, NULL);
}

/* The copies follow a barrier, and do not wait for their queries: a wait could hang the device. */
static bool record(const lap_vk_device *device, const lap_vk_courier *courier,
                   const lap_vk_part *parts, const lap_vk_part *end) {
    VkCommandBuffer commands = courier->commands;
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (device->next.BeginCommandBuffer(commands, &info) != VK_SUCCESS)
        return false;
    add_barrier(device, commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
    for (const lap_vk_part *part = parts; part < end; part++) {
        size_t count = lap_vk_needs_courier(part) ? part->template->chunks.count : 0;
        for (size_t index = 0; index < count; index++) {
            lap_vk_chunk chunk = part->template->chunks.items[index];
            size_t at = part->first_stamp - parts->first_stamp + index * LAP_VK_CHUNK_SLOTS;
            device->next.CmdCopyQueryPoolResults(commands, chunk.pool, chunk.first, chunk.used,
                                                 courier->stamps.buffer, at * sizeof(lap_vk_stamp),
                                                 sizeof(lap_vk_stamp), LAP_VK_STAMP_FLAGS);
        }
    }
    add_barrier(device, commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                VK_ACCESS_HOST_READ_BIT);
    return device->next.EndCommandBuffer(commands) == VK_SUCCESS;
}

VkCommandBuffer lap_vk_send_courier(lap_vk_queue *queue, lap_vk_flight *flight, size_t first) {
    while (first < flight->parts.count && !lap_vk_needs_courier(&flight->parts.items[first]))
        first++;
    if (first == flight->parts.count)
        return NULL;
    lap_vk_part *parts = flight->parts.items + first;
    const lap_vk_part *end = flight->parts.items + flight->parts.count;
    size_t count = flight->stamps.count - parts->first_stamp;
    lap_vk_courier *courier = idle_courier(queue);
    if (!courier || !make_room(queue->device, courier, count) ||
        !record(queue->device, courier, parts, end))
        return NULL;
    lap_vk_stamp *stamps = memset(courier->stamps.bytes, 0, count * sizeof *stamps);
    courier->busy = true;
    for (lap_vk_part *part = parts; part < end; part++) {
        if (lap_vk_needs_courier(part)) {
            part->courier = courier;
            part->copy = stamps + (part->first_stamp - parts->first_stamp);
        }
    }
    return courier->commands;
}

void lap_vk_free_couriers(lap_vk_queue *queue) {
    for (lap_vk_courier *courier = queue->couriers.first, *next; courier; courier = next) {
        next = courier->next;
        lap_vk_free_host_buffer(queue->device, &courier->stamps);
        free(courier);
    }
}
