/* The live pipelines and shader objects of a device: the row that each one's work goes in, and its
 * entry in the catalog. */
#ifndef LAP_VULKAN_PIPELINES_H
#define LAP_VULKAN_PIPELINES_H

#include "vulkan/assembly.h"
#include "vulkan/naming.h"
#include "vulkan/shaders.h"

/* What a call that builds one was given. */
typedef struct lap_vk_recipe {
    lap_vk_shaders shaders;
    lap_vk_assembly assembly;
    bool has_executables; /* The driver can be asked about it... */
    bool has_statistics;  /* ...and it was built to capture these. */
} lap_vk_recipe;

typedef struct lap_vk_built {
    lap_vk_object object;
    lap_vk_recipe recipe; /* The objects' lock guards its identity. */
    lap_entry shape; /* Has only its workgroup's size, which holds even if the catalog is full. */
    /* NULL until its first use: names and entries are limited, and many pipelines are never used.
     */
    _Atomic(const lap_vk_pipeline *) row;
    _Atomic(const lap_entry *) setup; /* Of it alone. */
    lap_guess label;
    gpulap_cpu_scope build;
} lap_vk_built;

typedef struct lap_vk_used {
    const lap_vk_built *built;  /* NULL if it is not known. It lasts until it is destroyed. */
    const lap_vk_pipeline *row; /* Never NULL. */
} lap_vk_used;

/* Only the first call for one takes a lock. */
lap_vk_used lap_vk_use_pipeline(lap_vk_device *device, uint64_t id);

/* The rest take the objects' lock. This takes the recipe's shaders, unless `id` is 0. `build` is
 * the call that made this pipeline alone, or has no name. */
void lap_vk_keep_pipeline(lap_vk_device *device, uint64_t id, lap_vk_recipe *recipe,
                          gpulap_cpu_scope build);
void lap_vk_add_library(lap_vk_device *device, lap_vk_recipe *recipe, uint64_t id);

/* Work that is recorded from now on goes by the new name. */
void lap_vk_label_pipeline(lap_vk_device *device, uint64_t id, lap_guess label);
void lap_vk_label_shader(lap_vk_device *device, uint64_t module, lap_guess label);

/* An interned name for a call that built the pipeline, such as "vkCreateComputePipelines blur". It
 * takes no lock. */
const char *lap_vk_name_build(lap_vk_device *device, const char *call,
                              const lap_vk_identity *identity, lap_guess label);

#endif
