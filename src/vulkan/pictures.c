#include "vulkan/pictures.h"

#include "vulkan/formats.h"
#include "vulkan/images.h"
#include "vulkan/outputs.h"

#include <stdlib.h>

bool lap_vk_make_copyable(const lap_vk_device *device, VkSwapchainCreateInfoKHR *info) {
    VkSurfaceCapabilitiesKHR surface;
    bool can = !(info->flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) &&
               info->presentMode != VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR &&
               info->presentMode != VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR &&
               device->instance->next.GetPhysicalDeviceSurfaceCapabilitiesKHR &&
               device->instance->next.GetPhysicalDeviceSurfaceCapabilitiesKHR(
                   device->gpu, info->surface, &surface) == VK_SUCCESS &&
               surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (can)
        info->imageUsage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    return can;
}

/* NULL if it is not known. */
static const lap_vk_image *image_at(lap_vk_device *device, VkSwapchainKHR swapchain,
                                    uint32_t index) {
    uint32_t count = 0;
    device->next.GetSwapchainImagesKHR(device->handle, swapchain, &count, NULL);
    VkImage *images = index < count ? calloc(count, sizeof(VkImage)) : NULL;
    const lap_vk_image *found =
        images && device->next.GetSwapchainImagesKHR(device->handle, swapchain, &count, images) >= 0
            ? lap_vk_find_object(device, LAP_VK_IMAGE, LAP_VK_ID(images[index]))
            : NULL;
    free((void *)images);
    return found;
}

static bool record_copy(lap_vk_queue *queue, const lap_vk_image *image, VkBuffer buffer) {
    const lap_vk_device_functions *next = &queue->device->next;
    if (!queue->picture_copy)
        queue->picture_copy = lap_vk_own_buffer(queue);
    VkCommandBuffer commands = queue->picture_copy;
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!commands || next->BeginCommandBuffer(commands, &info) != VK_SUCCESS)
        return false;
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkMemoryBarrier memory = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                              VK_ACCESS_TRANSFER_WRITE_BIT};
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image->handle,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, image->shape.layers}};
    next->CmdPipelineBarrier(commands, all, all, 0, 1, &memory, 0, NULL, 1, &barrier);
    VkBufferImageCopy whole = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, image->shape.layers},
        .imageExtent = {image->shape.width, image->shape.height, 1}};
    ((PFN_vkCmdCopyImageToBuffer)next->untyped.CmdCopyImageToBuffer)(
        commands, image->handle, barrier.newLayout, buffer, 1, &whole);
    barrier.srcAccessMask = 0;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.oldLayout = barrier.newLayout;
    barrier.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    next->CmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
    return next->EndCommandBuffer(commands) == VK_SUCCESS;
}

/* The copy waits for the present's semaphores in its place. Returns whether the copy is done. */
static bool run_copy(lap_vk_queue *queue, VkPresentInfoKHR *present) {
    lap_vk_device *device = queue->device;
    VkPipelineStageFlags *stages = calloc(present->waitSemaphoreCount + 1, sizeof *stages);
    for (uint32_t index = 0; stages && index < present->waitSemaphoreCount; index++)
        stages[index] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .waitSemaphoreCount = present->waitSemaphoreCount,
                         .pWaitSemaphores = present->pWaitSemaphores,
                         .pWaitDstStageMask = stages,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &queue->picture_copy};
    bool submitted =
        stages && device->next.QueueSubmit(queue->handle, 1, &info, VK_NULL_HANDLE) == VK_SUCCESS;
    free(stages);
    if (!submitted)
        return false;
    present->waitSemaphoreCount = 0;
    bool shown = lap_vk_issue_ticket(queue, &device->outputs->tickets) != 0;
    return device->next.QueueWaitIdle(queue->handle) == VK_SUCCESS && shown;
}

/* With the objects' lock. Its layers count as one tall picture. */
static void write_picture(lap_vk_device *device, const lap_vk_image *image, size_t size) {
    lap_texture_shape shape = image->shape;
    lap_vk_format_name format = lap_vk_name_format(image->format);
    uint64_t texels = lap_vk_texels_of(&image->tenant);
    lap_vk_take_step(device,
                     (lap_gpu_step){.kind = LAP_STEP_COPY_PICTURE,
                                    .resource = texels,
                                    .size = size,
                                    .source = lap_vk_resource_of(&image->tenant),
                                    .rows = {format.text, shape.width, shape.height * shape.layers,
                                             shape.block.bytes, shape.width * shape.block.bytes}});
    lap_write_readback(
        device->outputs->writer,
        &(lap_output_bytes){.presented = true,
                            .frame = lap_framing_frames_ended(&device->watcher.framing),
                            .resource = texels,
                            .bytes = device->outputs->picture.bytes,
                            .size = size});
}

static void take_picture(lap_vk_queue *queue, VkPresentInfoKHR *present,
                         const lap_vk_image *image) {
    lap_vk_device *device = queue->device;
    lap_vk_host_buffer *picture = &device->outputs->picture;
    size_t size = image ? (size_t)lap_texture_bytes(image->shape) : 0;
    const char *gap = NULL;
    if (size == 0 || !(image->usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT))
        gap = "a swapchain does not allow its images to be copied";
    else if (!queue->family.query_commands)
        gap = "the program presents from a queue that may not copy images";
    else if (lap_vk_is_held(&device->outputs->tickets, queue))
        gap = "the program presents behind a submit that waits for the host";
    else if ((size > picture->size && !lap_vk_remake_host_buffer(device, picture, size)) ||
             !record_copy(queue, image, picture->buffer) || !run_copy(queue, present))
        gap = "a presented image could not be copied";
    lap_lock(&device->objects.mutex);
    if (gap)
        lap_vk_report_gap(device, gap);
    else
        write_picture(device, image, size);
    lap_unlock(&device->objects.mutex);
}

void lap_vk_take_pictures(lap_vk_queue *queue, VkPresentInfoKHR *info) {
    lap_vk_device *device = queue->device;
    lap_vk_take_outputs(device);
    lap_lock(&queue->submitting);
    lap_lock(&device->outputs->mutex);
    for (uint32_t index = 0; index < info->swapchainCount; index++) {
        take_picture(queue, info,
                     image_at(device, info->pSwapchains[index], info->pImageIndices[index]));
        lap_vk_finish_tickets(device, &device->outputs->tickets);
    }
    lap_unlock(&device->outputs->mutex);
    lap_unlock(&queue->submitting);
}
