/* A user's own Vulkan layer. As the program ends, it prints how many stamps and query resets came
 * down to it. It takes all devices to be of one driver. */
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_of_instance;
static PFN_vkGetDeviceProcAddr next_of_device;
static PFN_vkCmdWriteTimestamp next_stamp;
static PFN_vkCmdResetQueryPool next_reset;
static _Atomic unsigned stamps, resets;
static VkInstance latest_instance;

__attribute__((destructor)) static void print_counts(void) {
    printf("stamps %u, reset commands %u\n", stamps, resets);
}

static void on_stamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool,
                     uint32_t query) {
    stamps++;
    next_stamp(commands, stage, pool, query);
}

static void on_reset(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count) {
    resets++;
    next_reset(commands, pool, first, count);
}

/* The loader's structures for an instance and for a device begin alike. */
static void *find_link(const void *chain, VkStructureType type) {
    const VkLayerInstanceCreateInfo *link = chain;
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
        link = link->pNext;
    return (void *)link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance) {
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_of_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = ((PFN_vkCreateInstance)next_of_instance(NULL, "vkCreateInstance"))(
        info, allocator, instance);
    latest_instance = *instance;
    return result;
}

static VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next_of_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateDevice)next_of_instance(latest_instance, "vkCreateDevice"))(
        gpu, info, allocator, device);
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    PFN_vkVoidFunction next = next_of_device(device, name);
    if (strcmp(name, "vkCmdWriteTimestamp") == 0) {
        next_stamp = (PFN_vkCmdWriteTimestamp)next;
        return (PFN_vkVoidFunction)on_stamp;
    }
    if (strcmp(name, "vkCmdResetQueryPool") == 0) {
        next_reset = (PFN_vkCmdResetQueryPool)next;
        return (PFN_vkVoidFunction)on_reset;
    }
    return next;
}

static PFN_vkVoidFunction get_instance_function(VkInstance instance, const char *name) {
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_instance_function;
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)create_instance;
    if (strcmp(name, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)create_device;
    return next_of_instance(instance, name);
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
