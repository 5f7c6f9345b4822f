/* What render passes draw into: images, their views, framebuffers and VkRenderPasses. */
#ifndef LAP_VULKAN_ATTACHMENTS_H
#define LAP_VULKAN_ATTACHMENTS_H

#include "vulkan/naming_state.h"

/* For an object of one of those kinds. The name may be NULL. Takes the lock. */
void lap_vk_label_target(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id,
                         const char *name);

#endif
