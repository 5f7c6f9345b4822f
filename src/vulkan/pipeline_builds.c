/* Hooks that make and destroy pipelines and shader objects. */
#include "vulkan/hooks.h"
#include "vulkan/pipelines.h"

#include <stdlib.h>

/* The headers may be too old to have these. */
enum {
    FLAGS_2_INFO = 1000470005,
    BINARY_INFO = 1000483002
};

/* One call's pipelines. Their shaders are read before the call, since a deferred one ends later. */
typedef struct build {
    lap_vk_object object;
    const void *handles; /* The program's array, which the driver fills. */
    void *infos;         /* A copy of the program's, if the layer has added to them. */
    uint32_t count;
    lap_vk_recipe recipes[];
} build;

static void release_build(lap_vk_device *device, void *object) {
    build *gone = object;
    for (uint32_t index = 0; index < gone->count; index++)
        lap_vk_free_shaders(device, &gone->recipes[index].shaders);
    free(gone->infos);
    free(gone);
}

/* NULL if the device is not timed, or when out of memory. */
static build *plan_build(const lap_vk_device *device, uint32_t count, const void *handles) {
    build *planned = lap_vk_is_timed(device) && count > 0
                         ? calloc(1, sizeof *planned + count * sizeof *planned->recipes)
                         : NULL;
    if (planned) {
        planned->object.release = release_build;
        planned->handles = handles;
        planned->count = count;
    }
    return planned;
}

static void add_stages(lap_vk_device *device, lap_vk_recipe *recipe, uint32_t count,
                       const VkPipelineShaderStageCreateInfo *stages,
                       const VkPipelineLibraryCreateInfoKHR *libraries) {
    for (uint32_t index = 0; index < count; index++)
        lap_vk_add_stage(device, &recipe->shaders, &stages[index]);
    for (uint32_t index = 0; libraries && index < libraries->libraryCount; index++)
        lap_vk_add_library(device, recipe, LAP_VK_ID(libraries->pLibraries[index]));
}

/* How the create info of each kind of pipeline starts. */
typedef struct info_head {
    VkStructureType type;
    const void *next;
    VkPipelineCreateFlags flags;
} info_head;

/* Those in the chain replace the others. */
static uint64_t flags_of(const void *chain, VkPipelineCreateFlags flags) {
    const struct {
        VkBaseInStructure link;
        uint64_t flags;
    } *chained = lap_vk_chained(chain, (VkStructureType)FLAGS_2_INFO);
    return chained ? chained->flags : flags;
}

/* Returns the infos to build from, each of `size` bytes. They ask for statistics, but not of a
 * pipeline that must come from a binary or a cache, and so be described just as it was there. */
static const void *ask_for_statistics(const lap_vk_device *device, build *planned,
                                      const void *infos, size_t size) {
    const VkPipelineCreateFlags wanted = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (!planned || !device->features.executables)
        return infos;
    char *copy = planned->infos =
        device->features.statistics ? malloc(planned->count * size) : NULL;
    if (copy)
        infos = memcpy(copy, infos, planned->count * size);
    for (uint32_t index = 0; index < planned->count; index++) {
        info_head head;
        memcpy(&head, (const char *)infos + index * size,
               offsetof(info_head, flags) + sizeof wanted);
        if (copy && !lap_vk_chained(head.next, (VkStructureType)BINARY_INFO) &&
            !(head.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)) {
            head.flags |= wanted;
            memcpy(copy + index * size + offsetof(info_head, flags), &head.flags, sizeof wanted);
        }
        planned->recipes[index].has_executables = true;
        planned->recipes[index].has_statistics = flags_of(head.next, head.flags) & wanted;
    }
    return infos;
}

/* Null if that one failed, whatever the call's result. */
static uint64_t handle_at(const build *of, uint32_t index) {
    uint64_t id;
    memcpy(&id, (const char *)of->handles + index * sizeof id, sizeof id);
    return id;
}

static void keep_pipelines(lap_vk_device *device, build *made, gpulap_cpu_scope scope) {
    for (uint32_t index = 0; index < made->count; index++)
        lap_vk_keep_pipeline(device, handle_at(made, index), &made->recipes[index], scope);
}

/* A build is counted by its scope. Those of one call have no times of their own, so the first scope
 * holds them all. Returns that one, if it is a single pipeline's. */
static gpulap_cpu_scope show_builds(lap_vk_call call, const build *made, uint32_t count) {
    bool single = made && made->count == 1 && count == 1 && call.scope.name;
    if (single)
        call.scope.name = lap_vk_name_build(call.device, call.scope.name,
                                            &made->recipes->shaders.identity, (lap_guess){0});
    if (count == 0)
        call.activity = GPULAP_ACTIVITY_OTHER;
    lap_vk_end_call(call);
    for (uint32_t index = 1; index < count; index++)
        lap_vk_end_call(
            lap_vk_begin_call(call.device, "another pipeline of that call", call.activity));
    return single ? call.scope : (gpulap_cpu_scope){0};
}

static void end_build(lap_vk_call call, build *made) {
    uint32_t count = !made;
    for (uint32_t index = 0; made && index < made->count; index++)
        count += handle_at(made, index) != 0;
    gpulap_cpu_scope scope = show_builds(call, made, count);
    if (!made)
        return;
    keep_pipelines(call.device, made, scope);
    lap_lock(&call.device->objects.mutex);
    release_build(call.device, made);
    lap_unlock(&call.device->objects.mutex);
}

static VkResult on_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                          const VkComputePipelineCreateInfo *infos,
                                          const VkAllocationCallbacks *allocator,
                                          VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, pipelines);
    for (uint32_t index = 0; planned && index < count; index++)
        add_stages(device, &planned->recipes[index], 1, &infos[index].stage, NULL);
    infos = ask_for_statistics(device, planned, infos, sizeof *infos);
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateComputePipelines", GPULAP_ACTIVITY_PIPELINE);
    VkResult result =
        device->next.CreateComputePipelines(handle, cache, count, infos, allocator, pipelines);
    end_build(call, planned);
    return result;
}

/* The driver ignores the state of the parts that a pipeline lacks, so that may point anywhere. */
static void add_graphics(lap_vk_device *device, lap_vk_recipe *recipe,
                         const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineLibraryCreateInfoKHR *libraries =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    bool whole = !(flags_of(info->pNext, info->flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
                 !(libraries && libraries->libraryCount > 0);
    VkGraphicsPipelineLibraryFlagsEXT has = parts ? parts->flags : whole ? UINT32_MAX : 0;
    bool has_stages = has & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                             VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    add_stages(device, recipe, has_stages ? info->stageCount : 0, info->pStages, libraries);
    if (has & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT &&
        !(recipe->shaders.stages & VK_SHADER_STAGE_MESH_BIT_EXT))
        recipe->assembly = lap_vk_assembly_of(info);
}

static VkResult on_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                           const VkGraphicsPipelineCreateInfo *infos,
                                           const VkAllocationCallbacks *allocator,
                                           VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, pipelines);
    for (uint32_t index = 0; planned && index < count; index++)
        add_graphics(device, &planned->recipes[index], &infos[index]);
    infos = ask_for_statistics(device, planned, infos, sizeof *infos);
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateGraphicsPipelines", GPULAP_ACTIVITY_PIPELINE);
    VkResult result =
        device->next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, pipelines);
    end_build(call, planned);
    return result;
}

static VkResult on_CreateRayTracingPipelinesNV(VkDevice handle, VkPipelineCache cache,
                                               uint32_t count,
                                               const VkRayTracingPipelineCreateInfoNV *infos,
                                               const VkAllocationCallbacks *allocator,
                                               VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, pipelines);
    for (uint32_t index = 0; planned && index < count; index++)
        add_stages(device, &planned->recipes[index], infos[index].stageCount, infos[index].pStages,
                   NULL);
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateRayTracingPipelinesNV", GPULAP_ACTIVITY_PIPELINE);
    VkResult result =
        device->next.CreateRayTracingPipelinesNV(handle, cache, count, infos, allocator, pipelines);
    end_build(call, planned);
    return result;
}

/* A deferred build counts as one, but its time is only that of asking for it. */
static VkResult on_CreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR operation,
                                                VkPipelineCache cache, uint32_t count,
                                                const VkRayTracingPipelineCreateInfoKHR *infos,
                                                const VkAllocationCallbacks *allocator,
                                                VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, pipelines);
    for (uint32_t index = 0; planned && index < count; index++)
        add_stages(device, &planned->recipes[index], infos[index].stageCount, infos[index].pStages,
                   infos[index].pLibraryInfo);
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateRayTracingPipelinesKHR", GPULAP_ACTIVITY_PIPELINE);
    VkResult result = device->next.CreateRayTracingPipelinesKHR(handle, operation, cache, count,
                                                                infos, allocator, pipelines);
    if (result != VK_OPERATION_DEFERRED_KHR || !planned) {
        end_build(call, planned);
        return result;
    }
    show_builds(call, planned, count);
    lap_vk_forget_object(device, LAP_VK_DEFERRED_BUILD, LAP_VK_ID(operation));
    lap_vk_keep_object(device, LAP_VK_DEFERRED_BUILD, LAP_VK_ID(operation), planned);
    return result;
}

/* At the first sign that it is complete, after which the program may free its array. Another thread
 * that has seen the same waits here until the array has been read. */
static void end_deferred_build(lap_vk_device *device, VkDeferredOperationKHR operation) {
    static lap_mutex ending = LAP_MUTEX_INITIALIZER;
    if (!lap_vk_is_timed(device))
        return;
    lap_lock(&ending);
    build *made = lap_vk_find_object(device, LAP_VK_DEFERRED_BUILD, LAP_VK_ID(operation));
    if (made)
        keep_pipelines(device, made, (gpulap_cpu_scope){0});
    lap_vk_forget_object(device, LAP_VK_DEFERRED_BUILD, LAP_VK_ID(operation));
    lap_unlock(&ending);
}

static VkResult on_DeferredOperationJoinKHR(VkDevice handle, VkDeferredOperationKHR operation) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.DeferredOperationJoinKHR(handle, operation);
    if (result == VK_SUCCESS)
        end_deferred_build(device, operation);
    return result;
}

static VkResult on_GetDeferredOperationResultKHR(VkDevice handle,
                                                 VkDeferredOperationKHR operation) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkResult result = device->next.GetDeferredOperationResultKHR(handle, operation);
    if (result != VK_NOT_READY)
        end_deferred_build(device, operation);
    return result;
}

LAP_VK_DEFINE_DESTROY(DeferredOperationKHR, LAP_VK_DEFERRED_BUILD)
LAP_VK_DEFINE_DESTROY(Pipeline, LAP_VK_PIPELINE)

/* VkShaderCreateInfoEXT, which the headers may be too old to have. */
typedef struct shader_info {
    VkStructureType type;
    const void *next;
    VkFlags flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags next_stage;
    uint32_t code_type;
    size_t code_size;
    const void *code;
    const char *name;
    uint32_t set_layout_count;
    const VkDescriptorSetLayout *set_layouts;
    uint32_t push_constant_range_count;
    const VkPushConstantRange *push_constant_ranges;
    const VkSpecializationInfo *specialization;
} shader_info;

/* As the stage of a pipeline whose module is in its chain. */
static void add_shader_object(lap_vk_device *device, lap_vk_shaders *shaders,
                              const shader_info *info) {
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .pNext = info->next,
                                     .codeSize = info->code_size,
                                     .pCode = info->code};
    const uint32_t spirv_type = 1;
    lap_vk_add_stage(device, shaders,
                     &(VkPipelineShaderStageCreateInfo){
                         .pNext = &code,
                         .stage = info->stage,
                         .pName = info->code_type == spirv_type ? info->name : NULL,
                         .pSpecializationInfo = info->specialization});
}

static VkResult on_CreateShadersEXT(VkDevice handle, uint32_t count, const shader_info *infos,
                                    const VkAllocationCallbacks *allocator, uint64_t *shaders) {
    typedef VkResult creator(VkDevice, uint32_t, const shader_info *, const VkAllocationCallbacks *,
                             uint64_t *);
    lap_vk_device *device = lap_vk_device_of(handle);
    creator *create = (creator *)lap_vk_next_function(device, "CreateShadersEXT");
    build *planned = plan_build(device, count, shaders);
    for (uint32_t index = 0; planned && index < count; index++)
        add_shader_object(device, &planned->recipes[index].shaders, &infos[index]);
    lap_vk_call call = lap_vk_begin_call(device, "vkCreateShadersEXT", GPULAP_ACTIVITY_PIPELINE);
    VkResult result = create(handle, count, infos, allocator, shaders);
    end_build(call, planned);
    return result;
}

static void on_DestroyShaderEXT(VkDevice handle, uint64_t shader,
                                const VkAllocationCallbacks *allocator) {
    typedef void destroyer(VkDevice, uint64_t, const VkAllocationCallbacks *);
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_forget_object(device, LAP_VK_PIPELINE, shader);
    ((destroyer *)lap_vk_next_function(device, "DestroyShaderEXT"))(handle, shader, allocator);
}

const lap_vk_hook lap_vk_pipeline_hooks[] = {LAP_VK_HOOK(CreateComputePipelines),
                                             LAP_VK_HOOK(CreateGraphicsPipelines),
                                             LAP_VK_HOOK(CreateRayTracingPipelinesNV),
                                             LAP_VK_HOOK(CreateRayTracingPipelinesKHR),
                                             LAP_VK_HOOK(DeferredOperationJoinKHR),
                                             LAP_VK_HOOK(GetDeferredOperationResultKHR),
                                             LAP_VK_HOOK(DestroyDeferredOperationKHR),
                                             LAP_VK_HOOK(DestroyPipeline),
                                             LAP_VK_NEW_HOOK(CreateShadersEXT),
                                             LAP_VK_NEW_HOOK(DestroyShaderEXT),
                                             {0}};
