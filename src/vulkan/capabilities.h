/* The SPIR-V that a device is known to accept. A driver may crash on any other. Any thread. */
#ifndef LAP_VULKAN_CAPABILITIES_H
#define LAP_VULKAN_CAPABILITIES_H

#include "vulkan/device.h"

enum {
    LAP_VK_CAPABILITIES = 8192
};

typedef struct lap_vk_capabilities {
    _Atomic bool known[LAP_VK_CAPABILITIES];
    _Atomic uint32_t version; /* The highest, as a module's header has it. */
} lap_vk_capabilities;

/* From the device's version, and from the features that the program enables. */
void lap_vk_find_capabilities(lap_vk_capabilities *capabilities, const lap_vk_device *device,
                              const VkDeviceCreateInfo *info);

/* What the program's own modules use is accepted too. The code need not be SPIR-V. */
void lap_vk_learn_capabilities(lap_vk_capabilities *capabilities, const void *code, size_t bytes);

/* If it returns false, the message says what the module needs. */
bool lap_vk_accepts_module(const lap_vk_capabilities *capabilities, const void *code, size_t bytes,
                           char *message, size_t size);

#endif
