#include "vulkan/bindings.h"

#include "vulkan/commands.h"
#include "vulkan/descriptor_sets.h"
#include "vulkan/hooks.h"
#include "vulkan/untyped_hooks.h"

#include <stdlib.h>

/* No such buffer is known, so its bytes are not. */
#define BY_ADDRESS UINT64_MAX

void lap_vk_unbind_all(lap_vk_bindings *bindings) {
    bindings->changed = true;
    bindings->conditional = false;
    bindings->vertices = bindings->objects = 0;
    bindings->assembly = (lap_vk_assembly){0};
    bindings->indices = (lap_vk_range){0};
    for (size_t point = 0; point < LAP_VK_BIND_POINTS; point++)
        bindings->sets[point].bound = bindings->sets[point].pushed = 0;
}

void lap_vk_free_bindings(lap_vk_bindings *bindings) {
    for (size_t point = 0; point < LAP_VK_BIND_POINTS; point++)
        free(bindings->sets[point].pushes.items);
}

static lap_vk_bindings *change(lap_vk_recorder *to) {
    to->meter->bindings.changed = true;
    return &to->meter->bindings;
}

/* LAP_VK_BIND_POINTS for any other. */
static lap_vk_bind_point point_of(VkPipelineBindPoint point) {
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS          ? LAP_VK_FOR_DRAWS
           : point == VK_PIPELINE_BIND_POINT_COMPUTE         ? LAP_VK_FOR_DISPATCHES
           : point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? LAP_VK_FOR_RAYS
                                                             : LAP_VK_BIND_POINTS;
}

static bool has_stages_of(VkShaderStageFlags stages, lap_vk_bind_point point) {
    static const VkShaderStageFlags all[] = {
        [LAP_VK_FOR_DRAWS] = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT |
                             VK_SHADER_STAGE_MESH_BIT_EXT,
        [LAP_VK_FOR_DISPATCHES] = VK_SHADER_STAGE_COMPUTE_BIT,
        [LAP_VK_FOR_RAYS] = 2 * VK_SHADER_STAGE_CALLABLE_BIT_KHR - VK_SHADER_STAGE_RAYGEN_BIT_KHR};
    return stages & all[point];
}

static void bind_pipeline(lap_vk_recorder *to, lap_vk_bind_point point, uint64_t id) {
    to->bound[point] = id;
    to->meter->bindings.changed = true;
}

static void on_CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                               VkPipeline pipeline) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to && point_of(point) != LAP_VK_BIND_POINTS)
        bind_pipeline(to, point_of(point), LAP_VK_ID(pipeline));
    if (to && point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        to->meter->bindings.objects = 0;
    device->next.CmdBindPipeline(commands, point, pipeline);
}

/* Draws are named after the fragment shader. */
static void bind_object(lap_vk_recorder *to, VkShaderStageFlagBits stage, uint64_t id) {
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        bind_pipeline(to, LAP_VK_FOR_DISPATCHES, id);
    } else if (has_stages_of(stage, LAP_VK_FOR_DRAWS)) {
        lap_vk_bindings *bindings = change(to);
        bindings->shader_objects[__builtin_ctz(stage)] = id;
        bindings->objects = id ? bindings->objects | stage : bindings->objects & ~stage;
        if (stage == VK_SHADER_STAGE_FRAGMENT_BIT)
            bind_pipeline(to, LAP_VK_FOR_DRAWS, id);
    }
}

static void on_CmdBindShadersEXT(VkCommandBuffer commands, uint32_t count,
                                 const VkShaderStageFlagBits *stages, const uint64_t *shaders) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    for (uint32_t index = 0; to && index < count; index++)
        bind_object(to, stages[index], shaders ? shaders[index] : 0);
    device->next.CmdBindShadersEXT(commands, count, stages, shaders);
}

/* Only the sets' layouts tell how the offsets are shared among them. */
static void bind_sets(lap_vk_recorder *to, lap_vk_bind_point point, uint32_t first, uint32_t count,
                      const VkDescriptorSet *handles, uint32_t offset_count,
                      const uint32_t *offsets) {
    if (point == LAP_VK_BIND_POINTS)
        return;
    lap_vk_sets *sets = &change(to)->sets[point];
    bool lost = false;
    for (uint32_t index = 0, at = first; index < count && at < LAP_VK_BOUND_SETS; index++, at++) {
        uint64_t id = sets->handles[at] = LAP_VK_ID(handles[index]);
        uint32_t own = 0;
        if (offset_count > 0 && id) {
            const lap_vk_set_layout *layout = lap_vk_descriptors_of(to->device, id).layout;
            lost |= !layout || layout->offsets > offset_count;
            own = lost || !layout ? 0 : layout->offsets;
            memcpy(sets->offsets[at], offsets, LAP_MIN(own, LAP_VK_DYNAMIC_OFFSETS) * sizeof own);
            offsets += own;
            offset_count -= own;
        }
        bool known = !lost && own <= LAP_VK_DYNAMIC_OFFSETS;
        sets->bound = (sets->bound & ~(1U << at)) | (uint32_t)known << at;
        sets->pushed &= ~(1U << at);
    }
}

static void forget_sets(lap_vk_recorder *to) {
    for (size_t point = 0; point < LAP_VK_BIND_POINTS; point++)
        change(to)->sets[point].bound = change(to)->sets[point].pushed = 0;
}

/* A push adds to the earlier ones of that set. */
static lap_vk_descriptors begin_push(lap_vk_recorder *to, lap_vk_bind_point point,
                                     uint64_t pipeline_layout, uint32_t set) {
    if (point == LAP_VK_BIND_POINTS || set >= LAP_VK_BOUND_SETS)
        return (lap_vk_descriptors){0};
    lap_vk_sets *sets = &change(to)->sets[point];
    const lap_vk_set_layout *layout = lap_vk_pushed_layout(to->device, pipeline_layout);
    bool goes_on = layout && sets->pushed == 1U << set && sets->pushes.count == layout->descriptors;
    sets->bound &= ~(1U << set);
    sets->pushed = 0;
    if (!layout || !LAP_RESERVE(&lap_vk_heap, sets->pushes, layout->descriptors + 1))
        return (lap_vk_descriptors){0};
    if (!goes_on)
        memset(sets->pushes.items, 0, layout->descriptors * sizeof *sets->pushes.items);
    sets->pushed = 1U << set;
    sets->push_layout = pipeline_layout;
    sets->pushes.count = layout->descriptors;
    return (lap_vk_descriptors){layout, sets->pushes.items};
}

static void push_writes(lap_vk_recorder *to, lap_vk_bind_point point, uint64_t layout, uint32_t set,
                        uint32_t count, const VkWriteDescriptorSet *writes) {
    lap_vk_descriptors pushed = begin_push(to, point, layout, set);
    for (uint32_t index = 0; index < count; index++)
        lap_vk_write_descriptors(pushed, &writes[index]);
}

static void push_data(lap_vk_recorder *to, uint64_t by, uint64_t layout, uint32_t set,
                      const void *data) {
    const lap_vk_update_template *template =
        lap_vk_find_object(to->device, LAP_VK_UPDATE_TEMPLATE, by);
    if (template)
        lap_vk_write_by_template(begin_push(to, point_of(template->point), layout, set), template,
                                 data);
    else
        forget_sets(to);
}

/* These three are structures of Vulkan 1.4, which the headers may be too old to have. */

typedef struct bind_sets_info {
    VkBaseInStructure link;
    VkShaderStageFlags stages;
    uint64_t layout;
    uint32_t first, count;
    const VkDescriptorSet *sets;
    uint32_t offset_count;
    const uint32_t *offsets;
} bind_sets_info;

typedef struct push_writes_info {
    VkBaseInStructure link;
    VkShaderStageFlags stages;
    uint64_t layout;
    uint32_t set, count;
    const VkWriteDescriptorSet *writes;
} push_writes_info;

typedef struct push_data_info {
    VkBaseInStructure link;
    uint64_t template, layout;
    uint32_t set;
    const void *data;
} push_data_info;

static void bind_sets_by_stages(lap_vk_recorder *to, const bind_sets_info *info) {
    for (lap_vk_bind_point point = 0; point < LAP_VK_BIND_POINTS; point++)
        if (has_stages_of(info->stages, point))
            bind_sets(to, point, info->first, info->count, info->sets, info->offset_count,
                      info->offsets);
}

static void push_writes_by_stages(lap_vk_recorder *to, const push_writes_info *info) {
    for (lap_vk_bind_point point = 0; point < LAP_VK_BIND_POINTS; point++)
        if (has_stages_of(info->stages, point))
            push_writes(to, point, info->layout, info->set, info->count, info->writes);
}

static void push_described_data(lap_vk_recorder *to, const push_data_info *info) {
    push_data(to, info->template, info->layout, info->set, info->data);
}

/* One that is bound with no size stands for its whole buffer. Meshes often share a buffer, and the
 * rest of it from each one's offset would count the same bytes over and over. */
static lap_vk_range range_for_draws(uint64_t buffer, uint64_t offset, uint64_t bytes) {
    return (lap_vk_range){bytes ? buffer : 0, bytes == VK_WHOLE_SIZE ? 0 : offset, bytes};
}

/* Without `buffers`, they are bound by address. */
static void bind_vertices(lap_vk_recorder *to, uint32_t first, uint32_t count,
                          const VkBuffer *buffers, const VkDeviceSize *offsets,
                          const VkDeviceSize *sizes) {
    lap_vk_bindings *bindings = change(to);
    for (uint32_t index = 0, at = first; index < count && at < LAP_VK_VERTEX_BUFFERS;
         index++, at++) {
        bindings->vertices |= 1U << at;
        bindings->vertex_ranges[at] =
            range_for_draws(buffers ? LAP_VK_ID(buffers[index]) : BY_ADDRESS,
                            offsets ? offsets[index] : 0, sizes ? sizes[index] : VK_WHOLE_SIZE);
    }
}

static void bind_indices(lap_vk_recorder *to, uint64_t buffer, uint64_t offset, uint64_t bytes) {
    change(to)->indices = range_for_draws(buffer, offset, bytes);
}

static void set_topology(lap_vk_recorder *to, VkPrimitiveTopology topology) {
    change(to)->assembly.topology = lap_vk_topology_of(topology);
}

static void set_restarts(lap_vk_recorder *to, bool restarts) {
    change(to)->assembly.restarts = restarts;
}

static void set_inputs(lap_vk_recorder *to, uint32_t count,
                       const VkVertexInputAttributeDescription2EXT *attributes) {
    lap_vk_assembly *assembly = &change(to)->assembly;
    assembly->inputs = 0;
    for (uint32_t index = 0; index < count; index++)
        assembly->inputs |= lap_vk_input_bit(attributes[index].binding);
}

static void set_condition(lap_vk_recorder *to, bool conditional) {
    to->meter->bindings.conditional = conditional;
}

static void on_CmdEndConditionalRenderingEXT(VkCommandBuffer commands) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to)
        set_condition(to, false);
    device->next.CmdEndConditionalRenderingEXT(commands);
}

#define DEFINE_HOOK(name, before, ...)                                                             \
    static void on_##name(VkCommandBuffer commands, LAP_VK_PARAMETERS(__VA_ARGS__)) {              \
        lap_vk_device *device = lap_vk_device_of(commands);                                        \
        lap_vk_recorder *to = lap_vk_recorder_of(device, commands);                                \
        if (to && lap_vk_is_metering(to))                                                          \
            (before);                                                                              \
        LAP_VK_PASS_ON(name, __VA_ARGS__);                                                         \
    }
LAP_VK_STATE_COMMANDS(DEFINE_HOOK)

const lap_vk_hook lap_vk_binding_hooks[] = {
    LAP_VK_HOOK(CmdBindPipeline), LAP_VK_NEW_HOOK(CmdBindShadersEXT),
    LAP_VK_HOOK(CmdEndConditionalRenderingEXT), LAP_VK_STATE_COMMANDS(LAP_VK_LIST_HOOK){0}};
