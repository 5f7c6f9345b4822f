/* A stamper is a command buffer of the layer's own that holds one stamp, taken once all earlier
 * work is done. It is recorded once, and serves whenever no flight holds it. With the device's
 * lock. */
#ifndef LAP_VULKAN_STAMPERS_H
#define LAP_VULKAN_STAMPERS_H

#include "vulkan/template.h"

typedef struct lap_vk_stamper {
    VkCommandBuffer commands;
    lap_vk_template *template;
} lap_vk_stamper;

typedef LAP_ARRAY(lap_vk_stamper) lap_vk_stampers;

struct lap_vk_queue;

/* For the thread that submits. Its members are NULL if there is none to be had. */
lap_vk_stamper lap_vk_idle_stamper(struct lap_vk_queue *queue);
void lap_vk_free_stampers(struct lap_vk_queue *queue);

#endif
