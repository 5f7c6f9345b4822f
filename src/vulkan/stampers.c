#include "vulkan/stampers.h"

#include "vulkan/queue.h"
#include "vulkan/stamps.h"

#include <stdlib.h>

enum {
    MOST_STAMPERS = 2048
};

static bool record(lap_vk_queue *queue, lap_vk_stamper *stamper) {
    lap_vk_device *device = queue->device;
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    if (!lap_vk_can_stamp(queue->family, stamper->template) ||
        !(stamper->commands = lap_vk_own_buffer(queue)))
        return false;
    if (device->next.BeginCommandBuffer(stamper->commands, &info) == VK_SUCCESS &&
        lap_vk_write_stamp(device, stamper->commands, stamper->template, LAP_VK_AFTER_ALL) == 0 &&
        device->next.EndCommandBuffer(stamper->commands) == VK_SUCCESS)
        return true;
    device->next.FreeCommandBuffers(device->handle, queue->pool, 1, &stamper->commands);
    return false;
}

lap_vk_stamper lap_vk_idle_stamper(lap_vk_queue *queue) {
    lap_vk_stampers *all = &queue->stampers;
    for (size_t index = 0; index < all->count; index++)
        if (all->items[index].template->references == 1)
            return all->items[index];
    lap_vk_stamper added = {0};
    if (all->count < MOST_STAMPERS && LAP_RESERVE(&lap_vk_heap, *all, all->count + 1))
        added.template = lap_vk_take_template(queue->device, false);
    if (added.template && record(queue, &added))
        return all->items[all->count++] = added;
    lap_vk_release_template(queue->device, added.template);
    return (lap_vk_stamper){0};
}

void lap_vk_free_stampers(lap_vk_queue *queue) {
    for (size_t index = 0; index < queue->stampers.count; index++)
        lap_vk_release_template(queue->device, queue->stampers.items[index].template);
    free(queue->stampers.items);
}
