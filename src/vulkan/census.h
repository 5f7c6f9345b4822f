/* Counts the objects that a program makes and that hold no memory. Any thread, with any lock. */
#ifndef LAP_VULKAN_CENSUS_H
#define LAP_VULKAN_CENSUS_H

#include "vulkan/device.h"

/* Each does so if the call succeeded and the device is timed, and returns the result. */
VkResult lap_vk_count_objects(lap_vk_device *device, VkResult result, lap_object_kind kind,
                              uint32_t count);

static inline VkResult lap_vk_count_other(lap_vk_device *device, VkResult result) {
    return lap_vk_count_objects(device, result, LAP_OBJECT_OTHER, 1);
}

/* For a kind that WebGPU does not have, and makes as it sees fit. */
static inline VkResult lap_vk_count_unless_webgpu(lap_vk_device *device, VkResult result) {
    return device->instance->is_webgpu ? result : lap_vk_count_other(device, result);
}

#endif
