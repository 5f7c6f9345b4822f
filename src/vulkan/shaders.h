/* What a pipeline's shaders are, by content, and what they are called. */
#ifndef LAP_VULKAN_SHADERS_H
#define LAP_VULKAN_SHADERS_H

#include "vulkan/modules.h"
#include "watch/edits.h"

/* What a row's name is made from. */
typedef struct lap_vk_identity {
    uint64_t code;      /* The sum of the shaders' ids. */
    uint64_t constants; /* A hash, or 0 without specialization. */
    /* The rest is of the shader that says most: a fragment shader, say, before a vertex shader. */
    int precedence;
    lap_guess entry_point, shader;
    uint64_t module_number; /* From 1, in the order that the device's were made; or 0. */
} lap_vk_identity;

/* One stage of one pipeline. */
typedef struct lap_vk_shader {
    struct lap_vk_shader *next;
    VkShaderStageFlagBits stage;
    uint64_t id;                           /* A hash of its stage, entry point and code. */
    lap_vk_module *module;                 /* It holds a reference. NULL if that is not known... */
    const lap_vk_entry_point *entry_point; /* ...and so is this. */
    /* Where an edit has been swapped in, the three above are the edit's. These are otherwise NULL.
     */
    const lap_edit *edit;
    lap_vk_module *original; /* It holds a reference. */
    const lap_vk_entry_point *original_entry_point;
    lap_guess label; /* One that came with the stage. */
    uint32_t workgroup_size[3];
    uint32_t subgroup_size; /* If the program required one. */
    const char *overrides;
    char name[]; /* Of its entry point. */
} lap_vk_shader;

/* Zeroed, it holds none. It is the same in whatever order the stages are added, and whether they
 * come one by one or in libraries. */
typedef struct lap_vk_shaders {
    lap_vk_identity identity;
    lap_vk_shader *first; /* In the order of their stages. */
    VkShaderStageFlags stages;
    bool incomplete; /* Some are missing from that list. */
} lap_vk_shaders;

/* Takes the objects' lock. Returns the edit whose code is to replace the stage's, or NULL. Such a
 * stage keeps the identity of the original, so that its rows have
 * the same names in both runs. */
const lap_edit *lap_vk_add_stage(lap_vk_device *device, lap_vk_shaders *shaders,
                                 const VkPipelineShaderStageCreateInfo *stage);

/* These two need it. */
void lap_vk_add_shaders(lap_vk_shaders *shaders, const lap_vk_shaders *more);
void lap_vk_free_shaders(lap_vk_device *device, lap_vk_shaders *shaders);

#endif
