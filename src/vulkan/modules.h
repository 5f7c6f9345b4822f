/* What is kept of a shader module. Programs destroy one as soon as its pipelines are built, so
 * those hold references to it. The objects' lock guards the count, the label and `used`. */
#ifndef LAP_VULKAN_MODULES_H
#define LAP_VULKAN_MODULES_H

#include "vulkan/device.h"
#include "vulkan/spirv_needs.h"
#include "vulkan/spirv_uses.h"
#include "watch/guess.h"

typedef struct lap_vk_entry_point {
    VkShaderStageFlagBits stage;
    uint64_t name_hash;
    lap_guess guess;
    lap_spirv_number workgroup_size[3];
    lap_spirv_uses uses;
    lap_spirv_needs needs; /* Zeroed, unless the run swaps shaders or checks outputs. */
} lap_vk_entry_point;

typedef struct lap_vk_constant {
    uint32_t id;
    lap_spirv_scalar type;
    char name[64]; /* Or empty. */
} lap_vk_constant;

typedef struct lap_vk_module {
    lap_vk_object object;
    uint32_t references;
    uint64_t number, hash;
    lap_guess label, file;
    bool used;
    bool is_spirv;
    LAP_ARRAY(lap_vk_entry_point) entry_points;
    LAP_ARRAY(lap_vk_constant) constants; /* By id. */
    /* Its bytes, which wait here until a pipeline of it is used. Many never
     * are, and those must leave the catalog's room to the rest. It may be NULL. */
    char *code;
    size_t code_bytes;
    const char *type; /* As in the catalog. */
} lap_vk_module;

/* With one reference, or NULL when out of memory. Code that is not SPIR-V, such as a shader
 * object's binary, has only a hash. */
lap_vk_module *lap_vk_read_module(lap_vk_device *device, const VkShaderModuleCreateInfo *info);

/* With the objects' lock. Accepts NULL. */
void lap_vk_release_module(lap_vk_device *device, void *module);

/* The catalog's entry for this shader, with the module's code; or NULL. The module may be NULL. */
const lap_entry *lap_vk_catalog_module(lap_vk_device *device, const lap_vk_module *module,
                                       lap_entry shader);

/* NULL if the module, which may be NULL too, has none of that stage and name. */
const lap_vk_entry_point *lap_vk_entry_point_of(const lap_vk_module *module,
                                                VkShaderStageFlagBits stage, const char *name);

/* Such as "vertex". */
const char *lap_vk_name_stage(VkShaderStageFlagBits stage);

#endif
