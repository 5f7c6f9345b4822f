/* Knows the shaders that WebGPU's implementations run beside the program's, which have no label. */
#ifndef LAP_VULKAN_INTERNAL_SHADERS_H
#define LAP_VULKAN_INTERNAL_SHADERS_H

#include "vulkan/spirv.h"

/* A static name that marks it as the engine's own, or NULL. */
const char *lap_vk_internal_shader(const char *engine, const lap_spirv *module,
                                   const lap_spirv_entry_point *entry);

/* Whether a name has such a mark, as the engines' own labels do too. Accepts NULL. */
bool lap_vk_is_internal(const char *name);

#endif
