/* A courier is a command buffer of the layer's own that copies stamps to mapped memory. It serves
 * where the host cannot read the queries themselves. With the device's lock. */
#ifndef LAP_VULKAN_COURIERS_H
#define LAP_VULKAN_COURIERS_H

#include "vulkan/flight.h"
#include "vulkan/host_buffers.h"

typedef struct lap_vk_courier {
    VkCommandBuffer commands;
    lap_vk_host_buffer stamps;
    bool busy; /* A flight has it. */
    struct lap_vk_courier *next;
} lap_vk_courier;

typedef struct lap_vk_couriers {
    lap_vk_courier *first;
    uint32_t count;
} lap_vk_couriers;

struct lap_vk_queue;

/* For the thread that submits: records one for the flight's parts from `first` on. NULL if none of
 * them needs one, or there is none to be had. */
VkCommandBuffer lap_vk_send_courier(struct lap_vk_queue *queue, lap_vk_flight *flight,
                                    size_t first);
void lap_vk_free_couriers(struct lap_vk_queue *queue);

static inline bool lap_vk_needs_courier(const lap_vk_part *part) {
    return part->template->copied && !part->courier && !part->read;
}

#endif
