#include "vulkan/object_names.h"

#include "vulkan/buffers.h"
#include "vulkan/hooks.h"
#include "vulkan/images.h"
#include "vulkan/naming_state.h"
#include "vulkan/pipelines.h"

/* What follows the prefix, or NULL if the text does not start with it. */
static const char *after(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Dawn's is "DawnDbg=1;Dawn_TYPE_LABEL", or without a label "DawnDbg=1;Dawn_TYPE". The labels of
 * its own objects start with "Dawn_" again. */
lap_guess lap_vk_guess_from_name(const char *name, lap_rank rank) {
    const char *type = after(name, "DawnDbg=") ? after(strchr(name, ';'), ";Dawn_") : NULL;
    const char *label = type ? after(strchr(type, '_'), "_") : name;
    const char *own = type ? after(label, "Dawn_") : NULL;
    char marked[LAP_MAX_NAME_BYTES];
    if (own)
        snprintf(marked, sizeof marked, "(Dawn internal) %s", own);
    return lap_guess_from((lap_label){own ? marked : label, SIZE_MAX}, rank);
}

static void name_object(lap_vk_device *device, VkObjectType type, uint64_t id, const char *name) {
    const VkObjectType shader_object =
        (VkObjectType)1000482000; /* Newer than the headers may be. */
    if (!lap_vk_is_timed(device))
        return;
    device->naming->has_object_names = true;
    lap_guess label = lap_vk_guess_from_name(name, LAP_RANK_TARGET);
    if (type == VK_OBJECT_TYPE_PIPELINE || type == shader_object)
        lap_vk_label_pipeline(device, id, lap_vk_guess_from_name(name, LAP_RANK_PIPELINE));
    else if (type == VK_OBJECT_TYPE_SHADER_MODULE)
        lap_vk_label_shader(device, id, lap_vk_guess_from_name(name, LAP_RANK_SHADER));
    else if (type == VK_OBJECT_TYPE_BUFFER)
        lap_vk_label_buffer(device, id, label.text);
    else if (type == VK_OBJECT_TYPE_IMAGE)
        lap_vk_label_target(device, LAP_VK_IMAGE, id, label);
    else if (type == VK_OBJECT_TYPE_IMAGE_VIEW)
        lap_vk_label_target(device, LAP_VK_VIEW, id, label);
    else if (type == VK_OBJECT_TYPE_FRAMEBUFFER)
        lap_vk_label_target(device, LAP_VK_FRAMEBUFFER, id, label);
    else if (type == VK_OBJECT_TYPE_RENDER_PASS)
        lap_vk_label_target(device, LAP_VK_RENDER_PASS, id, label);
}

static VkResult on_SetDebugUtilsObjectNameEXT(VkDevice handle,
                                              const VkDebugUtilsObjectNameInfoEXT *info) {
    lap_vk_device *device = lap_vk_device_of(handle);
    PFN_vkSetDebugUtilsObjectNameEXT next = device->next.SetDebugUtilsObjectNameEXT;
    name_object(device, info->objectType, info->objectHandle, info->pObjectName);
    return next ? next(handle, info) : VK_SUCCESS;
}

/* The two extensions number the types of Vulkan 1.0 alike. */
static VkResult on_DebugMarkerSetObjectNameEXT(VkDevice handle,
                                               const VkDebugMarkerObjectNameInfoEXT *info) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.DebugMarkerSetObjectNameEXT(handle, info);
    name_object(device, (VkObjectType)info->objectType, info->object, info->pObjectName);
    return result;
}

const lap_vk_hook lap_vk_object_name_hooks[] = {
    LAP_VK_HOOK(SetDebugUtilsObjectNameEXT), LAP_VK_HOOK(DebugMarkerSetObjectNameEXT), {0}};
