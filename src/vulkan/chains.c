#include "vulkan/chains.h"

#include <string.h>

enum {
    /* VkPhysicalDeviceVulkan14Features, which the headers may be too old to have. */
    VULKAN_14_FEATURES = 55,
    VULKAN_14_FEATURE_COUNT = 21
};

/* Of those that commonly lead the chain of a device or of a submit; else 0. */
static size_t size_of(const VkBaseInStructure *link) {
    switch ((int)link->sType) {
    case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO:
        return sizeof(VkLayerDeviceCreateInfo);
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO:
        return sizeof(VkDeviceGroupDeviceCreateInfo);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2:
        return sizeof(VkPhysicalDeviceFeatures2);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES:
        return sizeof(VkPhysicalDeviceVulkan11Features);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
        return sizeof(VkPhysicalDeviceVulkan12Features);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES:
        return sizeof(VkPhysicalDeviceVulkan13Features);
    case VULKAN_14_FEATURES:
        return sizeof *link + VULKAN_14_FEATURE_COUNT * sizeof(VkBool32);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES:
        return sizeof(VkPhysicalDeviceHostQueryResetFeatures);
    case VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO:
        return sizeof(VkDeviceGroupSubmitInfo);
    case VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO:
        return sizeof(VkTimelineSemaphoreSubmitInfo);
    case VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO:
        return sizeof(VkProtectedSubmitInfo);
    default:
        return 0;
    }
}

void *lap_vk_copy_chain_to(const void **chain, VkStructureType type, lap_vk_chain_copy *copy) {
    size_t used = 0;
    for (const VkBaseInStructure *link = *chain; link; link = link->pNext) {
        size_t size = size_of(link);
        if (size == 0 || used + size + sizeof(void *) > sizeof copy->bytes)
            return NULL;
        VkBaseOutStructure *copied = memcpy(copy->bytes + used, link, size);
        if (link->sType == type) {
            *chain = copy->bytes;
            return copied;
        }
        used += (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
        copied->pNext = (void *)(copy->bytes + used);
    }
    return NULL;
}
