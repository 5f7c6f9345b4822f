/* Vulkan's image formats. */
#ifndef LAP_VULKAN_FORMATS_H
#define LAP_VULKAN_FORMATS_H

#include "base/texels.h"
#include "vulkan/functions.h"

/* Zeroed if it is not known, as for those of video. */
lap_texel_block lap_vk_block_of(VkFormat format);

/* Of an attachment's format: WebGPU's name where it has one, and else one in that style. A rare one
 * goes by its number, as "VkFormat 110". */
typedef struct lap_vk_format_name {
    char text[24];
} lap_vk_format_name;
lap_vk_format_name lap_vk_name_format(VkFormat format);

#endif
