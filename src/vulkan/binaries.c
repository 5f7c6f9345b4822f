/* Hooks that give out no binary of an edited shader. A program stores binaries under keys of its
 * own, and would then run the edit in all later runs. The headers may be too old to declare them.
 */
#include "vulkan/hooks.h"
#include "vulkan/pipelines.h"

static bool is_edited(lap_vk_device *device, uint64_t pipeline) {
    const lap_vk_built *built =
        device->edits ? lap_vk_find_object(device, LAP_VK_PIPELINE, pipeline) : NULL;
    const lap_vk_shader *each = built ? built->recipe.shaders.first : NULL;
    while (each && !each->edit)
        each = each->next;
    return each != NULL;
}

static VkResult on_GetShaderBinaryDataEXT(VkDevice handle, uint64_t shader, size_t *size,
                                          void *data) {
    typedef VkResult getter(VkDevice, uint64_t, size_t *, void *);
    lap_vk_device *device = lap_vk_device_of(handle);
    getter *get = (getter *)lap_vk_next_function(device, "GetShaderBinaryDataEXT");
    if (!is_edited(device, shader))
        return get(handle, shader, size, data);
    *size = 0;
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

typedef struct binaries_info {
    VkBaseInStructure link;
    const void *keys_and_data;
    uint64_t pipeline;
} binaries_info;

static VkResult on_CreatePipelineBinariesKHR(VkDevice handle, const binaries_info *info,
                                             const VkAllocationCallbacks *allocator, void *made) {
    typedef VkResult creator(VkDevice, const binaries_info *, const VkAllocationCallbacks *,
                             void *);
    lap_vk_device *device = lap_vk_device_of(handle);
    creator *create = (creator *)lap_vk_next_function(device, "CreatePipelineBinariesKHR");
    return is_edited(device, info->pipeline) ? VK_ERROR_INITIALIZATION_FAILED
                                             : create(handle, info, allocator, made);
}

const lap_vk_hook lap_vk_binary_hooks[] = {
    LAP_VK_NEW_HOOK(GetShaderBinaryDataEXT), LAP_VK_NEW_HOOK(CreatePipelineBinariesKHR), {0}};
