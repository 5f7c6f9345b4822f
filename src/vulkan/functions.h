/* The next layer's functions. Each is NULL where the program's instance or device lacks it. */
#ifndef LAP_VULKAN_FUNCTIONS_H
#define LAP_VULKAN_FUNCTIONS_H

#include "vulkan/state_commands.h"
#include "vulkan/work_commands.h"

#include <vulkan/vk_layer.h>

/* Any handle, dispatchable or not. */
#define LAP_VK_ID(handle) ((uint64_t)(handle))

/* clang-format off */
#define LAP_VK_INSTANCE_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceCalibrateableTimeDomainsEXT) X(GetPhysicalDeviceMemoryProperties) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceSurfaceCapabilitiesKHR)

/* One name stands for its aliases too. */
#define LAP_VK_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(DeviceWaitIdle) X(GetCalibratedTimestampsEXT) X(GetDeviceQueue) \
    X(GetDeviceQueue2) \
    X(QueueSubmit) X(QueueSubmit2) X(QueueWaitIdle) \
    X(CreateFence) X(DestroyFence) X(GetFenceStatus) X(ResetFences) X(WaitForFences) \
    X(GetFenceFdKHR) X(GetSemaphoreCounterValue) X(WaitSemaphores) \
    X(AcquireNextImage2KHR) X(AcquireNextImageKHR) X(CreateSwapchainKHR) X(DestroySwapchainKHR) \
    X(GetSwapchainImagesKHR) X(QueuePresentKHR) X(WaitForPresentKHR) \
    X(AllocateMemory) X(FreeMemory) X(MapMemory) X(BindBufferMemory) X(CreateBuffer) \
    X(DestroyBuffer) X(GetBufferMemoryRequirements) X(UnmapMemory) X(FlushMappedMemoryRanges) \
    X(InvalidateMappedMemoryRanges) X(GetImageSubresourceLayout) \
    X(CreateQueryPool) X(DestroyQueryPool) X(GetQueryPoolResults) X(ResetQueryPool) \
    X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers) \
    X(FreeCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) \
    X(CmdBindPipeline) X(CmdExecuteCommands) X(CmdPipelineBarrier) X(CmdPipelineBarrier2) \
    X(CmdWaitEvents) X(CmdWaitEvents2) X(CmdEndConditionalRenderingEXT) \
    X(CmdCopyQueryPoolResults) X(CmdResetQueryPool) X(CmdWriteTimestamp) \
    X(CmdBeginRenderPass) X(CmdBeginRenderPass2) X(CmdBeginRendering) X(CmdEndRenderPass) \
    X(CmdEndRenderPass2) X(CmdEndRendering) \
    X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT) X(QueueBeginDebugUtilsLabelEXT) \
    X(QueueEndDebugUtilsLabelEXT) X(CmdDebugMarkerBeginEXT) X(CmdDebugMarkerEndEXT) \
    X(SetDebugUtilsObjectNameEXT) X(DebugMarkerSetObjectNameEXT) \
    X(CreateShaderModule) X(DestroyShaderModule) X(CreateComputePipelines) \
    X(CreateGraphicsPipelines) X(CreateRayTracingPipelinesKHR) X(CreateRayTracingPipelinesNV) \
    X(DestroyPipeline) X(DeferredOperationJoinKHR) X(DestroyDeferredOperationKHR) \
    X(GetDeferredOperationResultKHR) \
    X(CreateImage) X(DestroyImage) X(CreateImageView) X(DestroyImageView) X(CreateFramebuffer) \
    X(DestroyFramebuffer) X(CreateRenderPass) X(CreateRenderPass2) X(DestroyRenderPass) \
    X(BindBufferMemory2) X(BindImageMemory) X(BindImageMemory2) X(GetImageMemoryRequirements) \
    X(QueueBindSparse) X(CreateBufferView) X(DestroyBufferView) X(CreateSampler) \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreatePipelineLayout) \
    X(DestroyPipelineLayout) X(CreateDescriptorUpdateTemplate) X(DestroyDescriptorUpdateTemplate) \
    X(CreateDescriptorPool) X(DestroyDescriptorPool) X(ResetDescriptorPool) \
    X(AllocateDescriptorSets) X(FreeDescriptorSets) X(UpdateDescriptorSets) \
    X(UpdateDescriptorSetWithTemplate) \
    X(GetPipelineExecutablePropertiesKHR) X(GetPipelineExecutableStatisticsKHR)
/* clang-format on */

#define LAP_VK_MEMBER(name) PFN_vk##name name;

typedef struct lap_vk_instance_functions {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    LAP_VK_INSTANCE_FUNCTIONS(LAP_VK_MEMBER)
} lap_vk_instance_functions;

#define LAP_VK_UNTYPED_MEMBER(name, ...) PFN_vkVoidFunction name;

typedef struct lap_vk_device_functions {
    PFN_vkGetDeviceProcAddr GetDeviceProcAddr;
    LAP_VK_DEVICE_FUNCTIONS(LAP_VK_MEMBER)
    /* The headers may be too old to declare the rest. */
    void (*CmdEndRendering2)(VkCommandBuffer commands, const void *info);
    void (*CmdBindShadersEXT)(VkCommandBuffer commands, uint32_t count,
                              const VkShaderStageFlagBits *stages, const uint64_t *shaders);
    struct {
        LAP_VK_WORK_COMMANDS(LAP_VK_UNTYPED_MEMBER)
        LAP_VK_STATE_COMMANDS(LAP_VK_UNTYPED_MEMBER)
    } untyped;
} lap_vk_device_functions;

#endif
