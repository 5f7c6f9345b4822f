/* Makes a batch's flight from its command buffers' templates. With the device's lock, on the thread
 * that submits. */
#ifndef LAP_VULKAN_SPLICE_H
#define LAP_VULKAN_SPLICE_H

#include "vulkan/queue.h"

/* A buffer of the layer's own, which goes before the program's with this index. */
typedef struct lap_vk_addition {
    uint32_t before;
    VkCommandBuffer commands;
} lap_vk_addition;

typedef struct lap_vk_batch {
    lap_vk_template *const *templates; /* One for each buffer; NULL where it has none. */
    uint32_t count;
    bool takes_additions;
    bool waits;                 /* For a semaphore. */
    bool may_be_held;           /* By it, even once the queue is free. */
    bool waits_late;            /* A stamp at the top does not wait for it. */
    lap_vk_addition *additions; /* With room for lap_vk_most_additions. They come in order. */

    /* What splicing gives. */
    uint32_t addition_count;
    lap_vk_contents contents;
    lap_vk_flight *flight; /* NULL if the batch is not timed... */
    bool dropped;          /* ...even though it should have been. */
} lap_vk_batch;

/* A courier after each buffer, two stampers, and a courier for them. */
static inline size_t lap_vk_most_additions(uint32_t buffers) {
    return (size_t)buffers + 3;
}

/* Every batch needs it, timed or not. It becomes the queue's latest. */
void lap_vk_splice(lap_vk_queue *queue, lap_vk_batch *batch);

#endif
