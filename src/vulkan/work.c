/* Hooks for the commands that are work. */
#include "vulkan/commands.h"
#include "vulkan/copy_effects.h"
#include "vulkan/effects.h"
#include "vulkan/hooks.h"
#include "vulkan/passes.h"
#include "vulkan/runs.h"
#include "vulkan/untyped_hooks.h"

/* Some extensions dispatch inside a render pass, which has the time. */
static void add_work(lap_vk_recorder *to, lap_vk_work work) {
    if (to->pass.open)
        lap_vk_add_to_tally(&to->meter->pass, work.workload);
    else
        lap_vk_before_work(to, work);
}

static void add_dispatch(lap_vk_recorder *to, lap_vk_stage stage, lap_vk_bind_point point,
                         const uint32_t *sizes) {
    static const lap_workload nothing;
    lap_vk_used used = lap_vk_use_pipeline(to->device, to->bound[point]);
    lap_workload work = nothing;
    /* What WebGPU's conversion of timestamps leaves are still timestamps. */
    if (to->device->outputs && !(used.row->internal && strcasestr(used.row->name, "timestamp")))
        lap_vk_note_dispatch(to, point, sizes == NULL);
    if (!used.row->internal)
        lap_vk_meter_dispatch(to, &work, point, used.built, sizes);
    to->template->contents.counts.dispatches += !used.row->internal;
    add_work(to, (lap_vk_work){stage, used.row->name, true, sizes, &work, used.row->internal});
}

/* Each of these returns what lap_vk_after_draws takes. */

static inline int32_t dispatch(lap_vk_recorder *to, lap_vk_bind_point point,
                               const uint32_t *sizes) {
    lap_vk_stage stage = point == LAP_VK_FOR_RAYS ? LAP_VK_SPECIAL : LAP_VK_COMPUTE;
    if (!lap_vk_only_count(to, stage, to->bound[point]))
        add_dispatch(to, stage, point, sizes);
    return -1;
}

static int32_t other_work(lap_vk_recorder *to, lap_vk_stage stage, const char *name) {
    /* Such work in the compute stage runs kernels that the layer cannot see. */
    const uint32_t of_kernels =
        LAP_BIT(LAP_DISPATCHES) | LAP_BIT(LAP_WORKGROUPS) | LAP_BIT(LAP_INVOCATIONS);
    if (lap_vk_only_count(to, stage, (uintptr_t)name))
        return -1;
    const lap_workload work = {.unknown = (stage == LAP_VK_TRANSFER ? 0 : LAP_VK_BOUND_BYTES) |
                                          (stage == LAP_VK_COMPUTE ? of_kernels : 0)};
    add_work(to, (lap_vk_work){.stage = stage,
                               .name = lap_intern(&to->device->frames.names, name, SIZE_MAX),
                               .workload = &work});
    return -1;
}

/* Both kinds of multi-draw have each one's size as their second number. */
static int32_t multi_draw(lap_vk_recorder *to, bool indexed, uint32_t count, const void *infos,
                          uint32_t instances, uint32_t stride) {
    const char *sizes = count ? (const char *)infos + sizeof(uint32_t) : NULL;
    return lap_vk_before_draws(
        to, &(lap_vk_draws){LAP_VK_DIRECT, indexed, count, sizes, stride, instances});
}

#define DISPATCH(...) dispatch(to, LAP_VK_FOR_DISPATCHES, (const uint32_t[]){__VA_ARGS__})
#define INDIRECT_DISPATCH dispatch(to, LAP_VK_FOR_DISPATCHES, NULL)
#define RAYS(...) dispatch(to, LAP_VK_FOR_RAYS, (const uint32_t[]){__VA_ARGS__})
#define INDIRECT_RAYS dispatch(to, LAP_VK_FOR_RAYS, NULL)
#define PLAIN false
#define INDEXED true
#define DRAWS(...) lap_vk_before_draws(to, &(lap_vk_draws){__VA_ARGS__})
#define DRAW(kind, vertices, instances) DRAWS(LAP_VK_DIRECT, kind, 1, &(vertices), 0, instances)
#define MULTI_DRAW(kind) multi_draw(to, kind, a, b, c, e)
#define INDIRECT_DRAWS(kind, number) DRAWS(LAP_VK_INDIRECT, kind, .count = (number))
#define UNCOUNTED_DRAWS(kind) DRAWS(LAP_VK_UNCOUNTED, kind, .count = 1)
#define MESHES(...) DRAWS(LAP_VK_MESHES, .count = 1, .sizes = (const uint32_t[]){__VA_ARGS__})
#define NOTED(effect, stage, name)                                                                 \
    (device->outputs ? (effect) : (void)0, other_work(to, stage, name))
#define OTHER(stage, name) NOTED(lap_vk_note_opaque_work(to, true), stage, name)
#define COPY(effect, ...)                                                                          \
    NOTED(lap_vk_note_##effect(to, __VA_ARGS__), LAP_VK_TRANSFER, LAP_COPIES_NAME)
#define OPAQUE_COPY COPY(opaque_work, true)
#define CLEAR other_work(to, LAP_VK_TRANSFER, LAP_COPIES_NAME)
#define STRUCTURE_BUILD                                                                            \
    NOTED(lap_vk_note_opaque_work(to, false), LAP_VK_SPECIAL, "acceleration structure builds")
#define STRUCTURE_COPY(to_memory)                                                                  \
    NOTED(lap_vk_note_opaque_work(to, to_memory), LAP_VK_SPECIAL, "acceleration structure copies")
#define GENERATED                                                                                  \
    (to->pass.open ? DRAWS(LAP_VK_GENERATED, .count = 1)                                           \
                   : OTHER(LAP_VK_COMPUTE, "generated commands"))

#define DEFINE_HOOK(name, before, ...)                                                             \
    static void on_##name(VkCommandBuffer commands, LAP_VK_PARAMETERS(__VA_ARGS__)) {              \
        lap_vk_device *device = lap_vk_device_of(commands);                                        \
        lap_vk_recorder *to = lap_vk_recorder_of(device, commands);                                \
        int32_t draws = to ? (before) : -1;                                                        \
        LAP_VK_PASS_ON(name, __VA_ARGS__);                                                         \
        if (draws >= 0)                                                                            \
            lap_vk_after_draws(to, draws);                                                         \
    }
LAP_VK_WORK_COMMANDS(DEFINE_HOOK)

const lap_vk_hook lap_vk_work_hooks[] = {LAP_VK_WORK_COMMANDS(LAP_VK_LIST_HOOK){0}};
