#include "vulkan/modules.h"

#include "vulkan/census.h"
#include "vulkan/edits.h"
#include "vulkan/hooks.h"
#include "vulkan/internal_shaders.h"
#include "vulkan/naming_state.h"
#include "vulkan/spirv_source.h"

#include <stdlib.h>

enum {
    MOST_KEPT_CODE_BYTES = 128 << 20,
    MOST_MODULE_BYTES = 4 * LAP_MAX_CODE_BYTES /* Its source may still fit the catalog. */
};

static const struct {
    SpvExecutionModel model;
    VkShaderStageFlagBits stage;
    const char *name;
} stages[] = {
    {SpvExecutionModelVertex, VK_SHADER_STAGE_VERTEX_BIT, "vertex"},
    {SpvExecutionModelTessellationControl, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
     "tessellation control"},
    {SpvExecutionModelTessellationEvaluation, VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
     "tessellation evaluation"},
    {SpvExecutionModelGeometry, VK_SHADER_STAGE_GEOMETRY_BIT, "geometry"},
    {SpvExecutionModelFragment, VK_SHADER_STAGE_FRAGMENT_BIT, "fragment"},
    {SpvExecutionModelGLCompute, VK_SHADER_STAGE_COMPUTE_BIT, "compute"},
    {SpvExecutionModelTaskNV, VK_SHADER_STAGE_TASK_BIT_EXT, "task"},
    {SpvExecutionModelTaskEXT, VK_SHADER_STAGE_TASK_BIT_EXT, "task"},
    {SpvExecutionModelMeshNV, VK_SHADER_STAGE_MESH_BIT_EXT, "mesh"},
    {SpvExecutionModelMeshEXT, VK_SHADER_STAGE_MESH_BIT_EXT, "mesh"},
    {SpvExecutionModelRayGenerationKHR, VK_SHADER_STAGE_RAYGEN_BIT_KHR, "ray generation"},
    {SpvExecutionModelAnyHitKHR, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, "any hit"},
    {SpvExecutionModelClosestHitKHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "closest hit"},
    {SpvExecutionModelMissKHR, VK_SHADER_STAGE_MISS_BIT_KHR, "miss"},
    {SpvExecutionModelIntersectionKHR, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, "intersection"},
    {SpvExecutionModelCallableKHR, VK_SHADER_STAGE_CALLABLE_BIT_KHR, "callable"},
};

static VkShaderStageFlagBits stage_of(SpvExecutionModel model) {
    for (size_t index = 0; index < LAP_COUNT(stages); index++)
        if (stages[index].model == model)
            return stages[index].stage;
    return VK_SHADER_STAGE_ALL;
}

const char *lap_vk_name_stage(VkShaderStageFlagBits stage) {
    for (size_t index = 0; index < LAP_COUNT(stages); index++)
        if (stages[index].stage == stage)
            return stages[index].name;
    return "other";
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

static void read_entry_points(const lap_vk_device *device, lap_vk_module *read,
                              const lap_spirv *spirv) {
    lap_vk_entry_point *added;
    for (lap_spirv_entry_point entry = {0}; lap_next_spirv_entry_point(spirv, &entry) &&
                                            (added = LAP_PUSH(&lap_vk_heap, read->entry_points));) {
        const char *internal = lap_vk_internal_shader(device->instance->engine, spirv, &entry);
        *added = (lap_vk_entry_point){
            .stage = stage_of(entry.model),
            .name_hash = lap_hash_bytes(entry.name.text, entry.name.length),
            .guess = internal ? lap_guess_from((lap_label){internal, SIZE_MAX}, LAP_RANK_PIPELINE)
                              : guess_entry_point(&entry),
            .uses = lap_spirv_uses_of(spirv, &entry)};
        memcpy(added->workgroup_size, entry.workgroup_size, sizeof entry.workgroup_size);
        if (device->edits || device->outputs)
            added->needs = lap_spirv_needs_of(spirv, &entry);
    }
}

const lap_vk_entry_point *lap_vk_entry_point_of(const lap_vk_module *module,
                                                VkShaderStageFlagBits stage, const char *name) {
    uint64_t name_hash = lap_hash_text(name);
    for (size_t index = 0; module && index < module->entry_points.count; index++) {
        const lap_vk_entry_point *each = &module->entry_points.items[index];
        if (each->stage == stage && each->name_hash == name_hash)
            return each;
    }
    return NULL;
}

static int by_id(const void *first, const void *second) {
    uint32_t one = ((const lap_vk_constant *)first)->id;
    uint32_t other = ((const lap_vk_constant *)second)->id;
    return (one > other) - (one < other);
}

static lap_vk_constant *constant_for(lap_vk_module *read, uint32_t id) {
    for (size_t index = 0; index < read->constants.count; index++)
        if (read->constants.items[index].id == id)
            return &read->constants.items[index];
    lap_vk_constant *added = LAP_PUSH(&lap_vk_heap, read->constants);
    if (added)
        *added = (lap_vk_constant){.id = id};
    return added;
}

/* One that is also a workgroup's size may be declared twice, and have a name only once. */
static void read_constants(lap_vk_module *read, const lap_spirv *spirv) {
    lap_vk_constant *kept;
    for (lap_spirv_constant each = {0};
         lap_next_spirv_constant(spirv, &each) && (kept = constant_for(read, each.id));)
        if (!*kept->name) {
            kept->type = each.type;
            lap_fit_name(kept->name, sizeof kept->name, each.name.text, each.name.length);
        }
    if (read->constants.items)
        qsort(read->constants.items, read->constants.count, sizeof *kept, by_id);
}

static void keep_code(lap_vk_device *device, lap_vk_module *read, const lap_spirv *spirv) {
    size_t bytes = spirv->words * sizeof(uint32_t);
    read->type = lap_spirv_source(spirv, NULL) ? lap_spirv_language(spirv) : LAP_SPIRV_IN_HEX;
    if (device->frames.catalog.omits_source || bytes > MOST_MODULE_BYTES ||
        device->naming->kept_code_bytes > MOST_KEPT_CODE_BYTES || !(read->code = malloc(bytes)))
        return;
    memcpy(read->code, spirv->code, bytes);
    read->code_bytes = bytes;
    device->naming->kept_code_bytes += bytes;
}

lap_vk_module *lap_vk_read_module(lap_vk_device *device, const VkShaderModuleCreateInfo *info) {
    lap_vk_module *read = calloc(1, sizeof *read);
    if (!read)
        return NULL;
    lap_spirv spirv;
    read->object.release = lap_vk_release_module;
    read->references = 1;
    read->is_spirv = lap_read_spirv(info->pCode, info->codeSize, &spirv);
    read->hash = read->is_spirv ? spirv.hash : lap_hash_bytes(info->pCode, info->codeSize);
    read->file = guess_file(spirv.file);
    if (read->is_spirv) {
        read_entry_points(device, read, &spirv);
        read_constants(read, &spirv);
        keep_code(device, read, &spirv);
    }
    return read;
}

void lap_vk_release_module(lap_vk_device *device, void *module) {
    lap_vk_module *gone = module;
    if (!gone || --gone->references > 0)
        return;
    for (size_t index = 0; index < gone->entry_points.count; index++) {
        free(gone->entry_points.items[index].uses.list.items);
        lap_free_spirv_needs(&gone->entry_points.items[index].needs);
    }
    device->naming->kept_code_bytes -= gone->code_bytes;
    free(gone->entry_points.items);
    free(gone->constants.items);
    free(gone->code);
    free(gone);
}

static char *in_hex(const char *bytes, size_t count) {
    char *text = calloc(2 * count + 1, 1);
    for (size_t at = 0; text && at < 2 * count; at++)
        text[at] = "0123456789abcdef"[(unsigned char)bytes[at / 2] >> (at % 2 ? 0 : 4) & 15];
    return text;
}

/* NULL if it has none. */
static char *source_of(const lap_vk_module *module) {
    lap_spirv spirv;
    size_t length = lap_read_spirv(module->code, module->code_bytes, &spirv)
                        ? lap_spirv_source(&spirv, NULL)
                        : 0;
    char *text = length ? calloc(length + 1, 1) : NULL;
    if (text)
        lap_spirv_source(&spirv, text);
    return text;
}

const lap_entry *lap_vk_catalog_module(lap_vk_device *device, const lap_vk_module *module,
                                       lap_entry shader) {
    lap_catalog *catalog = &device->frames.catalog;
    const lap_entry *entry = lap_catalog_find(catalog, &shader);
    if (entry)
        return entry;
    char *hex = NULL, *source = NULL;
    if (module && module->is_spirv) {
        bool has_source = strcmp(module->type, LAP_SPIRV_IN_HEX) != 0;
        hex = in_hex(module->code, module->code_bytes);
        source = has_source ? source_of(module) : NULL;
        shader.type = module->type;
        shader.code = has_source ? source : hex;
        shader.spirv = has_source ? hex : NULL;
    }
    entry = lap_catalog_add(catalog, &shader);
    free(hex);
    free(source);
    return entry;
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
    lap_vk_module *read = lap_vk_read_module(device, info);
    bool internal = read && read->entry_points.count > 0 &&
                    lap_vk_is_internal(read->entry_points.items->guess.text);
    if (device->edits)
        lap_vk_learn_capabilities(&device->edits->capabilities, info->pCode, info->codeSize);
    if (read)
        read->number = ++device->naming->modules_made;
    lap_vk_keep_object(device, LAP_VK_MODULE, LAP_VK_ID(*made), read);
    return lap_vk_count_objects(device, result, LAP_OBJECT_SHADER, !internal);
}

LAP_VK_DEFINE_DESTROY(ShaderModule, LAP_VK_MODULE)

const lap_vk_hook lap_vk_module_hooks[] = {
    LAP_VK_HOOK(CreateShaderModule), LAP_VK_HOOK(DestroyShaderModule), {0}};
