/* What a pipeline's shaders are, by content, and what they are called. */
#ifndef LAP_VULKAN_SHADERS_H
#define LAP_VULKAN_SHADERS_H

#include "vulkan/naming_state.h"

/* Zeroed, it holds none. It is the same in whatever order they are added, and whether they come one
 * by one or in libraries. */
typedef struct lap_vk_shaders {
    uint64_t code, constants; /* Hashes; the second is 0 without specialization. */
    /* The rest is of the shader that says most: a fragment shader, say, before a vertex shader. */
    int precedence;
    lap_guess entry_point, shader;
    uint64_t module_number; /* From 1, in the order that the device's were made; or 0. */
} lap_vk_shaders;

void lap_vk_add_shaders(lap_vk_shaders *shaders, const lap_vk_shaders *more);

/* Takes the lock. */
void lap_vk_add_stage(lap_vk_device *device, lap_vk_shaders *shaders,
                      const VkPipelineShaderStageCreateInfo *stage);

/* With the lock. Returns the module's number if pipelines were made from it, and otherwise 0. */
uint64_t lap_vk_label_module(lap_vk_naming *naming, uint64_t id, lap_guess label);

#endif
