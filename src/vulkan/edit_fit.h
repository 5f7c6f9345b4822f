/* Whether an edited shader may stand in for its original. Drivers check none of this. */
#ifndef LAP_VULKAN_EDIT_FIT_H
#define LAP_VULKAN_EDIT_FIT_H

#include "vulkan/shaders.h"

/* For a stage that has an edit, and the name of its entry point. If the edit does not fit,
 * this reports why, which ends the process. */
void lap_vk_require_fit(const lap_vk_device *device, const lap_vk_shader *stage, const char *name);

#endif
