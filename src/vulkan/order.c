#include "vulkan/order.h"

enum {
    ALL_STAGES = (1 << LAP_VK_RENDER) - 1
};

static unsigned stages_in(VkPipelineStageFlags2 flags) {
    const VkPipelineStageFlags2 transfer =
        VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT | VK_PIPELINE_STAGE_2_COPY_BIT |
        VK_PIPELINE_STAGE_2_RESOLVE_BIT | VK_PIPELINE_STAGE_2_BLIT_BIT |
        VK_PIPELINE_STAGE_2_CLEAR_BIT;
    const VkPipelineStageFlags2 special =
        VK_PIPELINE_STAGE_2_RAY_TRACING_SHADER_BIT_KHR |
        VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_BUILD_BIT_KHR |
        VK_PIPELINE_STAGE_2_ACCELERATION_STRUCTURE_COPY_BIT_KHR |
        VK_PIPELINE_STAGE_2_MICROMAP_BUILD_BIT_EXT | VK_PIPELINE_STAGE_2_OPTICAL_FLOW_BIT_NV |
        VK_PIPELINE_STAGE_2_COMMAND_PREPROCESS_BIT_NV | VK_PIPELINE_STAGE_2_VIDEO_DECODE_BIT_KHR;
    if (flags & VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT)
        return ALL_STAGES;
    return (flags & VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT ? 1U << LAP_VK_COMPUTE : 0) |
           (flags & transfer ? 1U << LAP_VK_TRANSFER : 0) |
           (flags & special ? 1U << LAP_VK_SPECIAL : 0);
}

/* A source takes in the stages that come before it, and a destination those that come after. */
lap_vk_order lap_vk_order_of(VkPipelineStageFlags2 source, VkPipelineStageFlags2 destination) {
    unsigned from =
        source & VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT ? ALL_STAGES : stages_in(source);
    unsigned to =
        destination & VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT ? ALL_STAGES : stages_in(destination);
    if (destination & VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT)
        to |= 1U << LAP_VK_COMPUTE | 1U << LAP_VK_SPECIAL;
    lap_vk_order order = {0};
    for (unsigned stage = 0; stage < LAP_VK_RENDER; stage++)
        order.holds[stage] = (uint8_t)(from >> stage & 1 ? to : 0);
    return order;
}

lap_vk_order lap_vk_chain_orders(lap_vk_order first, lap_vk_order second) {
    /* Most work has one barrier after it. */
    if (!(first.holds[LAP_VK_COMPUTE] | first.holds[LAP_VK_TRANSFER] | first.holds[LAP_VK_SPECIAL]))
        return second;
    lap_vk_order both = first;
    for (unsigned stage = 0; stage < LAP_VK_RENDER; stage++)
        for (unsigned link = 0; link < LAP_VK_RENDER; link++)
            if (link == stage || first.holds[stage] >> link & 1)
                both.holds[stage] |= second.holds[link];
    return both;
}
