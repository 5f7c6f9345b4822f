/* What a device can do for timing, and what the layer adds to the program's request to get it. */
#ifndef LAP_VULKAN_FEATURES_H
#define LAP_VULKAN_FEATURES_H

#include "vulkan/chains.h"
#include "vulkan/instance.h"

enum {
    LAP_VK_MAX_FAMILIES = 16
};

typedef struct lap_vk_family {
    uint32_t queues; /* That the program asked for. */
    bool stamps;
    bool query_commands; /* It can reset and copy queries, as a transfer-only one cannot. */
} lap_vk_family;

typedef struct lap_vk_features {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    char driver[VK_MAX_DRIVER_INFO_SIZE];
    lap_vk_family families[LAP_VK_MAX_FAMILIES];
    uint32_t tick_bits;          /* The fewest of any family that stamps, or 0 if none does. */
    uint32_t only_subgroup_size; /* 0 unless it has just one. */
    bool host_reset, calibrates;
    bool executables; /* The driver can be asked about a pipeline's code. */
    /* Pipelines are built to capture statistics. NVIDIA's driver keeps those anyway. Others may
     * compile a pipeline anew for them, and so do it only at the finest detail. */
    bool statistics;
    /* On NVIDIA's driver, a barrier between dispatches holds back a stamp at the top, which costs
     * less than one at the bottom. */
    bool barriers_hold_top;
    /* Lavapipe takes a stamp only at a flush, and idles the device to read one from the host. */
    bool lavapipe;
} lap_vk_features;

static inline lap_vk_family lap_vk_family_of(const lap_vk_features *features, uint32_t index) {
    return index < LAP_VK_MAX_FAMILIES ? features->families[index] : (lap_vk_family){0};
}

/* It must stay where it is until the device is made. Free `extensions` then. */
typedef struct lap_vk_request {
    VkDeviceCreateInfo info;
    bool wants_executables;
    const char **extensions;
    VkPhysicalDeviceHostQueryResetFeatures host_reset;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables;
    lap_vk_chain_copy chain;
} lap_vk_request;

/* request->info is the program's, and gains what can be had. */
void lap_vk_request_features(const lap_vk_instance *instance, VkPhysicalDevice gpu,
                             lap_vk_request *request, lap_vk_features *features);

#endif
