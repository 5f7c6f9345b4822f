#include "vulkan/queue.h"

#include "vulkan/submit.h"

#include <stdlib.h>

enum {
    /* A queue's flag, which the headers may be too old to have. */
    INTERNALLY_SYNCHRONIZED = 0x4
};

static VkQueue get_queue(const lap_vk_device *device, const VkDeviceQueueCreateInfo *asked,
                         uint32_t index) {
    VkQueue handle = NULL;
    VkDeviceQueueInfo2 info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, asked->flags,
                               asked->queueFamilyIndex, index};
    if (asked->flags)
        device->next.GetDeviceQueue2(device->handle, &info, &handle);
    else
        device->next.GetDeviceQueue(device->handle, asked->queueFamilyIndex, index, &handle);
    if (handle)
        device->adopt(device->handle, handle);
    return handle;
}

bool lap_vk_start_queues(lap_vk_device *device, const VkDeviceCreateInfo *info) {
    size_t count = 1;
    for (uint32_t index = 0; index < info->queueCreateInfoCount; index++)
        count += info->pQueueCreateInfos[index].queueCount;
    device->queues = calloc(count, sizeof *device->queues);
    for (uint32_t index = 0; device->queues && index < info->queueCreateInfoCount; index++) {
        const VkDeviceQueueCreateInfo *asked = &info->pQueueCreateInfos[index];
        for (uint32_t within = 0; within < asked->queueCount; within++, device->queue_count++)
            device->queues[device->queue_count] = (lap_vk_queue){
                .device = device,
                .handle = get_queue(device, asked, within),
                .submitting = LAP_MUTEX_INITIALIZER,
                .shared = asked->flags & INTERNALLY_SYNCHRONIZED,
                .number = device->queue_count,
                .family_index = asked->queueFamilyIndex,
                .family = lap_vk_family_of(&device->features, asked->queueFamilyIndex)};
    }
    return device->queues != NULL;
}

void lap_vk_free_queues(lap_vk_device *device) {
    for (uint32_t index = 0; index < device->queue_count; index++) {
        lap_vk_queue *queue = &device->queues[index];
        lap_vk_free_own_fences(queue);
        for (lap_vk_flight *flight = queue->first_flight, *next; flight; flight = next) {
            next = flight->next;
            lap_vk_return_flight(device, flight);
        }
        if (queue->pool)
            device->next.DestroyCommandPool(device->handle, queue->pool, NULL);
        lap_vk_free_stampers(queue);
        lap_vk_free_couriers(queue);
        lap_vk_free_submit_room(queue->room);
    }
    free(device->queues);
}

lap_vk_queue *lap_vk_queue_of(lap_vk_device *device, VkQueue handle) {
    for (uint32_t index = 0; lap_vk_is_watched(device) && index < device->queue_count; index++)
        if (device->queues[index].handle == handle)
            return &device->queues[index];
    return NULL;
}

void lap_vk_put_in_flight(lap_vk_queue *queue, lap_vk_flight *flight) {
    /* Another thread may have seen it done before its submit returned. */
    if (flight->serial <= queue->done_serial)
        flight->finish.end = lap_now();
    queue->device->progress.spans += flight->places.count;
    flight->next = NULL;
    if (queue->first_flight)
        queue->last_flight->next = flight;
    else
        queue->first_flight = flight;
    queue->last_flight = flight;
}

void lap_vk_see_done(lap_vk_queue *queue, uint64_t serial) {
    if (serial <= queue->done_serial)
        return;
    queue->done_serial = serial;
    int64_t now = queue->first_flight ? lap_now() : 0;
    for (lap_vk_flight *flight = queue->first_flight; flight && flight->serial <= serial;
         flight = flight->next)
        if (!flight->finish.end)
            flight->finish.end = now;
}

VkCommandBuffer lap_vk_own_buffer(lap_vk_queue *queue) {
    const lap_vk_device *device = queue->device;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    queue->family_index};
    VkCommandPool made = queue->pool;
    if (!made && device->next.CreateCommandPool(device->handle, &pool, NULL, &made) != VK_SUCCESS)
        return NULL;
    queue->pool = made;
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, made,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands;
    return device->next.AllocateCommandBuffers(device->handle, &info, &commands) == VK_SUCCESS &&
                   device->adopt(device->handle, commands) == VK_SUCCESS
               ? commands
               : NULL;
}
