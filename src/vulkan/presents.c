/* Hooks for a program that presents. Its frames end there, and at no wait. */
#include "vulkan/hooks.h"
#include "vulkan/images.h"
#include "vulkan/pictures.h"
#include "vulkan/progress.h"

static VkResult on_CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                      const VkAllocationCallbacks *allocator,
                                      VkSwapchainKHR *made) {
    lap_vk_device *device = lap_vk_device_of(handle);
    VkSwapchainCreateInfoKHR asked = *info;
    bool copyable = device->outputs && lap_vk_make_copyable(device, &asked);
    VkResult result = device->next.CreateSwapchainKHR(handle, &asked, allocator, made);
    if (!copyable)
        asked.imageUsage &= ~VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (result == VK_SUCCESS && lap_vk_is_timed(device)) {
        lap_framing_saw_surface(&device->watcher.framing);
        lap_vk_keep_swapchain(device, *made, &asked);
    }
    return lap_vk_see_result(device, result);
}

static lap_vk_call begin_wait(lap_vk_device *device, const char *name) {
    if (lap_vk_is_watched(device))
        lap_vk_while_waiting(device);
    return lap_vk_begin_call(device, name, GPULAP_ACTIVITY_WAIT);
}

static VkResult end_wait(lap_vk_call call, VkResult result) {
    lap_vk_end_call(call);
    return lap_vk_see_result(call.device, result);
}

static VkResult on_AcquireNextImageKHR(VkDevice handle, VkSwapchainKHR swapchain,
                                       uint64_t timeout_ns, VkSemaphore semaphore, VkFence fence,
                                       uint32_t *image) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_call call = begin_wait(device, "acquire");
    return end_wait(call, device->next.AcquireNextImageKHR(handle, swapchain, timeout_ns, semaphore,
                                                           fence, image));
}

static VkResult on_AcquireNextImage2KHR(VkDevice handle, const VkAcquireNextImageInfoKHR *info,
                                        uint32_t *image) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_call call = begin_wait(device, "acquire");
    return end_wait(call, device->next.AcquireNextImage2KHR(handle, info, image));
}

static VkResult on_WaitForPresentKHR(VkDevice handle, VkSwapchainKHR swapchain, uint64_t present,
                                     uint64_t timeout_ns) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_call call = begin_wait(device, "wait for present");
    return end_wait(call, device->next.WaitForPresentKHR(handle, swapchain, present, timeout_ns));
}

static VkResult on_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info) {
    lap_vk_device *device = lap_vk_device_of(queue);
    VkPresentInfoKHR asked = *info;
    lap_vk_queue *checked = device->outputs ? lap_vk_queue_of(device, queue) : NULL;
    if (checked)
        lap_vk_take_pictures(checked, &asked);
    lap_vk_call call = lap_vk_begin_call(device, "present", GPULAP_ACTIVITY_WAIT);
    VkResult result = device->next.QueuePresentKHR(queue, &asked);
    lap_vk_end_call(call);
    if (lap_vk_is_timed(device)) {
        lap_framing_saw_present(&device->watcher.framing);
        lap_vk_while_waiting(device);
    }
    return lap_vk_see_result(device, result);
}

const lap_vk_hook lap_vk_present_hooks[] = {
    LAP_VK_HOOK(CreateSwapchainKHR),   LAP_VK_HOOK(AcquireNextImageKHR),
    LAP_VK_HOOK(AcquireNextImage2KHR), LAP_VK_HOOK(WaitForPresentKHR),
    LAP_VK_HOOK(QueuePresentKHR),      {0}};
