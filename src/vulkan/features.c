#include "vulkan/features.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ADDED_EXTENSIONS = 3
};

typedef struct extensions {
    VkExtensionProperties *items;
    uint32_t count;
} extensions;

static extensions list_extensions(const lap_vk_instance *instance, VkPhysicalDevice gpu) {
    extensions all = {0};
    instance->next.EnumerateDeviceExtensionProperties(gpu, NULL, &all.count, NULL);
    all.items = calloc(all.count + 1, sizeof *all.items);
    if (!all.items ||
        instance->next.EnumerateDeviceExtensionProperties(gpu, NULL, &all.count, all.items) < 0)
        all.count = 0;
    return all;
}

static bool offers(extensions all, const char *name) {
    for (uint32_t index = 0; index < all.count; index++)
        if (strcmp(all.items[index].extensionName, name) == 0)
            return true;
    return false;
}

static void enable(lap_vk_request *request, const char *name) {
    if (!lap_vk_is_listed(name, request->extensions, request->info.enabledExtensionCount))
        request->extensions[request->info.enabledExtensionCount++] = name;
}

/* The feature may stand only once in the chain, so the program's own is changed if it has one. */
static bool ask_for_host_reset(lap_vk_request *request) {
    const void **chain = &request->info.pNext;
    const VkPhysicalDeviceVulkan12Features *all =
        lap_vk_chained(*chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceHostQueryResetFeatures *one =
        lap_vk_chained(*chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
    if ((all && all->hostQueryReset) || (one && one->hostQueryReset))
        return true;
    if (!all && !one) {
        request->host_reset = (VkPhysicalDeviceHostQueryResetFeatures){
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES, (void *)*chain, VK_TRUE};
        *chain = &request->host_reset;
        return true;
    }
    void *copy = lap_vk_copy_chain_to(chain, all ? all->sType : one->sType, &request->chain);
    if (copy && all)
        ((VkPhysicalDeviceVulkan12Features *)copy)->hostQueryReset = VK_TRUE;
    else if (copy)
        ((VkPhysicalDeviceHostQueryResetFeatures *)copy)->hostQueryReset = VK_TRUE;
    return copy != NULL;
}

/* A program that has the structure has made its own choice. */
static bool ask_for_executables(lap_vk_request *request) {
    const VkStructureType type =
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR;
    const VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *own =
        lap_vk_chained(request->info.pNext, type);
    if (own)
        return own->pipelineExecutableInfo;
    request->executables = (VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR){
        type, (void *)request->info.pNext, VK_TRUE};
    request->info.pNext = &request->executables;
    return true;
}

static uint32_t only_subgroup_size(const lap_vk_instance *instance, VkPhysicalDevice gpu) {
    VkPhysicalDeviceSubgroupSizeControlProperties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &sizes};
    instance->next.GetPhysicalDeviceProperties2(gpu, &all);
    return sizes.minSubgroupSize == sizes.maxSubgroupSize ? sizes.minSubgroupSize : 0;
}

static bool pairs_clocks(const lap_vk_instance *instance, VkPhysicalDevice gpu) {
    VkTimeDomainEXT domains[8];
    uint32_t count = LAP_COUNT(domains), found = 0;
    if (!instance->next.GetPhysicalDeviceCalibrateableTimeDomainsEXT ||
        instance->next.GetPhysicalDeviceCalibrateableTimeDomainsEXT(gpu, &count, domains) < 0)
        return false;
    for (uint32_t index = 0; index < count; index++)
        found += domains[index] == VK_TIME_DOMAIN_DEVICE_EXT ||
                 domains[index] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
    return found == 2;
}

static void describe_families(const lap_vk_instance *instance, VkPhysicalDevice gpu,
                              lap_vk_features *features) {
    VkQueueFamilyProperties families[LAP_VK_MAX_FAMILIES];
    uint32_t count = 0;
    instance->next.GetPhysicalDeviceQueueFamilyProperties(gpu, &count, NULL);
    count = LAP_MIN(count, LAP_VK_MAX_FAMILIES);
    instance->next.GetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    for (uint32_t index = 0; index < count; index++) {
        uint32_t bits = families[index].timestampValidBits;
        features->families[index] =
            (lap_vk_family){.stamps = bits > 0,
                            .query_commands = families[index].queueFlags &
                                              (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)};
        if (bits > 0 && (features->tick_bits == 0 || bits < features->tick_bits))
            features->tick_bits = bits;
    }
}

static void describe_driver(const lap_vk_instance *instance, VkPhysicalDevice gpu,
                            lap_vk_features *features) {
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &driver};
    instance->next.GetPhysicalDeviceProperties2(gpu, &all);
    features->barriers_hold_top = features->statistics =
        driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    snprintf(features->driver, sizeof features->driver, "%s",
             driver.driverInfo[0] ? driver.driverInfo : driver.driverName);
}

void lap_vk_request_features(const lap_vk_instance *instance, VkPhysicalDevice gpu,
                             lap_vk_request *request, lap_vk_features *features) {
    VkDeviceCreateInfo *info = &request->info;
    instance->next.GetPhysicalDeviceProperties(gpu, &features->properties);
    instance->next.GetPhysicalDeviceMemoryProperties(gpu, &features->memory);
    features->lavapipe = strstr(features->properties.deviceName, "llvmpipe") != NULL;
    /* Each GPU of a group has a clock of its own. */
    const VkDeviceGroupDeviceCreateInfo *group =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (!group || group->physicalDeviceCount < 2)
        describe_families(instance, gpu, features);
    for (uint32_t index = 0; index < info->queueCreateInfoCount; index++) {
        const VkDeviceQueueCreateInfo *queues = &info->pQueueCreateInfos[index];
        if (queues->queueFamilyIndex < LAP_VK_MAX_FAMILIES)
            features->families[queues->queueFamilyIndex].queues += queues->queueCount;
    }

    request->extensions =
        calloc(info->enabledExtensionCount + ADDED_EXTENSIONS, sizeof *request->extensions);
    if (!request->extensions || !instance->next.GetPhysicalDeviceProperties2)
        return;
    for (uint32_t index = 0; index < info->enabledExtensionCount; index++)
        request->extensions[index] = info->ppEnabledExtensionNames[index];
    info->ppEnabledExtensionNames = request->extensions;

    extensions all = list_extensions(instance, gpu);
    if (offers(all, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        describe_driver(instance, gpu, features);
    features->host_reset =
        offers(all, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME) && ask_for_host_reset(request);
    if (features->host_reset)
        enable(request, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME);
    features->calibrates = features->tick_bits > 0 &&
                           offers(all, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME) &&
                           pairs_clocks(instance, gpu);
    if (features->calibrates)
        enable(request, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
    features->executables = request->wants_executables &&
                            offers(all, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME) &&
                            ask_for_executables(request);
    if (features->executables)
        enable(request, VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    if (offers(all, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME))
        features->only_subgroup_size = only_subgroup_size(instance, gpu);
    free(all.items);
}
