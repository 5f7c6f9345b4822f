/* The program's command pools and buffers, and the hooks of their lives. */
#ifndef LAP_VULKAN_COMMANDS_H
#define LAP_VULKAN_COMMANDS_H

#include "vulkan/recorder.h"

/* NULL unless the buffer has a template. */
lap_vk_recorder *lap_vk_recorder_of(lap_vk_device *device, VkCommandBuffer handle);

/* The buffer is submitted for a second time since it was recorded. */
void lap_vk_note_resubmission(lap_vk_recorder *recorder);

/* As the device goes. */
void lap_vk_free_commands(lap_vk_device *device);

#endif
