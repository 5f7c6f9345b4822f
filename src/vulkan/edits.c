#include "vulkan/edits.h"

#include "channel/session.h"

#include <stdlib.h>

bool lap_vk_start_edits(lap_vk_device *device, const VkDeviceCreateInfo *info) {
    lap_edits all = lap_session_edits();
    bool any = false;
    for (size_t index = 0; index < all.count; index++)
        any |= all.items[index].is_spirv;
    if (!any)
        return true;
    lap_vk_edits *edits = calloc(1, sizeof *edits + all.count * sizeof *edits->reported);
    if (!edits)
        return false;
    edits->all = all;
    lap_vk_find_capabilities(&edits->capabilities, device, info);
    device->edits = edits;
    return true;
}

static VkResult make_module(lap_vk_device *device, lap_vk_swaps *swaps, const lap_edit *edit,
                            VkShaderModule *made) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = edit->size,
                                     .pCode = edit->code};
    if (!LAP_RESERVE(&lap_vk_heap, swaps->modules, swaps->modules.count + 1))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = device->next.CreateShaderModule(device->handle, &info, NULL, made);
    if (result == VK_SUCCESS)
        swaps->modules.items[swaps->modules.count++] = *made;
    return result;
}

static void *copy_stages(lap_vk_swaps *swaps, const void *stages, size_t bytes) {
    void **copy = LAP_PUSH(&lap_vk_heap, swaps->stage_lists);
    return copy && (*copy = malloc(bytes)) ? memcpy(*copy, stages, bytes) : NULL;
}

static bool has_only_identifier(const VkPipelineShaderStageCreateInfo *stage) {
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = lap_vk_chained(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    return identifier && identifier->identifierSize > 0;
}

/* A stage's module overrides any code in its chain. */
void lap_vk_swap_stage(lap_vk_device *device, lap_vk_swaps *swaps, const lap_edit *edit,
                       const VkPipelineShaderStageCreateInfo *stages, uint32_t count,
                       uint32_t index, VkPipelineShaderStageCreateInfo **swapped) {
    /* It may stand for an edited shader. The program must then build from the code instead. */
    if (has_only_identifier(&stages[index]) && !swaps->refusal)
        swaps->refusal = VK_PIPELINE_COMPILE_REQUIRED;
    if (!edit || swaps->refusal)
        return;
    if (!*swapped)
        *swapped = copy_stages(swaps, stages, count * sizeof *stages);
    swaps->refusal = *swapped ? make_module(device, swaps, edit, &(*swapped)[index].module)
                              : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (swaps->refusal)
        lap_note_edit(edit, LAP_EDIT_REJECTED, "the driver could not create a module from it");
}

void lap_vk_free_swaps(lap_vk_device *device, lap_vk_swaps *swaps) {
    for (size_t index = 0; index < swaps->modules.count; index++)
        device->next.DestroyShaderModule(device->handle, swaps->modules.items[index], NULL);
    for (size_t index = 0; index < swaps->stage_lists.count; index++)
        free(swaps->stage_lists.items[index]);
    free((void *)swaps->modules.items);
    free((void *)swaps->stage_lists.items);
}

void lap_vk_report_misfits(const lap_vk_shaders *shaders, const char *message) {
    for (const lap_vk_shader *each = shaders->first; each; each = each->next)
        if (each->edit)
            lap_note_edit(each->edit, LAP_EDIT_MISFIT, message);
}

/* A pipeline that is only not in a cache is no failure, and its call has no error. */
void lap_vk_report_build(lap_vk_device *device, const lap_vk_shaders *shaders, bool built,
                         VkResult result) {
    lap_vk_edits *edits = device->edits;
    if (!built && result < VK_SUCCESS) {
        char message[64];
        snprintf(message, sizeof message, "the driver refused it with VkResult %d", result);
        lap_vk_report_misfits(shaders, message);
    }
    for (const lap_vk_shader *each = shaders->first; built && each; each = each->next)
        if (each->edit && !atomic_exchange(&edits->reported[each->edit - edits->all.items], true))
            lap_note_edit(each->edit, LAP_EDIT_SWAPPED, NULL);
}
