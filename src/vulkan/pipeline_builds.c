/* Hooks that make and destroy pipelines and shader objects. */
#include "vulkan/edits.h"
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
    void *handles; /* The program's array, which the driver fills. */
    void *infos;   /* A copy of the program's, if the layer may change them. */
    lap_vk_swaps swaps;
    uint32_t count;
    lap_vk_recipe recipes[];
} build;

static void release_build(lap_vk_device *device, void *object) {
    build *gone = object;
    for (uint32_t index = 0; index < gone->count; index++)
        lap_vk_free_shaders(device, &gone->recipes[index].shaders);
    lap_vk_free_swaps(device, &gone->swaps);
    free(gone->infos);
    free(gone);
}

/* NULL if the device is not timed, or when out of memory. Each info has `size` bytes. */
static build *plan_build(const lap_vk_device *device, uint32_t count, const void *infos,
                         size_t size, void *handles) {
    build *planned = lap_vk_is_timed(device) && count > 0
                         ? calloc(1, sizeof *planned + count * sizeof *planned->recipes)
                         : NULL;
    if (!planned)
        return NULL;
    planned->object.release = release_build;
    planned->handles = handles;
    planned->count = count;
    if ((device->edits || device->features.statistics) && (planned->infos = malloc(count * size)))
        memcpy(planned->infos, infos, count * size);
    else if (device->edits)
        planned->swaps.refusal = VK_ERROR_OUT_OF_HOST_MEMORY;
    return planned;
}

/* Returns the stages to build the nth pipeline from, or NULL if those are the program's own. */
static const VkPipelineShaderStageCreateInfo *
add_stages(lap_vk_device *device, build *planned, uint32_t nth, uint32_t count,
           const VkPipelineShaderStageCreateInfo *stages,
           const VkPipelineLibraryCreateInfoKHR *libraries) {
    lap_vk_recipe *recipe = &planned->recipes[nth];
    VkPipelineShaderStageCreateInfo *swapped = NULL;
    for (uint32_t index = 0; index < count; index++) {
        const lap_edit *edit = lap_vk_add_stage(device, &recipe->shaders, &stages[index]);
        if (device->edits)
            lap_vk_swap_stage(device, &planned->swaps, edit, stages, count, index, &swapped);
    }
    for (uint32_t index = 0; libraries && index < libraries->libraryCount; index++)
        lap_vk_add_library(device, recipe, LAP_VK_ID(libraries->pLibraries[index]));
    return planned->swaps.refusal ? NULL : swapped;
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

/* Asks for statistics, but not of a pipeline that must come from a binary or a cache, and so be
 * described just as it was there. Each info has `size` bytes. */
static void ask_for_statistics(const lap_vk_device *device, build *planned, const void *infos,
                               size_t size) {
    const VkPipelineCreateFlags wanted = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (!planned || !device->features.executables)
        return;
    char *copy = device->features.statistics ? planned->infos : NULL;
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
}

static const void *infos_for(const build *planned, const void *infos) {
    return planned && planned->infos ? planned->infos : infos;
}

/* The driver ignores the shaders of a pipeline that comes from binaries. */
static void refuse_binaries(build *planned, uint32_t nth, const void *chain) {
    const struct {
        VkBaseInStructure link;
        uint32_t count;
    } *binaries = lap_vk_chained(chain, (VkStructureType)BINARY_INFO);
    if (binaries && binaries->count > 0)
        lap_vk_report_misfits(&planned->recipes[nth].shaders,
                              "the program builds this pipeline from a binary that it has stored");
}

/* What the call is to return without reaching the driver, or else VK_SUCCESS. */
static VkResult refusal_of(const build *planned) {
    if (!planned || !planned->swaps.refusal)
        return VK_SUCCESS;
    memset(planned->handles, 0, planned->count * sizeof(uint64_t));
    return planned->swaps.refusal;
}

/* Null if that one failed, whatever the call's result. */
static uint64_t handle_at(const build *of, uint32_t index) {
    uint64_t id;
    memcpy(&id, (const char *)of->handles + index * sizeof id, sizeof id);
    return id;
}

static void keep_pipelines(lap_vk_device *device, build *made, gpulap_cpu_scope scope,
                           VkResult result) {
    for (uint32_t index = 0; index < made->count; index++) {
        if (device->edits && !made->swaps.refusal)
            lap_vk_report_build(device, &made->recipes[index].shaders, handle_at(made, index) != 0,
                                result);
        lap_vk_keep_pipeline(device, handle_at(made, index), &made->recipes[index], scope);
    }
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

/* Returns the result. */
static VkResult end_build(lap_vk_call call, build *made, VkResult result) {
    uint32_t count = !made;
    for (uint32_t index = 0; made && index < made->count; index++)
        count += handle_at(made, index) != 0;
    gpulap_cpu_scope scope = show_builds(call, made, count);
    if (!made)
        return result;
    keep_pipelines(call.device, made, scope, result);
    lap_lock(&call.device->objects.mutex);
    release_build(call.device, made);
    lap_unlock(&call.device->objects.mutex);
    return result;
}

static VkResult on_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                          const VkComputePipelineCreateInfo *infos,
                                          const VkAllocationCallbacks *allocator,
                                          VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, infos, sizeof *infos, pipelines);
    for (uint32_t index = 0; planned && index < count; index++) {
        const VkPipelineShaderStageCreateInfo *swapped =
            add_stages(device, planned, index, 1, &infos[index].stage, NULL);
        if (swapped)
            ((VkComputePipelineCreateInfo *)planned->infos)[index].stage = *swapped;
        refuse_binaries(planned, index, infos[index].pNext);
    }
    ask_for_statistics(device, planned, infos, sizeof *infos);
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateComputePipelines", GPULAP_ACTIVITY_PIPELINE);
    VkResult result = refusal_of(planned);
    if (result == VK_SUCCESS)
        result = device->next.CreateComputePipelines(
            handle, cache, count, infos_for(planned, infos), allocator, pipelines);
    return end_build(call, planned, result);
}

/* The driver ignores the state of the parts that a pipeline lacks, so that may point anywhere. */
static void add_graphics(lap_vk_device *device, build *planned, uint32_t nth,
                         const VkGraphicsPipelineCreateInfo *info) {
    lap_vk_recipe *recipe = &planned->recipes[nth];
    const VkPipelineLibraryCreateInfoKHR *libraries =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    bool whole = !(flags_of(info->pNext, info->flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
                 !(libraries && libraries->libraryCount > 0);
    VkGraphicsPipelineLibraryFlagsEXT has = parts ? parts->flags : whole ? UINT32_MAX : 0;
    bool has_stages = has & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                             VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    const VkPipelineShaderStageCreateInfo *swapped = add_stages(
        device, planned, nth, has_stages ? info->stageCount : 0, info->pStages, libraries);
    if (swapped)
        ((VkGraphicsPipelineCreateInfo *)planned->infos)[nth].pStages = swapped;
    refuse_binaries(planned, nth, info->pNext);
    if (has & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT &&
        !(recipe->shaders.stages & VK_SHADER_STAGE_MESH_BIT_EXT))
        recipe->assembly = lap_vk_assembly_of(info);
}

static VkResult on_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                           const VkGraphicsPipelineCreateInfo *infos,
                                           const VkAllocationCallbacks *allocator,
                                           VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, infos, sizeof *infos, pipelines);
    for (uint32_t index = 0; planned && index < count; index++)
        add_graphics(device, planned, index, &infos[index]);
    ask_for_statistics(device, planned, infos, sizeof *infos);
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateGraphicsPipelines", GPULAP_ACTIVITY_PIPELINE);
    VkResult result = refusal_of(planned);
    if (result == VK_SUCCESS)
        result = device->next.CreateGraphicsPipelines(
            handle, cache, count, infos_for(planned, infos), allocator, pipelines);
    return end_build(call, planned, result);
}

static VkResult on_CreateRayTracingPipelinesNV(VkDevice handle, VkPipelineCache cache,
                                               uint32_t count,
                                               const VkRayTracingPipelineCreateInfoNV *infos,
                                               const VkAllocationCallbacks *allocator,
                                               VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, infos, sizeof *infos, pipelines);
    for (uint32_t index = 0; planned && index < count; index++) {
        const VkPipelineShaderStageCreateInfo *swapped =
            add_stages(device, planned, index, infos[index].stageCount, infos[index].pStages, NULL);
        if (swapped)
            ((VkRayTracingPipelineCreateInfoNV *)planned->infos)[index].pStages = swapped;
    }
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateRayTracingPipelinesNV", GPULAP_ACTIVITY_PIPELINE);
    VkResult result = refusal_of(planned);
    if (result == VK_SUCCESS)
        result = device->next.CreateRayTracingPipelinesNV(
            handle, cache, count, infos_for(planned, infos), allocator, pipelines);
    return end_build(call, planned, result);
}

/* A deferred build counts as one, but its time is only that of asking for it. */
static VkResult on_CreateRayTracingPipelinesKHR(VkDevice handle, VkDeferredOperationKHR operation,
                                                VkPipelineCache cache, uint32_t count,
                                                const VkRayTracingPipelineCreateInfoKHR *infos,
                                                const VkAllocationCallbacks *allocator,
                                                VkPipeline *pipelines) {
    lap_vk_device *device = lap_vk_device_of(handle);
    build *planned = plan_build(device, count, infos, sizeof *infos, pipelines);
    for (uint32_t index = 0; planned && index < count; index++) {
        const VkPipelineShaderStageCreateInfo *swapped =
            add_stages(device, planned, index, infos[index].stageCount, infos[index].pStages,
                       infos[index].pLibraryInfo);
        if (swapped)
            ((VkRayTracingPipelineCreateInfoKHR *)planned->infos)[index].pStages = swapped;
        refuse_binaries(planned, index, infos[index].pNext);
    }
    lap_vk_call call =
        lap_vk_begin_call(device, "vkCreateRayTracingPipelinesKHR", GPULAP_ACTIVITY_PIPELINE);
    VkResult result = refusal_of(planned);
    if (result == VK_SUCCESS)
        result = device->next.CreateRayTracingPipelinesKHR(
            handle, operation, cache, count, infos_for(planned, infos), allocator, pipelines);
    if (result != VK_OPERATION_DEFERRED_KHR || !planned)
        return end_build(call, planned, result);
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
        keep_pipelines(device, made, (gpulap_cpu_scope){0}, VK_SUCCESS);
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
static void add_shader_object(lap_vk_device *device, build *planned, uint32_t nth,
                              const shader_info *info) {
    VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .pNext = info->next,
                                     .codeSize = info->code_size,
                                     .pCode = info->code};
    const uint32_t spirv_type = 1;
    const VkResult incompatible_binary = (VkResult)1000482000;
    const lap_edit *edit =
        lap_vk_add_stage(device, &planned->recipes[nth].shaders,
                         &(VkPipelineShaderStageCreateInfo){
                             .pNext = &code,
                             .stage = info->stage,
                             .pName = info->code_type == spirv_type ? info->name : NULL,
                             .pSpecializationInfo = info->specialization});
    if (edit && planned->infos) {
        ((shader_info *)planned->infos)[nth].code = edit->code;
        ((shader_info *)planned->infos)[nth].code_size = edit->size;
    } else if (device->edits && info->code_type != spirv_type && !planned->swaps.refusal) {
        /* The binary may be that of an edited shader. The program falls back on its SPIR-V. */
        planned->swaps.refusal = incompatible_binary;
    }
}

static VkResult on_CreateShadersEXT(VkDevice handle, uint32_t count, const shader_info *infos,
                                    const VkAllocationCallbacks *allocator, uint64_t *shaders) {
    typedef VkResult creator(VkDevice, uint32_t, const shader_info *, const VkAllocationCallbacks *,
                             uint64_t *);
    lap_vk_device *device = lap_vk_device_of(handle);
    creator *create = (creator *)lap_vk_next_function(device, "CreateShadersEXT");
    build *planned = plan_build(device, count, infos, sizeof *infos, shaders);
    for (uint32_t index = 0; planned && index < count; index++)
        add_shader_object(device, planned, index, &infos[index]);
    lap_vk_call call = lap_vk_begin_call(device, "vkCreateShadersEXT", GPULAP_ACTIVITY_PIPELINE);
    VkResult result = refusal_of(planned);
    if (result == VK_SUCCESS)
        result = create(handle, count, infos_for(planned, infos), allocator, shaders);
    return end_build(call, planned, result);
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
