#include "vulkan/assembly.h"

lap_topology lap_vk_topology_of(VkPrimitiveTopology topology) {
    switch (topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST:
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP:
        return LAP_NO_TRIANGLES;
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST:
        return LAP_TRIANGLE_LIST;
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN:
        return LAP_TRIANGLE_STRIP;
    default:
        return LAP_UNKNOWN_TOPOLOGY;
    }
}

static bool is_fixed(const VkPipelineDynamicStateCreateInfo *dynamic, VkDynamicState state) {
    for (uint32_t index = 0; dynamic && index < dynamic->dynamicStateCount; index++)
        if (dynamic->pDynamicStates[index] == state)
            return false;
    return true;
}

/* A structure whose state is all dynamic is ignored, and so may point anywhere. */
lap_vk_assembly lap_vk_assembly_of(const VkGraphicsPipelineCreateInfo *info) {
    const VkPipelineDynamicStateCreateInfo *dynamic = info->pDynamicState;
    const VkPipelineInputAssemblyStateCreateInfo *given = info->pInputAssemblyState;
    const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
    lap_vk_assembly fixed = {
        .has_topology = given && is_fixed(dynamic, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY),
        .has_restarts = given && is_fixed(dynamic, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE),
        .has_inputs = input && is_fixed(dynamic, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)};
    if (fixed.has_topology)
        fixed.topology = lap_vk_topology_of(given->topology);
    fixed.restarts = fixed.has_restarts && given->primitiveRestartEnable;
    for (uint32_t at = 0; fixed.has_inputs && at < input->vertexAttributeDescriptionCount; at++)
        fixed.inputs |= lap_vk_input_bit(input->pVertexAttributeDescriptions[at].binding);
    return fixed;
}

lap_vk_assembly lap_vk_complete_assembly(lap_vk_assembly first, lap_vk_assembly second) {
    return (lap_vk_assembly){.has_topology = first.has_topology || second.has_topology,
                             .has_restarts = first.has_restarts || second.has_restarts,
                             .has_inputs = first.has_inputs || second.has_inputs,
                             .topology = first.has_topology ? first.topology : second.topology,
                             .restarts = first.has_restarts ? first.restarts : second.restarts,
                             .inputs = first.has_inputs ? first.inputs : second.inputs};
}
