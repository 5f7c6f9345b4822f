/* The live pipelines and shader objects of a device, and the row that each one's work goes in. */
#ifndef LAP_VULKAN_PIPELINES_H
#define LAP_VULKAN_PIPELINES_H

#include "vulkan/shaders.h"

/* These take the lock. `build` is the call that made this pipeline alone, or has no name. */
void lap_vk_keep_pipeline(lap_vk_device *device, uint64_t id, const lap_vk_shaders *shaders,
                          gpulap_cpu_scope build);
void lap_vk_forget_pipeline(lap_vk_device *device, uint64_t id);
void lap_vk_add_library(lap_vk_device *device, lap_vk_shaders *shaders, uint64_t id);

/* Work that is recorded from now on goes by the new name. These take the lock. */
void lap_vk_label_pipeline(lap_vk_device *device, uint64_t id, lap_guess label);
void lap_vk_label_shader(lap_vk_device *device, uint64_t module, lap_guess label);

/* An interned name for a call that built the pipeline, such as "vkCreateComputePipelines blur". */
const char *lap_vk_name_build(lap_vk_device *device, const char *call,
                              const lap_vk_shaders *shaders, lap_guess label);

void lap_vk_free_pipelines(lap_vk_naming *naming);

#endif
