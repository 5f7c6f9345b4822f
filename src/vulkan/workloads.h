/* The workload of one dispatch or one command that draws, from what is bound. For a recorder that
 * is metering. */
#ifndef LAP_VULKAN_WORKLOADS_H
#define LAP_VULKAN_WORKLOADS_H

#include "vulkan/pipelines.h"
#include "vulkan/recorder.h"

#define LAP_VK_BOUND_BYTES (LAP_BIT(LAP_BUFFER_BYTES) | LAP_BIT(LAP_TEXTURE_BYTES))

/* What is bound or pushed as that set. */
lap_vk_descriptors lap_vk_set_at(lap_vk_device *device, const lap_vk_sets *sets, uint32_t set);

/* Fills a zeroed workload. `sizes` are its workgroups or its rays, or NULL if they are in a buffer.
 */
void lap_vk_meter_dispatch(lap_vk_recorder *to, lap_workload *work, lap_vk_bind_point point,
                           const lap_vk_built *pipeline, const uint32_t *sizes);

typedef struct lap_vk_draws {
    enum {
        LAP_VK_DIRECT,
        LAP_VK_INDIRECT,
        LAP_VK_UNCOUNTED, /* Even their number is in a buffer. */
        LAP_VK_GENERATED, /* And so is what they bind. */
        LAP_VK_MESHES
    } form;
    bool indexed;
    uint32_t count;
    /* Of direct ones: each one's vertices, this many bytes apart. Of meshes: three workgroups. */
    const void *sizes;
    uint32_t stride, instances;
} lap_vk_draws;

/* Adds them to the open pass, and returns their own workload. WebGPU's own draws have none. */
lap_workload lap_vk_meter_draws(lap_vk_recorder *to, const lap_vk_draws *draws);

/* Adds to the open pass what a secondary buffer draws in it. */
void lap_vk_meter_contents(lap_vk_recorder *to, const lap_vk_template *secondary);

#endif
