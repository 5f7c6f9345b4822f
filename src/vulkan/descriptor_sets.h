/* What the program's descriptor sets hold. An update only copies handles and numbers, since it must
 * be followed in every frame. They become sizes once a sampled dispatch or draw uses them. */
#ifndef LAP_VULKAN_DESCRIPTOR_SETS_H
#define LAP_VULKAN_DESCRIPTOR_SETS_H

#include "vulkan/set_layouts.h"

/* It takes no lock. */
lap_vk_descriptors lap_vk_descriptors_of(lap_vk_device *device, uint64_t id);

#endif
