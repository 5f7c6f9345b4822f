/* Names for a timed device's pipelines, labels and render passes. Any thread. Names are interned in
 * the device's frames. */
#ifndef LAP_VULKAN_NAMING_H
#define LAP_VULKAN_NAMING_H

#include "timeline/shader_tag.h"
#include "vulkan/device.h"
#include "watch/guess.h"

/* False when out of memory. Stopping is safe even then. */
bool lap_vk_start_naming(lap_vk_device *device);
void lap_vk_stop_naming(lap_vk_device *device);

/* It lasts as long as the device. Pipelines that share a row share one. */
typedef struct lap_vk_pipeline {
    const char *name; /* Its guess and its tag. */
    lap_guess guess;  /* For a render pass that it draws in. */
    lap_shader_tag tag;
    bool internal; /* It is WebGPU's own, and so its work is not the program's. */
} lap_vk_pipeline;

/* The group that a label makes, or NULL if it makes none. The text may be NULL. */
const char *lap_vk_label(lap_vk_device *device, const char *text);

/* As the pass ends. Its clues' pipelines are lap_vk_pipelines. */
const char *lap_vk_name_pass(lap_vk_device *device, const lap_pass_clues *clues,
                             const lap_guess *target);

#endif
