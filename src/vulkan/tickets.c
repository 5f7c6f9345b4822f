#include "vulkan/tickets.h"

#include <stdlib.h>

/* A shader may itself wait for the host, which must then get its turn. */
static const uint64_t longest_wait_ns = 30000 * GPULAP_MILLISECOND;

void lap_vk_note_awaited(lap_vk_device *device, lap_vk_tickets *tickets, lap_vk_signal signal) {
    lap_vk_signal *added = lap_vk_find_object(device, LAP_VK_TIMELINE, signal.id)
                               ? LAP_PUSH(&lap_vk_heap, tickets->awaited)
                               : NULL;
    if (added)
        *added = signal;
}

static VkCommandBuffer record_barrier(lap_vk_queue *queue) {
    const lap_vk_device_functions *next = &queue->device->next;
    VkCommandBuffer commands = lap_vk_own_buffer(queue);
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
    if (!commands || next->BeginCommandBuffer(commands, &info) != VK_SUCCESS)
        return NULL;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    next->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    return next->EndCommandBuffer(commands) == VK_SUCCESS ? commands : NULL;
}

static void free_ticket(const lap_vk_device *device, const lap_vk_ticket *gone) {
    device->next.DestroyFence(device->handle, gone->fence, NULL);
    free(gone->awaited.items);
}

uint64_t lap_vk_issue_ticket(lap_vk_queue *queue, lap_vk_tickets *tickets) {
    const lap_vk_device *device = queue->device;
    lap_vk_ticket ticket = {++tickets->issued, queue, .awaited = tickets->awaited};
    tickets->awaited = (lap_vk_awaited){0};
    if (!queue->host_barrier)
        queue->host_barrier = record_barrier(queue);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &queue->host_barrier};
    if (!queue->host_barrier ||
        !LAP_RESERVE(&lap_vk_heap, tickets->pending, tickets->pending.count + 1) ||
        device->next.CreateFence(device->handle, &fence, NULL, &ticket.fence) != VK_SUCCESS ||
        device->next.QueueSubmit(queue->handle, 1, &info, ticket.fence) != VK_SUCCESS) {
        free_ticket(device, &ticket);
        return 0;
    }
    tickets->pending.items[tickets->pending.count++] = ticket;
    return ticket.number;
}

static bool must_wait(lap_vk_device *device, const lap_vk_tickets *tickets, size_t index) {
    const lap_vk_ticket *ticket = &tickets->pending.items[index];
    for (size_t earlier = 0; earlier < index; earlier++)
        if (tickets->pending.items[earlier].queue == ticket->queue)
            return true;
    for (size_t at = 0; at < ticket->awaited.count; at++) {
        lap_vk_signal signal = ticket->awaited.items[at];
        uint64_t value = signal.value;
        VkSemaphore semaphore;
        memcpy((void *)&semaphore, &signal.id, sizeof signal.id);
        /* One that the program has destroyed was signalled. */
        if (lap_vk_find_object(device, LAP_VK_TIMELINE, signal.id))
            device->next.GetSemaphoreCounterValue(device->handle, semaphore, &value);
        if (value < signal.value)
            return true;
    }
    return false;
}

static bool finish(lap_vk_device *device, lap_vk_tickets *tickets, size_t index) {
    lap_vk_ticket *ticket = &tickets->pending.items[index];
    if (must_wait(device, tickets, index))
        return false;
    ticket->overdue =
        device->next.WaitForFences(device->handle, 1, &ticket->fence, true,
                                   ticket->overdue ? 0 : longest_wait_ns) == VK_TIMEOUT;
    if (ticket->overdue)
        return false;
    free_ticket(device, ticket);
    memmove(ticket, ticket + 1, (--tickets->pending.count - index) * sizeof *ticket);
    return true;
}

/* Each that is done may free an earlier one, on another queue. */
void lap_vk_finish_tickets(lap_vk_device *device, lap_vk_tickets *tickets) {
    for (size_t index = 0; index < tickets->pending.count;)
        index = finish(device, tickets, index) ? 0 : index + 1;
}

bool lap_vk_is_pending(const lap_vk_tickets *tickets, uint64_t number) {
    for (size_t index = 0; index < tickets->pending.count; index++)
        if (tickets->pending.items[index].number == number)
            return true;
    return false;
}

bool lap_vk_is_held(const lap_vk_tickets *tickets, const lap_vk_queue *queue) {
    for (size_t index = 0; index < tickets->pending.count; index++)
        if (tickets->pending.items[index].queue == queue)
            return true;
    return false;
}

void lap_vk_free_tickets(lap_vk_device *device, lap_vk_tickets *tickets) {
    lap_vk_finish_tickets(device, tickets);
    for (size_t index = 0; index < tickets->pending.count; index++)
        free_ticket(device, &tickets->pending.items[index]);
    free(tickets->pending.items);
    free(tickets->awaited.items);
}
