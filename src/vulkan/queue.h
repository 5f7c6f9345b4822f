/* One of a device's queues, and what is in flight on it. The device's lock guards it. */
#ifndef LAP_VULKAN_QUEUE_H
#define LAP_VULKAN_QUEUE_H

#include "vulkan/couriers.h"
#include "vulkan/device.h"
#include "vulkan/labels.h"
#include "vulkan/own_fences.h"
#include "vulkan/stampers.h"

typedef struct lap_vk_queue {
    lap_vk_device *device;
    VkQueue handle;
    uint32_t number, family_index;
    lap_vk_family family;
    bool shared; /* It is internally synchronized, so threads may use it at once. */

    /* Batches are numbered from 1, as they are submitted. */
    uint64_t serial, done_serial;
    uint64_t busy_serial; /* The latest that held any work. */
    uint64_t work;        /* The newest of the device's work (signals.h) that comes before it. */
    lap_vk_flight *first_flight, *last_flight;

    lap_vk_labels own_labels, buffer_labels; /* The first enclose the second. */
    bool ends_timed;                         /* The end of its latest work will be known. */
    uint64_t reached_tick;                   /* The end of the latest work that was resolved. */
    const char *reached_row;                 /* Its name. */
    lap_vk_stage stage;                      /* Of the latest row that was timed... */
    lap_vk_order order;                      /* ...and the barriers since. */
    lap_interval previous_finish;            /* At the fence detail. */

    VkCommandPool pool; /* For the layer's own buffers. It is made when one is first needed. */
    lap_vk_stampers stampers;
    lap_vk_couriers couriers;
    lap_vk_own_fences fences;
    VkCommandBuffer host_barrier,
        picture_copy; /* For the thread that submits, in a checking run. */

    /* Held throughout a submit, and taken before the device's lock. Only a shared queue can have
     * two at once. */
    lap_mutex submitting;
    struct lap_vk_submit_room *room; /* That lock alone guards it. */
} lap_vk_queue;

/* Finds those that the program asked for. False when out of memory. */
bool lap_vk_start_queues(lap_vk_device *device, const VkDeviceCreateInfo *info);
/* No flight may be unanswered. */
void lap_vk_free_queues(lap_vk_device *device);

/* NULL unless the device is watched. It takes no lock. */
lap_vk_queue *lap_vk_queue_of(lap_vk_device *device, VkQueue handle);

/* Of the latest batch. */
static inline lap_vk_moment lap_vk_now_on(const lap_vk_queue *queue) {
    return (lap_vk_moment){queue->serial, queue->device->frames.frame_number};
}

void lap_vk_put_in_flight(lap_vk_queue *queue, lap_vk_flight *flight);

/* All batches up to this one are done. */
void lap_vk_see_done(lap_vk_queue *queue, uint64_t serial);

/* For the thread that submits: a primary buffer of the layer's own, or NULL. */
VkCommandBuffer lap_vk_own_buffer(lap_vk_queue *queue);

#endif
