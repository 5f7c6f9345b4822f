/* Steps that build pipelines in each of Vulkan's ways, and name and use them. A pipeline is known
 * by a SLOT from 0 to 7. None is destroyed unless the script says so. */
#include "state.h"

#include "bright_frag.h"
#include "dim_frag.h"
#include "entered_comp.h"
#include "once_comp.h"
#include "shader_object.h"
#include "sourced_comp.h"
#include "stripped_comp.h"
#include "thrice_comp.h"
#include "tracer_rgen.h"
#include "triangle_vert.h"
#include "twice_comp.h"

typedef struct slot {
    VkPipeline pipeline;
    VkShaderModule module;
    void *shader_object;
} slot;

static slot slots[8];

static slot *slot_of(const step *self) {
    return &slots[amount_at(self, 0) % (sizeof slots / sizeof *slots)];
}

static VkShaderModuleCreateInfo code_named(const char *name) {
#define CODE(name, stage)                                                                          \
    { #name, name##_##stage, sizeof name##_##stage }
    static const struct {
        const char *name;
        const uint32_t *words;
        size_t bytes;
    } codes[] = {CODE(once, comp),     CODE(twice, comp),   CODE(thrice, comp),
                 CODE(stripped, comp), CODE(sourced, comp), CODE(entered, comp),
                 CODE(dim, frag),      CODE(bright, frag),  CODE(triangle, vert),
                 CODE(tracer, rgen)};
    for (size_t index = 0; index < sizeof codes / sizeof *codes; index++)
        if (strcmp(codes[index].name, name) == 0)
            return (VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                              .codeSize = codes[index].bytes,
                                              .pCode = codes[index].words};
    rig_fail("there is no such code");
}

static VkShaderModule module_named(const char *name) {
    VkShaderModuleCreateInfo code = code_named(name);
    return rig_module(here()->rig, code.pCode, code.codeSize);
}

static VkComputePipelineCreateInfo compute_info(VkShaderModule module) {
    return (VkComputePipelineCreateInfo){VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = rig_stage(VK_SHADER_STAGE_COMPUTE_BIT, module),
                                         .layout = here()->rig->layout};
}

static void build_compute(uint32_t count, const VkComputePipelineCreateInfo *infos,
                          VkPipeline *made) {
    CHECK(vkCreateComputePipelines(here()->rig->device, VK_NULL_HANDLE, count, infos, NULL, made));
}

/* build:SLOT,CODE[,CONSTANT[,PADDING]]. The padding comes before the constant, and is not used. */
STEP(build) {
    slot *own = slot_of(self);
    own->module = module_named(word_at(self, 1).text);
    VkComputePipelineCreateInfo info = compute_info(own->module);
    uint32_t data[] = {amount_at(self, 3), amount_at(self, 2)};
    VkSpecializationMapEntry entry = {0, sizeof *data, sizeof *data};
    VkSpecializationInfo constants = {1, &entry, sizeof data, data};
    info.stage.pSpecializationInfo = *word_at(self, 2).text ? &constants : NULL;
    info.stage.pName = strcmp(word_at(self, 1).text, "entered") == 0 ? "gather" : "main";
    build_compute(1, &info, &own->pipeline);
}

/* build_two:CODE,CODE, for the first two slots and in one call. */
STEP(build_two) {
    VkComputePipelineCreateInfo infos[] = {compute_info(module_named(word_at(self, 0).text)),
                                           compute_info(module_named(word_at(self, 1).text))};
    VkPipeline made[2];
    build_compute(2, infos, made);
    slots[0].pipeline = made[0];
    slots[1].pipeline = made[1];
}

/* build_inline:SLOT,CODE[,NAME], with no module. */
STEP(build_inline) {
    word name = word_at(self, 2);
    VkDebugUtilsObjectNameInfoEXT named = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           .pObjectName = name.text};
    VkShaderModuleCreateInfo code = code_named(word_at(self, 1).text);
    code.pNext = &named;
    VkComputePipelineCreateInfo info = compute_info(VK_NULL_HANDLE);
    info.stage.pNext = &code;
    build_compute(1, &info, &slot_of(self)->pipeline);
}

/* build_object:SLOT,CODE */
STEP(build_object) {
    const rig *own = here()->rig;
    VkShaderModuleCreateInfo code = code_named(word_at(self, 1).text);
    shader_object_info info = {.type = SHADER_OBJECT_INFO_TYPE,
                               .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                               .code_type = SHADER_OBJECT_SPIRV,
                               .code_size = code.codeSize,
                               .code = code.pCode,
                               .name = "main"};
    CHECK(((shader_object_maker *)rig_function(own, "vkCreateShadersEXT", ""))(
        own->device, 1, &info, NULL, &slot_of(self)->shader_object));
}

/* build_material:SLOT,CODE */
STEP(build_material) {
    slot *own = slot_of(self);
    own->module = module_named(word_at(self, 1).text);
    VkPipelineShaderStageCreateInfo stages[] = {
        rig_stage(VK_SHADER_STAGE_VERTEX_BIT, module_named("triangle")),
        rig_stage(VK_SHADER_STAGE_FRAGMENT_BIT, own->module)};
    own->pipeline = rig_graphics_pipeline(here()->rig, stages, NULL);
}

static VkPipeline build_graphics(const void *chain, VkPipelineCreateFlags flags,
                                 const VkPipelineShaderStageCreateInfo *stage) {
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, chain,
                                         flags, .stageCount = 1, .pStages = stage};
    VkPipeline made;
    CHECK(vkCreateGraphicsPipelines(here()->rig->device, VK_NULL_HANDLE, 1, &info, NULL, &made));
    return made;
}

static VkPipeline build_library(VkGraphicsPipelineLibraryFlagsEXT part,
                                const VkPipelineShaderStageCreateInfo *stage) {
    VkGraphicsPipelineLibraryCreateInfoEXT parts = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = part};
    return build_graphics(&parts, VK_PIPELINE_CREATE_LIBRARY_BIT_KHR, stage);
}

/* The same from libraries, which are destroyed at once. Where stages are ignored, there are none to
 * read. */
STEP(link_material) {
    VkPipelineShaderStageCreateInfo vertex =
        rig_stage(VK_SHADER_STAGE_VERTEX_BIT, module_named("triangle"));
    VkPipelineShaderStageCreateInfo fragment =
        rig_stage(VK_SHADER_STAGE_FRAGMENT_BIT, module_named(word_at(self, 1).text));
    VkPipeline libraries[] = {
        build_library(VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT, &fragment),
        build_library(VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT, NULL),
        build_library(VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT, &vertex)};
    VkPipelineLibraryCreateInfoKHR linked = {VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                                             .libraryCount = 3, .pLibraries = libraries};
    slot_of(self)->pipeline = build_graphics(&linked, 0, NULL);
    for (size_t index = 0; index < linked.libraryCount; index++)
        vkDestroyPipeline(here()->rig->device, libraries[index], NULL);
}

/* build_tracer:SLOT[,deferred] */
STEP(build_tracer) {
    const rig *own = here()->rig;
    VkPipelineShaderStageCreateInfo stage =
        rig_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, module_named("tracer"));
    VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = 1, .pStages = &stage};
    VkDeferredOperationKHR later = VK_NULL_HANDLE;
    if (*word_at(self, 1).text)
        CHECK(EXTENSION(own, vkCreateDeferredOperationKHR)(own->device, NULL, &later));
    VkResult result = EXTENSION(own, vkCreateRayTracingPipelinesKHR)(
        own->device, later, VK_NULL_HANDLE, 1, &info, NULL, &slot_of(self)->pipeline);
    if (result != (later ? VK_OPERATION_DEFERRED_KHR : VK_SUCCESS))
        rig_fail("vkCreateRayTracingPipelinesKHR");
    if (!later)
        return;
    CHECK(EXTENSION(own, vkDeferredOperationJoinKHR)(own->device, later));
    CHECK(EXTENSION(own, vkGetDeferredOperationResultKHR)(own->device, later));
    EXTENSION(own, vkDestroyDeferredOperationKHR)(own->device, later, NULL);
}

STEP(drop) {
    vkDestroyPipeline(here()->rig->device, slot_of(self)->pipeline, NULL);
    vkDestroyShaderModule(here()->rig->device, slot_of(self)->module, NULL);
}

/* name:SLOT,NAME. The next two take the same. */
STEP(name) {
    rig_name(here()->rig, VK_OBJECT_TYPE_PIPELINE, slot_of(self)->pipeline, word_at(self, 1).text);
}

STEP(name_module) {
    rig_name(here()->rig, VK_OBJECT_TYPE_SHADER_MODULE, slot_of(self)->module,
             word_at(self, 1).text);
}

STEP(mark) {
    word name = word_at(self, 1);
    VkDebugMarkerObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_MARKER_OBJECT_NAME_INFO_EXT,
                                           NULL, VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT,
                                           (uintptr_t)slot_of(self)->pipeline, name.text};
    CHECK(EXTENSION(here()->rig, vkDebugMarkerSetObjectNameEXT)(here()->rig->device, &info));
}

/* use:SLOT,AMOUNT. The next two take the same. */
STEP(use) {
    const rig *own = here()->rig;
    VkCommandBuffer commands = here()->recording.commands;
    const VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
    if (slot_of(self)->shader_object)
        ((shader_object_binder *)rig_function(own, "vkCmdBindShadersEXT", ""))(
            commands, 1, &stage, &slot_of(self)->shader_object);
    else
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, slot_of(self)->pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, own->layout, 0, 1, own->sets,
                            0, NULL);
    vkCmdDispatch(commands, amount_at(self, 1), 1, 1);
    barrier();
}

STEP(paint) {
    VkCommandBuffer commands = here()->recording.commands;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, slot_of(self)->pipeline);
    vkCmdDraw(commands, 3, amount_at(self, 1), 0, 0);
}

STEP(cast) {
    const VkStridedDeviceAddressRegionKHR none = {0};
    VkCommandBuffer commands = here()->recording.commands;
    PFN_vkCmdTraceRaysKHR trace = EXTENSION(here()->rig, vkCmdTraceRaysKHR);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, slot_of(self)->pipeline);
    trace(commands, &none, &none, &none, &none, amount_at(self, 1), 1, 1);
    barrier();
}

/* make_and_destroy:CODE, in no slot. */
STEP(make_and_destroy) {
    const rig *own = here()->rig;
    VkComputePipelineCreateInfo info = compute_info(module_named(self->argument));
    VkPipeline made;
    build_compute(1, &info, &made);
    rig_name(own, VK_OBJECT_TYPE_PIPELINE, made, "passing");
    vkDestroyShaderModule(own->device, info.stage.module, NULL);
    vkDestroyPipeline(own->device, made, NULL);
}
