/* Gives the driver edited shaders in place of the program's, and tells the command how they fared.
 *
 * The swap is made when a pipeline is built, and the program's modules stay as they are. So a
 * pipeline cache, or a module's identifier, never holds an edit under the original's key. */
#ifndef LAP_VULKAN_EDITS_H
#define LAP_VULKAN_EDITS_H

#include "vulkan/capabilities.h"
#include "vulkan/shaders.h"

typedef struct lap_vk_edits {
    lap_edits all;
    lap_vk_capabilities capabilities;
    _Atomic bool reported[]; /* For each edit, whether the command knows that it was swapped in. */
} lap_vk_edits;

/* Sets device->edits, which free() releases, if the run has any. False when out of memory. */
bool lap_vk_start_edits(lap_vk_device *device, const VkDeviceCreateInfo *info);

/* What the swaps of one call need until the driver has built its pipelines. It starts zeroed. */
typedef struct lap_vk_swaps {
    LAP_ARRAY(VkShaderModule) modules;
    LAP_ARRAY(void *) stage_lists;
    VkResult refusal; /* Unless it is VK_SUCCESS, the call must fail so, and build nothing. */
} lap_vk_swaps;

/* For each of a pipeline's stages in turn, with its edit or NULL. At the first edit it points
 * *swapped, which starts as NULL, at a copy of them all. */
void lap_vk_swap_stage(lap_vk_device *device, lap_vk_swaps *swaps, const lap_edit *edit,
                       const VkPipelineShaderStageCreateInfo *stages, uint32_t count,
                       uint32_t index, VkPipelineShaderStageCreateInfo **swapped);
void lap_vk_free_swaps(lap_vk_device *device, lap_vk_swaps *swaps);

/* Once the driver has built the pipeline, or has not. The result is that of the whole call. */
void lap_vk_report_build(lap_vk_device *device, const lap_vk_shaders *shaders, bool built,
                         VkResult result);

/* If any of the shaders is an edit, this fails it, which ends the process. */
void lap_vk_report_misfits(const lap_vk_shaders *shaders, const char *message);

#endif
