/* Which work must wait for which, by the stages that barriers name. */
#ifndef LAP_VULKAN_ORDER_H
#define LAP_VULKAN_ORDER_H

#include "vulkan/functions.h"

#include <stdbool.h>

/* The part of the pipeline in which work runs. */
typedef enum lap_vk_stage {
    LAP_VK_COMPUTE,
    LAP_VK_TRANSFER,
    LAP_VK_SPECIAL, /* Ray tracing, video and the like. */
    /* A pass's dependencies are its own affair, so it is taken to be ordered on both sides. */
    LAP_VK_RENDER
} lap_vk_stage;

/* What some barriers do together. Zero is no barrier. */
typedef struct lap_vk_order {
    uint8_t holds[LAP_VK_RENDER]; /* A bit for each stage that waits for this one. */
} lap_vk_order;

lap_vk_order lap_vk_order_of(VkPipelineStageFlags2 source, VkPipelineStageFlags2 destination);

/* One after the other. */
lap_vk_order lap_vk_chain_orders(lap_vk_order first, lap_vk_order second);

static inline bool lap_vk_is_ordered(lap_vk_order between, lap_vk_stage earlier,
                                     lap_vk_stage later) {
    return earlier == LAP_VK_RENDER || later == LAP_VK_RENDER ||
           between.holds[earlier] >> later & 1;
}

#endif
