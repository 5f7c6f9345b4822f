/* In a checking run, each submit gets a *ticket*: a fence of the layer's own, after a barrier that
 * shows the submit's writes to the host. The layer waits for it at once, unless the submit awaits a
 * timeline semaphore that is yet to be signalled. All of this needs the lock of the outputs. */
#ifndef LAP_VULKAN_TICKETS_H
#define LAP_VULKAN_TICKETS_H

#include "vulkan/queue.h"

typedef LAP_ARRAY(lap_vk_signal) lap_vk_awaited;

typedef struct lap_vk_ticket {
    uint64_t number;
    const lap_vk_queue *queue;
    VkFence fence;
    lap_vk_awaited awaited;
    bool overdue; /* It was waited for in vain, and is now only polled. */
} lap_vk_ticket;

/* They start zeroed. */
typedef struct lap_vk_tickets {
    LAP_ARRAY(lap_vk_ticket) pending; /* Oldest first. */
    lap_vk_awaited awaited;           /* By the submit that is being made. */
    uint64_t issued;
} lap_vk_tickets;

void lap_vk_note_awaited(lap_vk_device *device, lap_vk_tickets *tickets, lap_vk_signal signal);

/* For the thread that has just submitted to the queue. Returns the number, or 0 on failure. */
uint64_t lap_vk_issue_ticket(lap_vk_queue *queue, lap_vk_tickets *tickets);

/* Blocks until all are done that can be. */
void lap_vk_finish_tickets(lap_vk_device *device, lap_vk_tickets *tickets);
bool lap_vk_is_pending(const lap_vk_tickets *tickets, uint64_t number);
bool lap_vk_is_held(const lap_vk_tickets *tickets, const lap_vk_queue *queue);
void lap_vk_free_tickets(lap_vk_device *device, lap_vk_tickets *tickets);

#endif
