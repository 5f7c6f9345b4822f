/* How a draw's vertices become triangles, and where they come from. */
#ifndef LAP_VULKAN_ASSEMBLY_H
#define LAP_VULKAN_ASSEMBLY_H

#include "timeline/workload.h"
#include "vulkan/functions.h"

enum {
    LAP_VK_VERTEX_BUFFERS = 32
};

/* Zeroed, it leaves all three to commands, as shader objects do. */
typedef struct lap_vk_assembly {
    bool has_topology, has_restarts, has_inputs;
    lap_topology topology;
    bool restarts;
    uint64_t inputs; /* A bit for each vertex buffer that is read, and the next for any later. */
} lap_vk_assembly;

lap_topology lap_vk_topology_of(VkPrimitiveTopology topology);

static inline uint64_t lap_vk_input_bit(uint32_t binding) {
    return UINT64_C(1) << LAP_MIN(binding, LAP_VK_VERTEX_BUFFERS);
}

/* Only for a pipeline whose vertex input state the driver reads. */
lap_vk_assembly lap_vk_assembly_of(const VkGraphicsPipelineCreateInfo *info);

/* Takes from the second what the first lacks. */
lap_vk_assembly lap_vk_complete_assembly(lap_vk_assembly first, lap_vk_assembly second);

#endif
