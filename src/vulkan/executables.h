/* What the driver says of the code that it made for a pipeline. */
#ifndef LAP_VULKAN_EXECUTABLES_H
#define LAP_VULKAN_EXECUTABLES_H

#include "vulkan/device.h"

enum {
    LAP_VK_MOST_EXECUTABLES = 8
};

/* A figure is 0 where it is not known. */
typedef struct lap_vk_executable {
    VkShaderStageFlags stages;
    uint32_t subgroup_size, registers, shared_bytes, code_bytes;
} lap_vk_executable;

typedef struct lap_vk_executables {
    uint32_t count;
    lap_vk_executable items[LAP_VK_MOST_EXECUTABLES];
} lap_vk_executables;

/* Asks the driver. Only a pipeline that was built to capture statistics has more than its subgroup
 * sizes. */
lap_vk_executables lap_vk_executables_of(const lap_vk_device *device, uint64_t id,
                                         bool has_statistics);

/* Zeroed unless the stage has exactly one. */
lap_vk_executable lap_vk_executable_for(const lap_vk_executables *all, VkShaderStageFlagBits stage);

#endif
