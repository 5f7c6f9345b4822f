/* Hooks for the commands that make work wait. */
#include "vulkan/commands.h"
#include "vulkan/hooks.h"
#include "vulkan/runs.h"

static void on_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags source,
                                  VkPipelineStageFlags destination, VkDependencyFlags flags,
                                  uint32_t memory_count, const VkMemoryBarrier *memory,
                                  uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                                  uint32_t image_count, const VkImageMemoryBarrier *images) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to && lap_vk_is_marking(to))
        lap_vk_before_barrier(to, lap_vk_order_of(source, destination), image_count > 0);
    device->next.CmdPipelineBarrier(commands, source, destination, flags, memory_count, memory,
                                    buffer_count, buffers, image_count, images);
}

static lap_vk_order order_of(const VkDependencyInfo *info) {
    lap_vk_order all = {0};
#define ADD_EACH(count, barriers)                                                                  \
    for (uint32_t index = 0; index < (count); index++) {                                           \
        all = lap_vk_chain_orders(                                                                 \
            all, lap_vk_order_of((barriers)[index].srcStageMask, (barriers)[index].dstStageMask)); \
    }
    ADD_EACH(info->memoryBarrierCount, info->pMemoryBarriers)
    ADD_EACH(info->bufferMemoryBarrierCount, info->pBufferMemoryBarriers)
    ADD_EACH(info->imageMemoryBarrierCount, info->pImageMemoryBarriers)
    return all;
}

static void on_CmdPipelineBarrier2(VkCommandBuffer commands, const VkDependencyInfo *info) {
    lap_vk_device *device = lap_vk_device_of(commands);
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to && lap_vk_is_marking(to))
        lap_vk_before_barrier(to, order_of(info), info->imageMemoryBarrierCount > 0);
    device->next.CmdPipelineBarrier2(commands, info);
}

/* An event orders only the work before it was set, so it is not taken for a barrier. But the wait
 * may be for the host, and is kept out of the run before it. */
static void before_event_wait(lap_vk_device *device, VkCommandBuffer commands) {
    lap_vk_recorder *to = lap_vk_recorder_of(device, commands);
    if (to)
        lap_vk_end_run(to);
}

static void on_CmdWaitEvents(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                             VkPipelineStageFlags source, VkPipelineStageFlags destination,
                             uint32_t memory_count, const VkMemoryBarrier *memory,
                             uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                             uint32_t image_count, const VkImageMemoryBarrier *images) {
    lap_vk_device *device = lap_vk_device_of(commands);
    before_event_wait(device, commands);
    device->next.CmdWaitEvents(commands, count, events, source, destination, memory_count, memory,
                               buffer_count, buffers, image_count, images);
}

static void on_CmdWaitEvents2(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                              const VkDependencyInfo *dependencies) {
    lap_vk_device *device = lap_vk_device_of(commands);
    before_event_wait(device, commands);
    device->next.CmdWaitEvents2(commands, count, events, dependencies);
}

const lap_vk_hook lap_vk_barrier_hooks[] = {LAP_VK_HOOK(CmdPipelineBarrier),
                                            LAP_VK_HOOK(CmdPipelineBarrier2),
                                            LAP_VK_HOOK(CmdWaitEvents),
                                            LAP_VK_HOOK(CmdWaitEvents2),
                                            {0}};
