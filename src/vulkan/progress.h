/* When a watched device's frames end, and when their results are taken. Hold no lock here.
 *
 * Taking results costs CPU time. It is spent while the program waits for the GPU, and not while the
 * GPU waits for the program, unless the results are few or have grown old. */
#ifndef LAP_VULKAN_PROGRESS_H
#define LAP_VULKAN_PROGRESS_H

#include "vulkan/device.h"

/* The program has seen its frame's work done. */
void lap_vk_end_frame_at_wait(lap_vk_device *device);

/* Before new work. Ends the frame if a wait has shown only its earlier work done. */
void lap_vk_end_frame_if_due(lap_vk_device *device);

void lap_vk_while_waiting(lap_vk_device *device);
void lap_vk_after_wait(lap_vk_device *device);
void lap_vk_after_submit(lap_vk_device *device);

/* Ends the open frame and delivers them all, as if the program ended here. Blocks for pending work
 * until the deadline, by lap_now. */
void lap_vk_flush(lap_vk_device *device, int64_t deadline_ns);

/* Returns it, having noted a loss of the device. */
VkResult lap_vk_see_result(lap_vk_device *device, VkResult result);

#endif
