/* Writes timestamps into a command buffer, in its template's slots. */
#ifndef LAP_VULKAN_STAMPS_H
#define LAP_VULKAN_STAMPS_H

#include "vulkan/device.h"
#include "vulkan/template.h"

typedef enum lap_vk_stamp_place {
    LAP_VK_AFTER_ALL, /* It is taken once all earlier work is done. */
    LAP_VK_AT_TOP,    /* It waits for nothing. */
    LAP_VK_IN_PASS    /* After all earlier work too, inside a render pass. */
} lap_vk_stamp_place;

/* Outside a render pass: moves on to an empty chunk. False if there is none. */
bool lap_vk_start_chunk(lap_vk_device *device, VkCommandBuffer commands, lap_vk_template *template);

/* Returns its slot, or LAP_VK_NO_SLOT. */
uint32_t lap_vk_write_stamp(lap_vk_device *device, VkCommandBuffer commands,
                            lap_vk_template *template, lap_vk_stamp_place place);

#endif
