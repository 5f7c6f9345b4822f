/* Hooks for the commands that are work, and for those that bind what it runs. */
#include "vulkan/commands.h"
#include "vulkan/handles.h"
#include "vulkan/hooks.h"
#include "vulkan/passes.h"
#include "vulkan/runs.h"

static void bind_to(lap_vk_recorder *to, lap_vk_bind_point point, uint64_t id) {
    to->bound[point] = id;
    to->pipelines[point] = NULL;
}

static void on_CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point,
                               VkPipeline pipeline) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to && point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        bind_to(to, LAP_VK_FOR_DRAWS, LAP_VK_ID(pipeline));
    else if (to && point == VK_PIPELINE_BIND_POINT_COMPUTE)
        bind_to(to, LAP_VK_FOR_DISPATCHES, LAP_VK_ID(pipeline));
    else if (to && point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
        bind_to(to, LAP_VK_FOR_RAYS, LAP_VK_ID(pipeline));
    device->next.CmdBindPipeline(commands, point, pipeline);
}

static void on_CmdBindShadersEXT(VkCommandBuffer commands, uint32_t count,
                                 const VkShaderStageFlagBits *stages, const uint64_t *shaders) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    for (uint32_t index = 0; to && index < count; index++) {
        uint64_t id = shaders ? shaders[index] : 0;
        if (stages[index] == VK_SHADER_STAGE_COMPUTE_BIT)
            bind_to(to, LAP_VK_FOR_DISPATCHES, id);
        else if (stages[index] == VK_SHADER_STAGE_FRAGMENT_BIT)
            bind_to(to, LAP_VK_FOR_DRAWS, id);
    }
    device->next.CmdBindShadersEXT(commands, count, stages, shaders);
}

/* Each of these returns what lap_vk_after_draws takes. */

static inline int32_t dispatch(lap_vk_recorder *to, lap_vk_bind_point point,
                               const uint32_t *workgroups) {
    lap_vk_stage stage = point == LAP_VK_FOR_RAYS ? LAP_VK_SPECIAL : LAP_VK_COMPUTE;
    if (!lap_vk_only_count(to, stage, to->bound[point], true))
        lap_vk_before_work(
            to, (lap_vk_work){stage, lap_vk_bound_pipeline(to, point)->name, true, workgroups});
    return -1;
}

static int32_t other_work(lap_vk_recorder *to, lap_vk_stage stage, const char *name) {
    if (!lap_vk_only_count(to, stage, (uintptr_t)name, false))
        lap_vk_before_work(
            to, (lap_vk_work){.stage = stage,
                              .name = lap_intern(&to->device->frames.names, name, SIZE_MAX)});
    return -1;
}

#define DISPATCH(...) dispatch(to, LAP_VK_FOR_DISPATCHES, (const uint32_t[]){__VA_ARGS__})
#define INDIRECT_DISPATCH dispatch(to, LAP_VK_FOR_DISPATCHES, NULL)
#define RAYS(...) dispatch(to, LAP_VK_FOR_RAYS, (const uint32_t[]){__VA_ARGS__})
#define INDIRECT_RAYS dispatch(to, LAP_VK_FOR_RAYS, NULL)
#define DRAWS(count) lap_vk_before_draws(to, count, true)
#define UNCOUNTED_DRAWS lap_vk_before_draws(to, 1, false)
#define OTHER(stage, name) other_work(to, stage, name)
#define COPY OTHER(LAP_VK_TRANSFER, LAP_COPIES_NAME)
#define STRUCTURE_BUILD OTHER(LAP_VK_SPECIAL, "acceleration structure builds")
#define STRUCTURE_COPY OTHER(LAP_VK_SPECIAL, "acceleration structure copies")
#define GENERATED (to->pass.open ? UNCOUNTED_DRAWS : OTHER(LAP_VK_COMPUTE, "generated commands"))

typedef uint32_t U32;
typedef int32_t I32;
typedef uint64_t U64;
typedef const void *PTR;

/* Gives each type its letter: WITH_LETTERS(F, U32, PTR) is F(U32, a), F(PTR, b). */
/* clang-format off */
#define WITH_1(F, A) F(A, a)
#define WITH_2(F, A, B) WITH_1(F, A), F(B, b)
#define WITH_3(F, A, B, C) WITH_2(F, A, B), F(C, c)
#define WITH_4(F, A, B, C, D) WITH_3(F, A, B, C), F(D, d)
#define WITH_5(F, A, B, C, D, E) WITH_4(F, A, B, C, D), F(E, e)
#define WITH_6(F, A, B, C, D, E, G) WITH_5(F, A, B, C, D, E), F(G, f)
#define WITH_7(F, A, B, C, D, E, G, H) WITH_6(F, A, B, C, D, E, G), F(H, g)
#define WITH_8(F, A, B, C, D, E, G, H, I) WITH_7(F, A, B, C, D, E, G, H), F(I, h)
#define WITH_14(F, A, B, C, D, E, G, H, I, J, K, L, M, N, O) \
    WITH_8(F, A, B, C, D, E, G, H, I), F(J, i), F(K, j), F(L, k), F(M, l), F(N, m), F(O, n)
#define FIFTEENTH(A, B, C, D, E, F, G, H, I, J, K, L, M, N, chosen, ...) chosen
#define WITH_LETTERS(F, ...) \
    FIFTEENTH(__VA_ARGS__, WITH_14, , , , , , WITH_8, WITH_7, WITH_6, WITH_5, WITH_4, WITH_3, \
              WITH_2, WITH_1, )(F, __VA_ARGS__)
/* clang-format on */
#define PARAMETER(type, letter) type letter
#define ARGUMENT(type, letter) letter

#define DEFINE_HOOK(name, before, ...)                                                             \
    static void on_##name(VkCommandBuffer commands, WITH_LETTERS(PARAMETER, __VA_ARGS__)) {        \
        lap_vk_device *device = lap_vk_device_of(commands);                                        \
        lap_vk_recorder *to = lap_vk_recorder_of(device, commands);                                \
        int32_t draws = to ? (before) : -1;                                                        \
        ((void (*)(VkCommandBuffer, __VA_ARGS__))device->next.work.name)(                          \
            commands, WITH_LETTERS(ARGUMENT, __VA_ARGS__));                                        \
        if (draws >= 0)                                                                            \
            lap_vk_after_draws(to, draws);                                                         \
    }
LAP_VK_WORK_COMMANDS(DEFINE_HOOK)

#define LIST_HOOK(name, ...) LAP_VK_NEW_HOOK(name),
const lap_vk_hook lap_vk_work_hooks[] = {LAP_VK_HOOK(CmdBindPipeline),
                                         LAP_VK_NEW_HOOK(CmdBindShadersEXT),
                                         LAP_VK_WORK_COMMANDS(LIST_HOOK){0}};
