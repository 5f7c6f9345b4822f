/* Steps that only the mock driver can take. It asks so little that they leave out much. */
#include "state.h"

#include "nothing_mesh.h"
#include "rays_rgen.h"

static VkPipeline build_tracer(const char *name) {
    (void)name;
    const rig *own = here()->rig;
    VkPipelineShaderStageCreateInfo stage =
        rig_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, RIG_MODULE(own, rays_rgen));
    VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR, .stageCount = 1, .pStages = &stage,
        .layout = own->layout};
    VkPipeline pipeline;
    CHECK(EXTENSION(own, vkCreateRayTracingPipelinesKHR)(
        own->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(own->device, stage.module, NULL);
    return pipeline;
}

/* trace:PIPELINE,AMOUNT, and then a barrier. */
STEP(trace) {
    const VkStridedDeviceAddressRegionKHR none = {0};
    PFN_vkCmdTraceRaysKHR trace = EXTENSION(here()->rig, vkCmdTraceRaysKHR);
    bind_pipeline(word_at(self, 0).text, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, build_tracer);
    trace(here()->recording.commands, &none, &none, &none, &none, amount_at(self, 1), 1, 1);
    barrier();
}

static VkPipeline build_mesher(const char *name) {
    (void)name;
    return build_tinted(
        rig_stage(VK_SHADER_STAGE_MESH_BIT_EXT, RIG_MODULE(here()->rig, nothing_mesh)), NULL);
}

/* draw_mesh:PIPELINE,AMOUNT */
STEP(draw_mesh) {
    PFN_vkCmdDrawMeshTasksEXT draw = EXTENSION(here()->rig, vkCmdDrawMeshTasksEXT);
    bind_pipeline(word_at(self, 0).text, VK_PIPELINE_BIND_POINT_GRAPHICS, build_mesher);
    draw(here()->recording.commands, amount_at(self, 1), 1, 1);
}

STEP(swapchain) {
    device_state *device = here()->device;
    VkHeadlessSurfaceCreateInfoEXT surface = {
        .sType = VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
    CHECK(vkCreateHeadlessSurfaceEXT(device->rig->instance, &surface, NULL, &device->surface));
    VkSwapchainCreateInfoKHR info = {VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                     .surface = device->surface,
                                     .imageExtent = {RIG_TARGET_SIDE, RIG_TARGET_SIDE}};
    CHECK(vkCreateSwapchainKHR(device->rig->device, &info, NULL, &device->swapchain));
}

/* Acquires an image, waits for it, and presents it on the current queue. */
STEP(present) {
    const thread_state *own = here();
    VkDevice device = own->rig->device;
    VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence;
    uint32_t image;
    CHECK(vkCreateFence(device, &fence_info, NULL, &fence));
    CHECK(vkAcquireNextImageKHR(device, own->device->swapchain, UINT64_MAX, VK_NULL_HANDLE, fence,
                                &image));
    CHECK(vkWaitForFences(device, 1, &fence, true, UINT64_MAX));
    vkDestroyFence(device, fence, NULL);
    VkPresentInfoKHR info = {VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, .swapchainCount = 1,
                             .pSwapchains = &own->device->swapchain, .pImageIndices = &image};
    CHECK(vkQueuePresentKHR(own->rig->queues[own->queue].handle, &info));
}
