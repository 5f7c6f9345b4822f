#include "vulkan/shaders.h"

#include "vulkan/edit_fit.h"
#include "vulkan/edits.h"
#include "vulkan/object_names.h"
#include "vulkan/overrides.h"

#include <stdlib.h>

/* Those that a pipeline is named after, the least telling first. Others have 0. */
static int precedence_of(VkShaderStageFlagBits stage) {
    static const VkShaderStageFlagBits stages[] = {
        VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_MESH_BIT_EXT, VK_SHADER_STAGE_FRAGMENT_BIT,
        VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_COMPUTE_BIT};
    int precedence = (int)LAP_COUNT(stages);
    while (precedence > 0 && stages[precedence - 1] != stage)
        precedence--;
    return precedence;
}

static uint32_t required_subgroup_size(const VkPipelineShaderStageCreateInfo *stage) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *subgroup = lap_vk_chained(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    return subgroup ? subgroup->requiredSubgroupSize : 0;
}

/* A hash that can be added to others, and whose top bits depend on all that it covers. */
static uint64_t term(uint64_t key, uint64_t hash) {
    return lap_hash_more(lap_hash_bytes(&hash, sizeof hash), &key, sizeof key);
}

/* Of each constant's own bytes, since what lies between them may be anything. */
static uint64_t hash_constants(const VkPipelineShaderStageCreateInfo *stage) {
    const VkSpecializationInfo *constants = stage->pSpecializationInfo;
    uint64_t sum = 0;
    for (uint32_t index = 0; constants && index < constants->mapEntryCount; index++) {
        VkSpecializationMapEntry entry = constants->pMapEntries[index];
        if (lap_vk_is_within_data(constants, entry))
            sum += term(entry.constantID,
                        lap_hash_bytes((const char *)constants->pData + entry.offset, entry.size));
    }
    uint32_t subgroup_size = required_subgroup_size(stage);
    sum += subgroup_size ? term(UINT64_MAX, subgroup_size) : 0;
    return sum ? term(stage->stage, sum) : 0;
}

static const char *name_in(const VkPipelineShaderStageCreateInfo *stage) {
    return stage->pName ? stage->pName : "";
}

static const lap_vk_entry_point *entry_point_of(const VkPipelineShaderStageCreateInfo *stage,
                                                const lap_vk_module *from) {
    return lap_vk_entry_point_of(from, stage->stage, name_in(stage));
}

static uint64_t id_of(const VkPipelineShaderStageCreateInfo *stage, uint64_t code) {
    return term(stage->stage, term(lap_hash_text(name_in(stage)), code));
}

static lap_guess name_in_chain(const VkPipelineShaderStageCreateInfo *stage) {
    const VkDebugUtilsObjectNameInfoEXT *named =
        lap_vk_chained(stage->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    return lap_vk_guess_from_name(named ? named->pObjectName : NULL, LAP_RANK_SHADER);
}

/* The module may be NULL, as where the driver has the code in a cache. */
static lap_vk_identity identify(const VkPipelineShaderStageCreateInfo *stage,
                                const lap_vk_module *from) {
    const lap_vk_entry_point *entry = entry_point_of(stage, from);
    uint64_t code = from ? from->hash : 0;
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = lap_vk_chained(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    if (!from && identifier)
        code = lap_hash_bytes(identifier->pIdentifier, identifier->identifierSize);
    return (lap_vk_identity){
        .code = id_of(stage, code),
        .constants = hash_constants(stage),
        .precedence = precedence_of(stage->stage),
        .entry_point =
            entry ? entry->guess : lap_guess_for_entry_point((lap_label){name_in(stage), SIZE_MAX}),
        .shader =
            lap_better_guess(name_in_chain(stage),
                             from ? lap_better_guess(from->label, from->file) : (lap_guess){0}),
        .module_number = from ? from->number : 0};
}

static void add_identity(lap_vk_identity *all, const lap_vk_identity *more) {
    uint64_t code = all->code + more->code, constants = all->constants + more->constants;
    if (more->precedence > all->precedence)
        *all = *more;
    all->code = code;
    all->constants = constants;
}

/* With the lock. The overrides may be NULL. */
static void add_copy(lap_vk_shaders *shaders, const lap_vk_shader *facts, const char *name,
                     const char *overrides) {
    size_t name_size = strlen(name) + 1, overrides_size = overrides ? strlen(overrides) + 1 : 0;
    lap_vk_shader *added = overrides ? malloc(sizeof *added + name_size + overrides_size) : NULL;
    shaders->stages |= facts->stage;
    shaders->incomplete |= !added;
    if (!added)
        return;
    *added = *facts;
    memcpy(added->name, name, name_size);
    added->overrides = memcpy(added->name + name_size, overrides, overrides_size);
    if (added->module)
        added->module->references++;
    if (added->original)
        added->original->references++;
    lap_vk_shader **link = &shaders->first;
    while (*link && (*link)->stage <= added->stage)
        link = &(*link)->next;
    added->next = *link;
    *link = added;
}

void lap_vk_add_shaders(lap_vk_shaders *shaders, const lap_vk_shaders *more) {
    add_identity(&shaders->identity, &more->identity);
    shaders->incomplete |= more->incomplete;
    for (const lap_vk_shader *each = more->first; each; each = each->next)
        add_copy(shaders, each, each->name, each->overrides);
}

/* The facts then hold a reference to the edit's module, if that could be read. */
static void put_in_edit(lap_vk_device *device, const VkPipelineShaderStageCreateInfo *stage,
                        lap_vk_shader *facts) {
    facts->original = facts->module;
    facts->original_entry_point = facts->entry_point;
    facts->module =
        lap_vk_read_module(device, &(VkShaderModuleCreateInfo){.codeSize = facts->edit->size,
                                                               .pCode = facts->edit->code});
    facts->entry_point = entry_point_of(stage, facts->module);
    facts->id = id_of(stage, facts->module ? facts->module->hash : 0);
}

const lap_edit *lap_vk_add_stage(lap_vk_device *device, lap_vk_shaders *shaders,
                                 const VkPipelineShaderStageCreateInfo *stage) {
    const VkShaderModuleCreateInfo *inline_info =
        lap_vk_chained(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    bool is_inline = !stage->module && inline_info;
    lap_vk_module *module =
        is_inline ? lap_vk_read_module(device, inline_info)
                  : lap_vk_find_object(device, LAP_VK_MODULE, LAP_VK_ID(stage->module));
    lap_vk_shader facts = {.stage = stage->stage,
                           .module = module,
                           .entry_point = entry_point_of(stage, module),
                           .label = name_in_chain(stage),
                           .subgroup_size = required_subgroup_size(stage)};
    if (device->edits && is_inline)
        lap_vk_learn_capabilities(&device->edits->capabilities, inline_info->pCode,
                                  inline_info->codeSize);
    if (device->edits && facts.entry_point &&
        (facts.edit = lap_find_edit(device->edits->all, id_of(stage, module->hash))))
        put_in_edit(device, stage, &facts);
    char *overrides = lap_vk_spell_overrides(stage->pSpecializationInfo, facts.module);
    for (size_t axis = 0; facts.entry_point && axis < 3; axis++)
        facts.workgroup_size[axis] =
            lap_vk_specialize(stage->pSpecializationInfo, facts.entry_point->workgroup_size[axis]);
    if (facts.edit)
        lap_vk_require_fit(device, &facts, name_in(stage));
    lap_lock(&device->objects.mutex);
    lap_vk_identity one = identify(stage, module);
    if (!facts.edit)
        facts.id = one.code;
    add_identity(&shaders->identity, &one);
    add_copy(shaders, &facts, name_in(stage), overrides);
    if (module)
        module->used = true;
    if (is_inline)
        lap_vk_release_module(device, module);
    if (facts.edit)
        lap_vk_release_module(device, facts.module);
    lap_unlock(&device->objects.mutex);
    free(overrides);
    return facts.edit;
}

void lap_vk_free_shaders(lap_vk_device *device, lap_vk_shaders *shaders) {
    for (lap_vk_shader *each; (each = shaders->first); free(each)) {
        shaders->first = each->next;
        lap_vk_release_module(device, each->module);
        lap_vk_release_module(device, each->original);
    }
}
