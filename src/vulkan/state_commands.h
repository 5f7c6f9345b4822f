/* The commands, beside those that bind pipelines, whose state a workload depends on. They are
 * listed as in work_commands.h, and bindings.c has what is done before each. */
#ifndef LAP_VULKAN_STATE_COMMANDS_H
#define LAP_VULKAN_STATE_COMMANDS_H

/* clang-format off */
#define LAP_VK_STATE_COMMANDS(X) \
    X(CmdBindDescriptorSets, bind_sets(to, point_of(a), c, d, e, f, g), \
      U32, U64, U32, U32, PTR, U32, PTR) \
    X(CmdBindDescriptorSets2, bind_sets_by_stages(to, a), PTR) \
    X(CmdPushDescriptorSet, push_writes(to, point_of(a), b, c, d, e), U32, U64, U32, U32, PTR) \
    X(CmdPushDescriptorSet2, push_writes_by_stages(to, a), PTR) \
    X(CmdPushDescriptorSetWithTemplate, push_data(to, a, b, c, d), U64, U64, U32, PTR) \
    X(CmdPushDescriptorSetWithTemplate2, push_described_data(to, a), PTR) \
    X(CmdSetDescriptorBufferOffsetsEXT, forget_sets(to), U32, U64, U32, U32, PTR, PTR) \
    X(CmdSetDescriptorBufferOffsets2EXT, forget_sets(to), PTR) \
    X(CmdBindResourceHeapEXT, forget_sets(to), PTR) \
    X(CmdPushDataEXT, forget_sets(to), PTR) \
    \
    X(CmdBindVertexBuffers, bind_vertices(to, a, b, c, d, NULL), U32, U32, PTR, PTR) \
    X(CmdBindVertexBuffers2, bind_vertices(to, a, b, c, d, e), U32, U32, PTR, PTR, PTR, PTR) \
    X(CmdBindVertexBuffers3KHR, bind_vertices(to, a, b, NULL, NULL, NULL), U32, U32, PTR) \
    X(CmdBindIndexBuffer, bind_indices(to, a, b, VK_WHOLE_SIZE), U64, U64, U32) \
    X(CmdBindIndexBuffer2, bind_indices(to, a, b, c), U64, U64, U64, U32) \
    X(CmdBindIndexBuffer3KHR, bind_indices(to, BY_ADDRESS, 0, VK_WHOLE_SIZE), PTR) \
    X(CmdSetPrimitiveTopology, set_topology(to, a), U32) \
    X(CmdSetPrimitiveRestartEnable, set_restarts(to, a), U32) \
    X(CmdSetVertexInputEXT, set_inputs(to, c, d), U32, PTR, U32, PTR) \
    \
    X(CmdBeginConditionalRenderingEXT, set_condition(to, true), PTR) \
    X(CmdBeginConditionalRendering2EXT, set_condition(to, true), PTR)
/* clang-format on */

#endif
