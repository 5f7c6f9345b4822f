/* The layer's entry point, and how it answers for functions. */
#include "vulkan/device.h"
#include "vulkan/hooks.h"

static const lap_vk_hook *const tables[] = {
    lap_vk_instance_hooks, lap_vk_device_hooks,     lap_vk_module_hooks,
    lap_vk_pipeline_hooks, lap_vk_attachment_hooks, lap_vk_object_name_hooks,
    lap_vk_memory_hooks,   lap_vk_buffer_hooks,     lap_vk_image_hooks,
    lap_vk_layout_hooks,   lap_vk_descriptor_hooks, lap_vk_census_hooks,
    lap_vk_command_hooks,  lap_vk_secondary_hooks,  lap_vk_pass_hooks,
    lap_vk_barrier_hooks,  lap_vk_binding_hooks,    lap_vk_work_hooks,
    lap_vk_label_hooks,    lap_vk_submit_hooks,     lap_vk_wait_hooks,
    lap_vk_present_hooks,  lap_vk_binary_hooks,
};

static PFN_vkVoidFunction hook_in(const lap_vk_hook *table, const char *name, size_t length) {
    for (const lap_vk_hook *hook = table; hook->name; hook++)
        if (strncmp(hook->name, name, length) == 0 && hook->name[length] == '\0')
            return hook->function;
    return NULL;
}

static PFN_vkVoidFunction hook_named(const char *name, size_t length, bool checks) {
    PFN_vkVoidFunction hook = checks ? hook_in(lap_vk_check_hooks, name, length) : NULL;
    for (size_t table = 0; !hook && table < LAP_COUNT(tables); table++)
        hook = hook_in(tables[table], name, length);
    return hook;
}

/* The hook that stands before the next layer's function, or else that function. */
static PFN_vkVoidFunction hook_before(PFN_vkVoidFunction next, const char *name, bool checks) {
    size_t length = strlen(name), suffix = strlen("KHR");
    if (!next || length <= strlen("vk") + suffix)
        return next;
    name += strlen("vk");
    length -= strlen("vk");
    PFN_vkVoidFunction hook = hook_named(name, length, checks);
    const char *end = name + length - suffix;
    if (!hook && (!strcmp(end, "KHR") || !strcmp(end, "EXT") || !strcmp(end, "AMD")))
        hook = hook_named(name, length - suffix, checks);
    return hook ? hook : next;
}

static PFN_vkVoidFunction get_device_function(VkDevice handle, const char *name) {
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    const lap_vk_device *device = lap_vk_device_of(handle);
    PFN_vkVoidFunction next = device->next.GetDeviceProcAddr(handle, name);
    if (!next || !device->for_webgpu || strcmp(name, "vkDestroyDevice") == 0)
        return hook_before(next, name, device->outputs != NULL);
    name += strlen("vk");
    PFN_vkVoidFunction hook =
        device->resets ? hook_in(lap_vk_reset_hooks, name, strlen(name)) : NULL;
    return hook ? hook : next;
}

/* It gives device hooks too, since the loader asks here for those of debug utils. */
static PFN_vkVoidFunction get_instance_function(VkInstance handle, const char *name) {
    if (strcmp(name, "vkGetInstanceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_instance_function;
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    if (strcmp(name, "vkCreateInstance") == 0 || strcmp(name, "vkCreateDevice") == 0)
        return hook_named(name + strlen("vk"), strlen(name) - strlen("vk"), false);
    const lap_vk_instance *instance = handle ? lap_vk_instance_of(handle) : NULL;
    return instance ? hook_before(instance->next.GetInstanceProcAddr(handle, name), name, false)
                    : NULL;
}

__attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    if (pVersionStruct->loaderLayerInterfaceVersion < 2)
        return VK_ERROR_INITIALIZATION_FAILED;
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = get_instance_function;
    pVersionStruct->pfnGetDeviceProcAddr = get_device_function;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
