/* The layer's state for a VkInstance. It does not change once the instance is made. */
#ifndef LAP_VULKAN_INSTANCE_H
#define LAP_VULKAN_INSTANCE_H

#include "vulkan/functions.h"

#include <stdbool.h>

typedef struct lap_vk_instance {
    VkInstance handle;
    lap_vk_instance_functions next;
    char application[64], engine[64]; /* As the program named them, or empty. */
    uint32_t api_version;             /* That the program asked for. */
    bool has_debug_utils;
    bool is_ggml, is_wgpu;
    bool is_webgpu;           /* wgpu or Dawn. */
    bool hides_buffer_labels; /* They make no groups. */
} lap_vk_instance;

/* Of an instance or a physical device. */
lap_vk_instance *lap_vk_instance_of(const void *handle);

bool lap_vk_is_listed(const char *name, const char *const *names, uint32_t count);

#endif
