/* The values that a pipeline gives to specialization constants. `given` may be NULL. */
#ifndef LAP_VULKAN_OVERRIDES_H
#define LAP_VULKAN_OVERRIDES_H

#include "vulkan/modules.h"

static inline bool lap_vk_is_within_data(const VkSpecializationInfo *given,
                                         VkSpecializationMapEntry entry) {
    return entry.size <= given->dataSize && entry.offset <= given->dataSize - entry.size;
}

uint32_t lap_vk_specialize(const VkSpecializationInfo *given, lap_spirv_number number);

/* Such as "0=64, SCALE=0.5", by id, for the caller to free; or NULL when out of memory. Those that
 * the module lacks have no effect, and are left out. The module may be NULL. */
char *lap_vk_spell_overrides(const VkSpecializationInfo *given, const lap_vk_module *module);

#endif
