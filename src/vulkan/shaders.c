#include "vulkan/shaders.h"

#include "vulkan/hooks.h"
#include "vulkan/internal_shaders.h"
#include "vulkan/object_names.h"

#include <stdlib.h>

typedef struct entry_point {
    VkShaderStageFlagBits stage;
    uint64_t name_hash;
    lap_guess guess;
} entry_point;

typedef struct module {
    lap_vk_object object;
    uint64_t number, hash;
    lap_guess label, file;
    bool used;
    size_t count;
    entry_point entry_points[];
} module;

/* Those that a pipeline is named after, the least telling first. */
static const struct {
    SpvExecutionModel model;
    VkShaderStageFlagBits stage;
} naming_stages[] = {
    {SpvExecutionModelVertex, VK_SHADER_STAGE_VERTEX_BIT},
    {SpvExecutionModelMeshNV, VK_SHADER_STAGE_MESH_BIT_EXT},
    {SpvExecutionModelMeshEXT, VK_SHADER_STAGE_MESH_BIT_EXT},
    {SpvExecutionModelFragment, VK_SHADER_STAGE_FRAGMENT_BIT},
    {SpvExecutionModelRayGenerationKHR, VK_SHADER_STAGE_RAYGEN_BIT_KHR},
    {SpvExecutionModelGLCompute, VK_SHADER_STAGE_COMPUTE_BIT},
};

static VkShaderStageFlagBits stage_of(SpvExecutionModel model) {
    for (size_t index = 0; index < LAP_COUNT(naming_stages); index++)
        if (naming_stages[index].model == model)
            return naming_stages[index].stage;
    return VK_SHADER_STAGE_ALL;
}

static int precedence_of(VkShaderStageFlagBits stage) {
    int precedence = (int)LAP_COUNT(naming_stages);
    while (precedence > 0 && naming_stages[precedence - 1].stage != stage)
        precedence--;
    return precedence;
}

static bool is(lap_label label, const char *text) {
    return label.length == strlen(text) && memcmp(label.text, text, label.length) == 0;
}

/* Some compilers call every entry point alike, and keep the source's name for its function. */
static lap_guess guess_entry_point(const lap_spirv_entry_point *entry) {
    lap_label function = entry->function;
    const char *signature = memchr(function.text, '(', function.length);
    function.length = signature ? (size_t)(signature - function.text) : function.length;
    lap_guess guess = {0};
    if (!is(entry->name, "dawn_entry_point"))
        guess = lap_guess_for_entry_point(entry->name);
    return is(function, "dawn_entry_point")
               ? guess
               : lap_better_guess(guess, lap_guess_for_entry_point(function));
}

/* Without its folder, which differs from one machine to the next. */
static lap_guess guess_file(lap_label path) {
    size_t start = path.length;
    while (start > 0 && path.text[start - 1] != '/' && path.text[start - 1] != '\\')
        start--;
    lap_label file = {path.text + start, path.length - start};
    /* What compilers say when they have no name. */
    if (is(file, "shader") || is(file, "stdin") || is(file, "<stdin>"))
        return (lap_guess){0};
    return lap_guess_from(file, LAP_RANK_SHADER);
}

/* Code that is not SPIR-V, such as a shader object's binary, has only a hash. NULL when out of
 * memory. */
static module *read_module(const lap_vk_device *device, const VkShaderModuleCreateInfo *info) {
    lap_spirv spirv;
    bool readable = lap_read_spirv(info->pCode, info->codeSize, &spirv);
    size_t count = 0;
    for (lap_spirv_entry_point entry = {0}; readable && lap_next_spirv_entry_point(&spirv, &entry);)
        count++;
    module *read = calloc(1, sizeof *read + count * sizeof *read->entry_points);
    if (!read)
        return NULL;
    read->hash = readable ? spirv.hash : lap_hash_bytes(info->pCode, info->codeSize);
    read->file = guess_file(spirv.file);
    for (lap_spirv_entry_point entry = {0};
         read->count < count && lap_next_spirv_entry_point(&spirv, &entry);) {
        const char *internal = lap_vk_internal_shader(device->instance->engine, &spirv, &entry);
        read->entry_points[read->count++] = (entry_point){
            stage_of(entry.model), lap_hash_bytes(entry.name.text, entry.name.length),
            internal ? lap_guess_from((lap_label){internal, SIZE_MAX}, LAP_RANK_PIPELINE)
                     : guess_entry_point(&entry)};
    }
    return read;
}

/* A hash that can be added to others, and whose top bits depend on all that it covers. */
static uint64_t term(uint64_t key, uint64_t hash) {
    const uint64_t both[] = {hash, key};
    return lap_hash_bytes(both, sizeof both);
}

/* Of each constant's own bytes, since what lies between them may be anything. */
static uint64_t hash_constants(const VkPipelineShaderStageCreateInfo *stage) {
    const VkSpecializationInfo *constants = stage->pSpecializationInfo;
    uint64_t sum = 0;
    for (uint32_t index = 0; constants && index < constants->mapEntryCount; index++) {
        VkSpecializationMapEntry entry = constants->pMapEntries[index];
        if (entry.size <= constants->dataSize && entry.offset <= constants->dataSize - entry.size)
            sum += term(entry.constantID,
                        lap_hash_bytes((const char *)constants->pData + entry.offset, entry.size));
    }
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *subgroup = lap_vk_chained(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    sum += subgroup ? term(UINT64_MAX, subgroup->requiredSubgroupSize) : 0;
    return sum ? term(stage->stage, sum) : 0;
}

/* The module may be NULL, as where the driver has the code in a cache. */
static lap_vk_shaders describe_stage(const VkPipelineShaderStageCreateInfo *stage,
                                     const module *from) {
    const char *name = stage->pName ? stage->pName : "";
    uint64_t name_hash = lap_hash_text(name), code = from ? from->hash : 0;
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *identifier = lap_vk_chained(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    if (!from && identifier)
        code = lap_hash_bytes(identifier->pIdentifier, identifier->identifierSize);
    lap_vk_shaders one = {.code = term(stage->stage, term(name_hash, code)),
                          .constants = hash_constants(stage),
                          .precedence = precedence_of(stage->stage),
                          .entry_point = lap_guess_for_entry_point((lap_label){name, SIZE_MAX})};
    if (!from)
        return one;
    one.shader = lap_better_guess(from->label, from->file);
    one.module_number = from->number;
    for (const entry_point *each = from->entry_points; each < from->entry_points + from->count;
         each++)
        if (each->stage == stage->stage && each->name_hash == name_hash)
            one.entry_point = each->guess;
    return one;
}

void lap_vk_add_shaders(lap_vk_shaders *shaders, const lap_vk_shaders *more) {
    uint64_t code = shaders->code + more->code, constants = shaders->constants + more->constants;
    if (more->precedence > shaders->precedence)
        *shaders = *more;
    shaders->code = code;
    shaders->constants = constants;
}

void lap_vk_add_stage(lap_vk_device *device, lap_vk_shaders *shaders,
                      const VkPipelineShaderStageCreateInfo *stage) {
    const VkShaderModuleCreateInfo *inline_info =
        lap_vk_chained(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    lap_vk_shaders one;
    if (!stage->module && inline_info) {
        module *read = read_module(device, inline_info);
        one = describe_stage(stage, read);
        free(read);
    } else {
        lap_lock(&device->naming->mutex);
        module *found = lap_vk_find_object(device->naming, LAP_VK_MODULE, LAP_VK_ID(stage->module));
        one = describe_stage(stage, found);
        if (found)
            found->used = true;
        lap_unlock(&device->naming->mutex);
    }
    const VkDebugUtilsObjectNameInfoEXT *named =
        lap_vk_chained(stage->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    if (named)
        one.shader = lap_better_guess(lap_vk_guess_from_name(named->pObjectName, LAP_RANK_SHADER),
                                      one.shader);
    lap_vk_add_shaders(shaders, &one);
}

uint64_t lap_vk_label_module(lap_vk_naming *naming, uint64_t id, lap_guess label) {
    module *found = lap_vk_find_object(naming, LAP_VK_MODULE, id);
    if (found)
        found->label = label;
    return found && found->used ? found->number : 0;
}

static VkResult on_CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *info,
                                      const VkAllocationCallbacks *allocator,
                                      VkShaderModule *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_call call = lap_vk_begin_call(device, "vkCreateShaderModule", GPULAP_ACTIVITY_SHADER);
    VkResult result = device->next.CreateShaderModule(handle, info, allocator, made);
    lap_vk_end_call(call);
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    module *read = read_module(device, info);
    if (read)
        read->number = ++device->naming->modules_made;
    lap_vk_keep_object(device, LAP_VK_MODULE, LAP_VK_ID(*made), read);
    return result;
}

static void on_DestroyShaderModule(VkDevice handle, VkShaderModule destroyed,
                                   const VkAllocationCallbacks *allocator) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_forget_object(device, LAP_VK_MODULE, LAP_VK_ID(destroyed));
    device->next.DestroyShaderModule(handle, destroyed, allocator);
}

const lap_vk_hook lap_vk_shader_hooks[] = {
    LAP_VK_HOOK(CreateShaderModule), LAP_VK_HOOK(DestroyShaderModule), {0}};
