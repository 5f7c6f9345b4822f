#include "vulkan/workloads.h"

#include "vulkan/descriptor_sets.h"
#include "vulkan/images.h"

/* Stages that make triangles of their own. */
static const VkShaderStageFlags amplifying_stages = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT |
                                                    VK_SHADER_STAGE_GEOMETRY_BIT |
                                                    VK_SHADER_STAGE_MESH_BIT_EXT;

/* Counts what one call binds. */
typedef struct counter {
    lap_vk_recorder *to;
    lap_workload *work;
    bool for_pass; /* The open pass counts it too. */
} counter;

/* A secondary buffer only lists what it binds. The rest of the pass may bind the same. */
static void count_for_pass(lap_vk_recorder *to, lap_bound bound) {
    lap_vk_meter *meter = to->meter;
    if (to->pass.has_row || !bound.bytes) {
        lap_count_bound(&meter->of_pass, &meter->pass.work, bound);
    } else if (lap_first_binding(&meter->of_pass, &meter->pass.work, bound.key)) {
        lap_bound *listed = LAP_PUSH(&lap_vk_heap, to->template->bounds);
        if (listed)
            *listed = bound;
        else
            meter->pass.work.unknown |= LAP_VK_BOUND_BYTES;
    }
}

static inline void count(const counter *by, lap_bound bound) {
    lap_count_bound(&by->to->meter->of_call, by->work, bound);
    if (by->for_pass)
        count_for_pass(by->to, bound);
}

static void count_unknown(const counter *by, bool texture) {
    count(by, (lap_bound){.texture = texture});
}

/* A null one binds nothing. */
static inline void count_range(const counter *by, lap_vk_range range) {
    if (range.buffer)
        count(by, lap_vk_bound_range(by->to->device, range));
}

lap_vk_descriptors lap_vk_set_at(lap_vk_device *device, const lap_vk_sets *sets, uint32_t set) {
    uint32_t bit = set < LAP_VK_BOUND_SETS ? 1U << set : 0;
    if (sets->bound & bit)
        return lap_vk_descriptors_of(device, sets->handles[set]);
    const lap_vk_set_layout *layout =
        sets->pushed & bit ? lap_vk_pushed_layout(device, sets->push_layout) : NULL;
    return layout && layout->descriptors == sets->pushes.count
               ? (lap_vk_descriptors){layout, sets->pushes.items}
               : (lap_vk_descriptors){0};
}

__attribute__((noinline)) static void count_use(const counter *by, const lap_vk_sets *sets,
                                                lap_vk_descriptors set, lap_spirv_use use) {
    lap_vk_device *device = by->to->device;
    const lap_vk_binding *binding = set.layout ? lap_vk_binding_of(set.layout, use.binding) : NULL;
    if (!binding || binding->kind == LAP_VK_OF_ANYTHING || use.count == 0) {
        count_unknown(by, use.texture);
        return;
    }
    if (binding->kind == LAP_VK_OF_RANGE && binding->count == 1 && !binding->dynamic) {
        count_range(by, set.items[binding->first]);
        return;
    }
    uint32_t elements = binding->kind == LAP_VK_OF_NOTHING ? 0 : LAP_MIN(use.count, binding->count);
    for (uint32_t element = 0; element < elements; element++) {
        lap_vk_descriptor each = set.items[binding->first + element];
        uint32_t offset = binding->first_offset + element;
        if (binding->dynamic && offset < LAP_VK_DYNAMIC_OFFSETS)
            each.offset += sets->offsets[use.set][offset];
        if (binding->kind == LAP_VK_OF_RANGE)
            count_range(by, each);
        else if (each.buffer && binding->kind == LAP_VK_OF_IMAGE_VIEW)
            count(by, lap_vk_bound_view(device, each.buffer));
        else if (each.buffer)
            count(by, lap_vk_bound_buffer_view(device, each.buffer));
    }
}

/* Counts the uses that are of the same set as the first, and returns the next. A kernel mostly
 * uses plain ranges, which need no look at the layout's bindings. */
static const lap_spirv_use *count_set(const counter *by, const lap_vk_sets *sets,
                                      const lap_spirv_use *use, const lap_spirv_use *end) {
    uint32_t number = use->set;
    lap_vk_descriptors set = lap_vk_set_at(by->to->device, sets, number);
    uint32_t plain_ranges = set.layout && !by->for_pass ? set.layout->plain_ranges : 0;
    lap_bound_set *of_call = &by->to->meter->of_call;
    for (; use < end && use->set == number; use++) {
        if (use->binding >= plain_ranges || use->count == 0)
            count_use(by, sets, set, *use);
        else if (set.items[use->binding].buffer)
            lap_count_bound(of_call, by->work,
                            lap_vk_bound_range(by->to->device, set.items[use->binding]));
    }
    return use;
}

static void count_uses(const counter *by, const lap_vk_sets *sets, const lap_spirv_uses *uses) {
    if (uses && uses->list.count > 0) {
        const lap_spirv_use *use = uses->list.items, *end = use + uses->list.count;
        while (use < end)
            use = count_set(by, sets, use, end);
    }
    if (!uses || uses->more_buffers)
        count_unknown(by, false);
    if (!uses || uses->more_textures)
        count_unknown(by, true);
}

static void count_descriptors(const counter *by, lap_vk_bind_point point,
                              const lap_vk_built *pipeline) {
    const lap_vk_sets *sets = &by->to->meter->bindings.sets[point];
    if (!pipeline || pipeline->recipe.shaders.incomplete) {
        count_uses(by, sets, NULL);
        return;
    }
    for (const lap_vk_shader *each = pipeline->recipe.shaders.first; each; each = each->next)
        count_uses(by, sets, each->entry_point ? &each->entry_point->uses : NULL);
}

/* Work under a condition is like indirect work: a buffer decides how much of it runs. */
void lap_vk_meter_dispatch(lap_vk_recorder *to, lap_workload *work, lap_vk_bind_point point,
                           const lap_vk_built *pipeline, const uint32_t *sizes) {
    work->setup = pipeline ? pipeline->setup : NULL;
    if (point == LAP_VK_FOR_RAYS && sizes) {
        work->amounts[LAP_DISPATCHES] = 1;
        lap_add_amount(work, LAP_INVOCATIONS, (uint64_t)sizes[0] * sizes[1], sizes[2]);
    } else {
        lap_count_dispatch(work, pipeline ? &pipeline->shape : NULL,
                           to->meter->bindings.conditional ? NULL : sizes);
    }
    lap_empty_bound_set(&to->meter->of_call);
    count_descriptors(&(counter){to, work, false}, point, pipeline);
}

static void count_vertex_buffers(const counter *by, uint64_t inputs) {
    const lap_vk_bindings *bindings = &by->to->meter->bindings;
    if (inputs & ~(uint64_t)bindings->vertices)
        count_unknown(by, false);
    for (uint64_t left = inputs & bindings->vertices; left; left &= left - 1)
        count_range(by, bindings->vertex_ranges[__builtin_ctzll(left)]);
}

/* What draws run. */
typedef struct program {
    VkShaderStageFlags stages;
    bool incomplete;
    lap_vk_assembly assembly;
} program;

/* Of a pipeline, or of one of the shader objects that stand for it. */
static void count_program(const counter *by, uint64_t id, program *all) {
    lap_vk_meter *meter = by->to->meter;
    lap_vk_used used = lap_vk_use_pipeline(by->to->device, id);
    meter->draws.internal = used.row->internal;
    if (used.row->internal)
        return;
    count_descriptors(by, LAP_VK_FOR_DRAWS, used.built);
    if (!used.built) {
        all->incomplete = true;
        return;
    }
    all->stages |= used.built->recipe.shaders.stages;
    all->assembly = used.built->recipe.assembly;
    const lap_workload its = {.setup = used.built->setup};
    if (by->work->setup)
        lap_vk_join_workloads(by->work, &its, &by->to->device->frames.catalog);
    else
        by->work->setup = its.setup;
}

static void look_at_bindings(lap_vk_recorder *to, bool indexed) {
    lap_vk_meter *meter = to->meter;
    lap_vk_bindings *bindings = &meter->bindings;
    const counter *by = &(counter){to, &meter->draws.work, true};
    program all = {0};
    bindings->changed = false;
    meter->draws.indexed = indexed;
    meter->draws.work = (lap_workload){0};
    lap_empty_bound_set(&meter->of_call);
    if (!bindings->objects)
        count_program(by, to->bound[LAP_VK_FOR_DRAWS], &all);
    for (uint32_t left = bindings->objects; left; left &= left - 1)
        count_program(by, bindings->shader_objects[__builtin_ctz(left)], &all);
    if (meter->draws.internal)
        return;
    meter->draws.meshes = all.stages & VK_SHADER_STAGE_MESH_BIT_EXT;
    lap_vk_assembly assembly = lap_vk_complete_assembly(all.assembly, bindings->assembly);
    if (all.stages & VK_SHADER_STAGE_VERTEX_BIT)
        count_vertex_buffers(by, assembly.inputs);
    if (indexed)
        count_range(by, bindings->indices);
    bool restarts = indexed && assembly.restarts && assembly.topology != LAP_NO_TRIANGLES;
    meter->draws.topology = restarts || all.incomplete || all.stages & amplifying_stages
                                ? LAP_UNKNOWN_TOPOLOGY
                                : assembly.topology;
}

static void count_sizes(lap_workload *work, const lap_vk_meter *meter, const lap_vk_draws *draws) {
    const uint32_t of_vertices =
        LAP_BIT(LAP_VERTICES) | LAP_BIT(LAP_INSTANCES) | LAP_BIT(LAP_TRIANGLES);
    const uint32_t of_workgroups = LAP_BIT(LAP_WORKGROUPS) | LAP_BIT(LAP_INVOCATIONS);
    if (draws->form == LAP_VK_UNCOUNTED || draws->form == LAP_VK_GENERATED) {
        lap_count_indirect_draws(work, 0);
    } else if (draws->form == LAP_VK_INDIRECT || meter->bindings.conditional) {
        lap_count_indirect_draws(work, draws->count);
    } else if (draws->form == LAP_VK_MESHES) {
        const uint32_t *groups = draws->sizes;
        work->amounts[LAP_DRAWS]++;
        lap_add_amount(work, LAP_WORKGROUPS, (uint64_t)groups[0] * groups[1], groups[2]);
        work->unknown |= of_vertices | LAP_BIT(LAP_INVOCATIONS);
        return;
    } else {
        for (size_t index = 0; index < draws->count; index++) {
            uint32_t vertices;
            memcpy(&vertices, (const char *)draws->sizes + index * draws->stride, sizeof vertices);
            lap_count_draw(work, meter->draws.topology, vertices, draws->instances);
        }
    }
    work->unknown |= meter->draws.meshes ? of_workgroups : 0;
}

lap_workload lap_vk_meter_draws(lap_vk_recorder *to, const lap_vk_draws *draws) {
    lap_vk_meter *meter = to->meter;
    lap_workload work = {0};
    if (draws->count == 0)
        return work;
    if (meter->bindings.changed || draws->indexed != meter->draws.indexed)
        look_at_bindings(to, draws->indexed);
    if (meter->draws.internal)
        return work;
    if (draws->form == LAP_VK_GENERATED)
        work.unknown = LAP_VK_BOUND_BYTES;
    else
        work.setup = meter->draws.work.setup;
    count_sizes(&work, meter, draws);
    lap_vk_add_to_tally(&meter->pass, &work);
    work.amounts[LAP_BUFFER_BYTES] = meter->draws.work.amounts[LAP_BUFFER_BYTES];
    work.amounts[LAP_TEXTURE_BYTES] = meter->draws.work.amounts[LAP_TEXTURE_BYTES];
    work.unknown |= meter->draws.work.unknown;
    return work;
}

void lap_vk_meter_contents(lap_vk_recorder *to, const lap_vk_template *secondary) {
    lap_vk_add_to_tally(&to->meter->pass, &secondary->drawn);
    for (size_t index = 0; index < secondary->bounds.count; index++)
        count_for_pass(to, secondary->bounds.items[index]);
}
