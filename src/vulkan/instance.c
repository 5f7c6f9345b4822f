#include "vulkan/instance.h"

#include "channel/session.h"
#include "vulkan/chains.h"
#include "vulkan/hooks.h"
#include "vulkan/registry.h"

#include <stdlib.h>
#include <string.h>

static lap_vk_registry instances;

lap_vk_instance *lap_vk_instance_of(const void *handle) {
    return lap_vk_look_up(&instances, handle);
}

bool lap_vk_is_listed(const char *name, const char *const *names, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        if (strcmp(names[index], name) == 0)
            return true;
    return false;
}

/* Host resets and calibrated stamps build on this part of Vulkan 1.1. `names` has room for it. */
static void add_properties2(VkInstanceCreateInfo *info, const char **names) {
    const char *wanted = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    if (!lap_session_settings() ||
        lap_vk_is_listed(wanted, info->ppEnabledExtensionNames, info->enabledExtensionCount))
        return;
    for (uint32_t index = 0; index < info->enabledExtensionCount; index++)
        names[index] = info->ppEnabledExtensionNames[index];
    names[info->enabledExtensionCount++] = wanted;
    info->ppEnabledExtensionNames = names;
}

static void describe(lap_vk_instance *instance, const VkInstanceCreateInfo *info) {
    const VkApplicationInfo *program = info->pApplicationInfo;
    if (program && program->pApplicationName)
        snprintf(instance->application, sizeof instance->application, "%s",
                 program->pApplicationName);
    if (program && program->pEngineName)
        snprintf(instance->engine, sizeof instance->engine, "%s", program->pEngineName);
    instance->api_version =
        program && program->apiVersion ? program->apiVersion : VK_API_VERSION_1_0;
    instance->has_debug_utils =
        lap_vk_is_listed(VK_EXT_DEBUG_UTILS_EXTENSION_NAME, info->ppEnabledExtensionNames,
                         info->enabledExtensionCount);
    instance->is_wgpu = strcmp(instance->engine, "wgpu-hal") == 0;
    instance->is_webgpu = instance->is_wgpu || strcmp(instance->engine, "Dawn") == 0;
    instance->is_ggml = strcmp(instance->application, "ggml-vulkan") == 0;
    /* With its pipelines' names, a recent ggml also labels each submit, node and dispatch. Those
     * groups would spread each kernel's time over hundreds of rows. */
    const char *markers = getenv(LAP_GGML_VARIABLE);
    instance->hides_buffer_labels =
        instance->is_ggml && markers && strcmp(markers, LAP_GGML_NAMES_ALONE) == 0;
}

static void load_functions(lap_vk_instance *instance) {
    lap_vk_instance_functions *next = &instance->next;
#define LOAD(name)                                                                                 \
    next->name = (PFN_vk##name)next->GetInstanceProcAddr(instance->handle, "vk" #name);
    LAP_VK_INSTANCE_FUNCTIONS(LOAD)
    /* A program may have asked for Vulkan 1.0, which has it only by this name. */
    next->GetPhysicalDeviceProperties2 =
        (PFN_vkGetPhysicalDeviceProperties2)next->GetInstanceProcAddr(
            instance->handle, "vkGetPhysicalDeviceProperties2KHR");
}

static VkLayerInstanceCreateInfo *find_link(const void *chain) {
    const VkLayerInstanceCreateInfo *link;
    while ((link = lap_vk_chained(chain, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)) &&
           link->function != VK_LAYER_LINK_INFO)
        chain = link->pNext;
    return (VkLayerInstanceCreateInfo *)link;
}

static VkResult on_CreateInstance(const VkInstanceCreateInfo *asked,
                                  const VkAllocationCallbacks *allocator, VkInstance *handle) {
    VkLayerInstanceCreateInfo *link = find_link(asked->pNext);
    if (!link)
        return VK_ERROR_INITIALIZATION_FAILED;
    PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;

    lap_vk_instance *instance = calloc(1, sizeof *instance);
    const char **names = calloc(asked->enabledExtensionCount + 1, sizeof *names);
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (instance && names) {
        VkInstanceCreateInfo info = *asked;
        add_properties2(&info, names);
        result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, allocator, handle);
    }
    free(names);
    if (result == VK_SUCCESS) {
        *instance = (lap_vk_instance){.handle = *handle, .next.GetInstanceProcAddr = find};
        lap_note(LAP_NOTE_VULKAN_INSTANCE, "");
        describe(instance, asked);
        load_functions(instance);
        if (lap_vk_register(&instances, *handle, instance))
            return VK_SUCCESS;
        instance->next.DestroyInstance(*handle, allocator);
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    free(instance);
    return result;
}

static void on_DestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator) {
    lap_vk_instance *instance = lap_vk_instance_of(handle);
    lap_vk_unregister(&instances, instance);
    instance->next.DestroyInstance(handle, allocator);
    free(instance);
}

const lap_vk_hook lap_vk_instance_hooks[] = {
    LAP_VK_HOOK(CreateInstance), LAP_VK_HOOK(DestroyInstance), {0}};
