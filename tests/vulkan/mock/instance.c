/* What the driver says of itself. */
#include "mock.h"

#include <stddef.h>
#include <stdio.h>

struct VkPhysicalDevice_T {
    VK_LOADER_DATA loader;
};

struct VkInstance_T {
    VK_LOADER_DATA loader;
    struct VkPhysicalDevice_T physical;
};

uint32_t valid_bits(void) {
    const char *bits = setting("bits");
    return bits ? (uint32_t)strtoul(bits, NULL, 10) : 64;
}

double tick_period(void) {
    const char *period = setting("period");
    return period ? strtod(period, NULL) : 1;
}

static VkResult enumerate(const void *items, size_t item_bytes, uint32_t total, uint32_t *count,
                          void *out) {
    if (!out || *count > total)
        *count = total;
    if (out)
        memcpy(out, items, *count * item_bytes);
    return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *made) {
    *made = zeroed(sizeof **made);
    set_loader_magic_value(*made);
    set_loader_magic_value(&(*made)->physical);
    return VK_SUCCESS;
}

static void destroy_instance(VkInstance instance, const VkAllocationCallbacks *allocator) {
    free(instance);
}

static VkResult get_version(uint32_t *version) {
    *version = VK_API_VERSION_1_3;
    return VK_SUCCESS;
}

static VkResult list_instance_extensions(const char *layer, uint32_t *count,
                                         VkExtensionProperties *out) {
    static const VkExtensionProperties all[] = {{"VK_KHR_get_physical_device_properties2", 1},
                                                {"VK_KHR_surface", 1},
                                                {"VK_EXT_headless_surface", 1}};
    return enumerate(all, sizeof *all, sizeof all / sizeof *all, count, out);
}

static VkResult list_device_extensions(VkPhysicalDevice physical, const char *layer,
                                       uint32_t *count, VkExtensionProperties *out) {
    VkExtensionProperties all[24] = {{"VK_KHR_timeline_semaphore", 1},
                                     {"VK_KHR_synchronization2", 1},
                                     {"VK_KHR_create_renderpass2", 1},
                                     {"VK_KHR_depth_stencil_resolve", 1},
                                     {"VK_KHR_dynamic_rendering", 1},
                                     {"VK_KHR_copy_commands2", 1},
                                     {"VK_KHR_swapchain", 1},
                                     {"VK_EXT_debug_marker", 1},
                                     {"VK_EXT_shader_object", 1},
                                     {"VK_EXT_graphics_pipeline_library", 1},
                                     {"VK_KHR_deferred_host_operations", 1},
                                     {"VK_KHR_ray_tracing_pipeline", 1},
                                     {"VK_EXT_mesh_shader", 1},
                                     {"VK_KHR_acceleration_structure", 1}};
    uint32_t total = 0;
    while (all[total].specVersion)
        total++;
    if (setting("nvidia"))
        all[total++] = (VkExtensionProperties){"VK_KHR_driver_properties", 1};
    if (setting("executables"))
        all[total++] = (VkExtensionProperties){"VK_KHR_pipeline_executable_properties", 1};
    if (!setting("uncalibrated"))
        all[total++] = (VkExtensionProperties){"VK_EXT_calibrated_timestamps", 1};
    if (!setting("no_host_reset"))
        all[total++] = (VkExtensionProperties){"VK_EXT_host_query_reset", 1};
    return enumerate(all, sizeof *all, total, count, out);
}

static VkResult list_devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *out) {
    VkPhysicalDevice only = &instance->physical;
    return enumerate(&only, sizeof only, 1, count, out);
}

static VkResult list_time_domains(VkPhysicalDevice physical, uint32_t *count,
                                  VkTimeDomainEXT *out) {
    static const VkTimeDomainEXT all[] = {VK_TIME_DOMAIN_DEVICE_EXT,
                                          VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT};
    return enumerate(all, sizeof *all, sizeof all / sizeof *all, count, out);
}

static void list_families(VkPhysicalDevice physical, uint32_t *count,
                          VkQueueFamilyProperties *out) {
    const VkQueueFlags computes = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
    const VkQueueFamilyProperties all[FAMILIES] = {
        {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_PROTECTED_BIT | computes, 2, valid_bits(), {1, 1, 1}},
        {computes, 2, valid_bits(), {1, 1, 1}},
        [TRANSFER_FAMILY] = {VK_QUEUE_TRANSFER_BIT, 1, valid_bits(), {1, 1, 1}},
        [STAMPLESS_FAMILY] = {computes, 1, 0, {1, 1, 1}}};
    enumerate(all, sizeof *all, FAMILIES, count, out);
}

static void list_families2(VkPhysicalDevice physical, uint32_t *count,
                           VkQueueFamilyProperties2 *out) {
    VkQueueFamilyProperties all[FAMILIES];
    list_families(physical, count, out ? all : NULL);
    for (uint32_t family = 0; out && family < *count; family++)
        out[family].queueFamilyProperties = all[family];
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    *out = (VkPhysicalDeviceProperties){.apiVersion = VK_API_VERSION_1_3,
                                        .deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                        .deviceName = "Mock GPU"};
    VkPhysicalDeviceLimits *limits = &out->limits;
    /* Most limits are counts, for which this is plenty. */
    memset(limits, 0x01, sizeof *limits);
    limits->bufferImageGranularity = limits->minStorageBufferOffsetAlignment = 1;
    limits->minMemoryMapAlignment = 16;
    limits->nonCoherentAtomSize = 64;
    limits->maxBoundDescriptorSets = limits->maxColorAttachments = limits->maxViewports = 8;
    limits->viewportBoundsRange[0] = -4096;
    limits->viewportBoundsRange[1] = 4096;
    limits->timestampComputeAndGraphics = false;
    limits->timestampPeriod = (float)tick_period();
}

#define PROPERTY(type, structure, member)                                                          \
    {                                                                                              \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type##_PROPERTIES,                                     \
            offsetof(VkPhysicalDevice##structure##Properties, member)                              \
    }

/* Only those that the validation layer holds the rig to. */
static void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out) {
    static const struct {
        VkStructureType type;
        size_t offset;
    } limits[] = {
        PROPERTY(MULTIVIEW, Multiview, maxMultiviewViewCount),
        PROPERTY(MULTIVIEW, Multiview, maxMultiviewInstanceIndex),
        PROPERTY(VULKAN_1_1, Vulkan11, maxMultiviewViewCount),
        PROPERTY(VULKAN_1_1, Vulkan11, maxMultiviewInstanceIndex),
        PROPERTY(TIMELINE_SEMAPHORE, TimelineSemaphore, maxTimelineSemaphoreValueDifference),
        PROPERTY(VULKAN_1_2, Vulkan12, maxTimelineSemaphoreValueDifference),
        PROPERTY(VULKAN_1_2, Vulkan12, maxPerStageDescriptorUpdateAfterBindStorageBuffers),
        PROPERTY(VULKAN_1_2, Vulkan12, maxDescriptorSetUpdateAfterBindStorageBuffers)};
    const uint32_t plenty = INT32_MAX;
    get_properties(physical, &out->properties);
    VkPhysicalDeviceDriverProperties *driver =
        (void *)in_chain(out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (driver && setting("nvidia"))
        driver->driverID = VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    for (VkBaseOutStructure *at = out->pNext; at; at = at->pNext)
        for (size_t index = 0; index < sizeof limits / sizeof *limits; index++)
            if (at->sType == limits[index].type)
                memcpy((char *)at + limits[index].offset, &plenty, sizeof plenty);
}

static void get_features(VkPhysicalDevice physical, VkPhysicalDeviceFeatures *out) {
    *out =
        (VkPhysicalDeviceFeatures){.pipelineStatisticsQuery = true, .occlusionQueryPrecise = true};
}

#define FEATURE(type, structure, member)                                                           \
    {                                                                                              \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type##_FEATURES,                                       \
            offsetof(VkPhysicalDevice##structure##Features, member), #member                       \
    }

static void get_features2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
    static const struct {
        VkStructureType type;
        size_t offset;
        const char *name;
    } features[] = {FEATURE(VULKAN_1_1, Vulkan11, multiview),
                    FEATURE(VULKAN_1_1, Vulkan11, protectedMemory),
                    FEATURE(VULKAN_1_2, Vulkan12, timelineSemaphore),
                    FEATURE(VULKAN_1_2, Vulkan12, hostQueryReset),
                    FEATURE(VULKAN_1_3, Vulkan13, synchronization2),
                    FEATURE(VULKAN_1_3, Vulkan13, dynamicRendering),
                    FEATURE(MULTIVIEW, Multiview, multiview),
                    FEATURE(PROTECTED_MEMORY, ProtectedMemory, protectedMemory),
                    FEATURE(TIMELINE_SEMAPHORE, TimelineSemaphore, timelineSemaphore),
                    FEATURE(HOST_QUERY_RESET, HostQueryReset, hostQueryReset),
                    FEATURE(SYNCHRONIZATION_2, Synchronization2, synchronization2),
                    FEATURE(DYNAMIC_RENDERING, DynamicRendering, dynamicRendering)};
    get_features(physical, &out->features);
    for (VkBaseOutStructure *at = out->pNext; at; at = at->pNext) {
        for (size_t index = 0; index < sizeof features / sizeof *features; index++) {
            VkBool32 has =
                strcmp(features[index].name, "hostQueryReset") != 0 || !setting("no_host_reset");
            if (at->sType == features[index].type)
                memcpy((char *)at + features[index].offset, &has, sizeof has);
        }
    }
}

static void get_memory(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *out) {
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                                coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    *out = (VkPhysicalDeviceMemoryProperties){
        .memoryTypeCount = 3,
        .memoryTypes = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
                        {visible | coherent, 0},
                        [INCOHERENT_MEMORY] = {visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT |
                                                   (setting("incoherent") ? 0 : coherent),
                                               0}},
        .memoryHeapCount = 1,
        .memoryHeaps = {{1ULL << 32, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}};
}

static void get_memory2(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties2 *out) {
    get_memory(physical, &out->memoryProperties);
}

static void get_format(VkPhysicalDevice physical, VkFormat format, VkFormatProperties *out) {
    const VkFormatFeatureFlags uses =
        VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT |
        VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    *out = (VkFormatProperties){uses, uses, 0};
}

static void get_format2(VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *out) {
    get_format(physical, format, &out->formatProperties);
}

static VkResult get_image_format(VkPhysicalDevice physical, VkFormat format, VkImageType type,
                                 VkImageTiling tiling, VkImageUsageFlags usage,
                                 VkImageCreateFlags flags, VkImageFormatProperties *out) {
    *out = (VkImageFormatProperties){{4096, 4096, 1}, 1, 256, VK_SAMPLE_COUNT_1_BIT, 1ULL << 32};
    return VK_SUCCESS;
}

static VkResult get_image_format2(VkPhysicalDevice physical,
                                  const VkPhysicalDeviceImageFormatInfo2 *info,
                                  VkImageFormatProperties2 *out) {
    return get_image_format(physical, info->format, info->type, info->tiling, info->usage,
                            info->flags, &out->imageFormatProperties);
}

/* The loader will not take a driver without it. */
static void list_sparse_formats(void) {
    complain("there are no sparse images");
}

const entry_point instance_entries[] = {
    ENTRY(vkCreateInstance, create_instance),
    ENTRY(vkDestroyInstance, destroy_instance),
    ENTRY(vkEnumerateInstanceVersion, get_version),
    ENTRY(vkEnumerateInstanceExtensionProperties, list_instance_extensions),
    ENTRY(vkEnumerateDeviceExtensionProperties, list_device_extensions),
    ENTRY(vkEnumeratePhysicalDevices, list_devices),
    ENTRY(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, list_time_domains),
    ENTRY(vkGetPhysicalDeviceQueueFamilyProperties, list_families),
    ENTRY(vkGetPhysicalDeviceQueueFamilyProperties2, list_families2),
    ENTRY(vkGetPhysicalDeviceProperties, get_properties),
    ENTRY(vkGetPhysicalDeviceProperties2, get_properties2),
    ENTRY(vkGetPhysicalDeviceFeatures, get_features),
    ENTRY(vkGetPhysicalDeviceFeatures2, get_features2),
    ENTRY(vkGetPhysicalDeviceMemoryProperties, get_memory),
    ENTRY(vkGetPhysicalDeviceMemoryProperties2, get_memory2),
    ENTRY(vkGetPhysicalDeviceFormatProperties, get_format),
    ENTRY(vkGetPhysicalDeviceFormatProperties2, get_format2),
    ENTRY(vkGetPhysicalDeviceImageFormatProperties, get_image_format),
    ENTRY(vkGetPhysicalDeviceImageFormatProperties2, get_image_format2),
    ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties, list_sparse_formats),
    {0}};
