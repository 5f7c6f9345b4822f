/* What a program presents in a checking run. */
#ifndef LAP_VULKAN_PICTURES_H
#define LAP_VULKAN_PICTURES_H

#include "vulkan/queue.h"

/* Adds the usage that lets the swapchain's images be copied. False if they cannot have it. */
bool lap_vk_make_copyable(const lap_vk_device *device, VkSwapchainCreateInfoKHR *info);

/* Takes each image as an output, and blocks until it has. It leaves in the info only the semaphores
 * that it has not waited for. Hold no lock. */
void lap_vk_take_pictures(lap_vk_queue *queue, VkPresentInfoKHR *info);

#endif
