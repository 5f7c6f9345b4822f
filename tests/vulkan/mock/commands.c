/* Recording commands. */
#include "mock.h"

static void add(VkCommandBuffer buffer, command added) {
    if (buffer->executable)
        complain("a command is added to a buffer that has ended");
    if (buffer->pass_of_secondaries && added.does != DO_EXECUTE && added.does != DO_END_PASS)
        complain("a pass of secondary buffers has a command of its own");
    *APPEND(buffer->commands, buffer->count) = added;
}

static void ignore(void) {}

static void dispatch(VkCommandBuffer buffer, uint32_t x, uint32_t y, uint32_t z) {
    add(buffer, (command){DO_DISPATCH, .amount = (uint64_t)x * y * z});
}

static void dispatch_base(VkCommandBuffer buffer, uint32_t first_x, uint32_t first_y,
                          uint32_t first_z, uint32_t x, uint32_t y, uint32_t z) {
    dispatch(buffer, x, y, z);
}

static void dispatch_indirect(VkCommandBuffer buffer, object *source, VkDeviceSize offset) {
    add(buffer, (command){DO_DISPATCH, .from = source->bytes + offset});
}

static void trace_rays(VkCommandBuffer buffer, const void *generation, const void *miss,
                       const void *hit, const void *callable, uint32_t x, uint32_t y, uint32_t z) {
    dispatch(buffer, x, y, z);
}

static void draw(VkCommandBuffer buffer, uint32_t vertices, uint32_t instances,
                 uint32_t first_vertex, uint32_t first_instance) {
    add(buffer, (command){DO_DRAW, .amount = instances});
}

static void draw_mesh(VkCommandBuffer buffer, uint32_t x, uint32_t y, uint32_t z) {
    draw(buffer, 0, x * y * z, 0, 0);
}

static void need_no_pass(VkCommandBuffer buffer) {
    if (buffer->in_pass)
        complain("a render pass holds a copy, a reset or a barrier");
}

static void copy_buffer(VkCommandBuffer buffer, object *from, object *to, uint32_t count,
                        const VkBufferCopy *regions) {
    need_no_pass(buffer);
    for (const VkBufferCopy *region = regions; region < regions + count; region++)
        add(buffer, (command){DO_COPY, .amount = region->size / 4, .buffer = to,
                              .from = from->bytes + region->srcOffset,
                              .to = to->bytes + region->dstOffset, .bytes = region->size});
}

static void copy_buffer2(VkCommandBuffer buffer, const VkCopyBufferInfo2 *info) {
    for (const VkBufferCopy2 *at = info->pRegions; at < info->pRegions + info->regionCount; at++)
        copy_buffer(buffer, (object *)info->srcBuffer, (object *)info->dstBuffer, 1,
                    &(VkBufferCopy){at->srcOffset, at->dstOffset, at->size});
}

static void fill_buffer(VkCommandBuffer buffer, object *to, VkDeviceSize offset, VkDeviceSize size,
                        uint32_t value) {
    need_no_pass(buffer);
    add(buffer, (command){DO_FILL, .amount = value, .buffer = to, .to = to->bytes + offset,
                          .bytes = size == VK_WHOLE_SIZE ? to->size - offset : size});
}

static void update_buffer(VkCommandBuffer buffer, object *to, VkDeviceSize offset,
                          VkDeviceSize size, const uint32_t *words) {
    for (size_t index = 0; index < size / sizeof *words; index++)
        fill_buffer(buffer, to, offset + index * sizeof *words, sizeof *words, words[index]);
}

/* Its flags say whether it makes later work wait for earlier work. */
static void add_barrier(VkCommandBuffer buffer, VkPipelineStageFlags2 before,
                        VkPipelineStageFlags2 after) {
    need_no_pass(buffer);
    before &= ~(VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_HOST_BIT);
    after &= ~(VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_HOST_BIT);
    add(buffer, (command){DO_BARRIER, .flags = before && after});
}

static void barrier(VkCommandBuffer buffer, VkPipelineStageFlags before,
                    VkPipelineStageFlags after) {
    add_barrier(buffer, before, after);
}

static void barrier2(VkCommandBuffer buffer, const VkDependencyInfo *info) {
    for (uint32_t index = 0; index < info->memoryBarrierCount; index++)
        add_barrier(buffer, info->pMemoryBarriers[index].srcStageMask,
                    info->pMemoryBarriers[index].dstStageMask);
    for (uint32_t index = 0; index < info->bufferMemoryBarrierCount; index++)
        add_barrier(buffer, info->pBufferMemoryBarriers[index].srcStageMask,
                    info->pBufferMemoryBarriers[index].dstStageMask);
}

static void add_query_command(VkCommandBuffer buffer, command added) {
    if (buffer->pool->protect)
        complain("a protected buffer has a query");
    else if (added.does != DO_STAMP && buffer->pool->family == TRANSFER_FAMILY)
        complain("a queue that only copies is to reset or copy queries");
    else if (added.first + added.count > added.subject->size)
        complain("a query is outside its pool");
    else
        add(buffer, added);
}

static void stamp2(VkCommandBuffer buffer, VkPipelineStageFlags2 stage, object *pool,
                   uint32_t first) {
    if (buffer->pool->family == STAMPLESS_FAMILY || valid_bits() == 0)
        complain("a queue without timestamps is to write one");
    add_query_command(buffer, (command){DO_STAMP, .flags = stage, .subject = pool, .first = first,
                                        .count = buffer->views ? buffer->views : 1});
}

static void stamp(VkCommandBuffer buffer, VkPipelineStageFlagBits stage, object *pool,
                  uint32_t first) {
    stamp2(buffer, stage, pool, first);
}

static void reset_queries(VkCommandBuffer buffer, object *pool, uint32_t first, uint32_t count) {
    need_no_pass(buffer);
    add_query_command(buffer,
                      (command){DO_RESET_QUERIES, .subject = pool, .first = first, .count = count});
}

static void copy_queries(VkCommandBuffer buffer, object *pool, uint32_t first, uint32_t count,
                         object *to, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags) {
    need_no_pass(buffer);
    add_query_command(buffer, (command){DO_COPY_QUERIES, .amount = stride, .flags = flags,
                                        .subject = pool, .first = first, .count = count,
                                        .buffer = to, .to = to->bytes + offset});
}

static void set_event(VkCommandBuffer buffer, object *event) {
    add(buffer, (command){DO_SET_EVENT, .amount = 1, .subject = event});
}

static void reset_event(VkCommandBuffer buffer, object *event) {
    add(buffer, (command){DO_SET_EVENT, .amount = 0, .subject = event});
}

static void await_events(VkCommandBuffer buffer, uint32_t count, object *const *events) {
    for (uint32_t index = 0; index < count; index++)
        add(buffer, (command){DO_AWAIT_EVENT, .subject = events[index]});
}

static void open_pass(VkCommandBuffer buffer, uint32_t view_mask, VkRenderingFlags flags) {
    add(buffer, (command){DO_BEGIN_PASS, .flags = flags});
    buffer->in_pass = true;
    buffer->pass_of_secondaries = flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
    buffer->pass_flags = flags;
    buffer->views = __builtin_popcount(view_mask);
}

static void begin_pass(VkCommandBuffer buffer, const VkRenderPassBeginInfo *info,
                       VkSubpassContents contents) {
    open_pass(buffer, ((object *)info->renderPass)->view_mask,
              contents == VK_SUBPASS_CONTENTS_INLINE
                  ? 0
                  : VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
}

static void begin_pass2(VkCommandBuffer buffer, const VkRenderPassBeginInfo *info,
                        const VkSubpassBeginInfo *subpass) {
    begin_pass(buffer, info, subpass->contents);
}

static void begin_rendering(VkCommandBuffer buffer, const VkRenderingInfo *info) {
    open_pass(buffer, info->viewMask, info->flags);
}

static void end_pass(VkCommandBuffer buffer) {
    add(buffer, (command){DO_END_PASS, .flags = buffer->pass_flags});
    buffer->in_pass = buffer->pass_of_secondaries = false;
    buffer->views = 0;
}

static void execute(VkCommandBuffer buffer, uint32_t count, const VkCommandBuffer *secondaries) {
    for (uint32_t index = 0; index < count; index++)
        add(buffer, (command){DO_EXECUTE, .secondary = secondaries[index]});
}

/* Some leave out parameters at the end, as every ABI that this runs on allows. */
const entry_point command_entries[] = {ENTRY(vkCmdBindPipeline, ignore),
                                       ENTRY(vkCmdBindDescriptorSets, ignore),
                                       ENTRY(vkCmdCopyImageToBuffer, need_no_pass),
                                       ENTRY(vkCmdDispatch, dispatch),
                                       ENTRY(vkCmdDispatchBase, dispatch_base),
                                       ENTRY(vkCmdDispatchIndirect, dispatch_indirect),
                                       ENTRY(vkCmdTraceRaysKHR, trace_rays),
                                       ENTRY(vkCmdDraw, draw),
                                       ENTRY(vkCmdDrawMeshTasksEXT, draw_mesh),
                                       ENTRY(vkCmdCopyBuffer, copy_buffer),
                                       ENTRY(vkCmdCopyBuffer2, copy_buffer2),
                                       ENTRY(vkCmdFillBuffer, fill_buffer),
                                       ENTRY(vkCmdUpdateBuffer, update_buffer),
                                       ENTRY(vkCmdPipelineBarrier, barrier),
                                       ENTRY(vkCmdPipelineBarrier2, barrier2),
                                       ENTRY(vkCmdWriteTimestamp, stamp),
                                       ENTRY(vkCmdWriteTimestamp2, stamp2),
                                       ENTRY(vkCmdResetQueryPool, reset_queries),
                                       ENTRY(vkCmdCopyQueryPoolResults, copy_queries),
                                       ENTRY(vkCmdSetEvent, set_event),
                                       ENTRY(vkCmdResetEvent, reset_event),
                                       ENTRY(vkCmdWaitEvents, await_events),
                                       ENTRY(vkCmdBeginRenderPass, begin_pass),
                                       ENTRY(vkCmdBeginRenderPass2, begin_pass2),
                                       ENTRY(vkCmdBeginRendering, begin_rendering),
                                       ENTRY(vkCmdEndRenderPass, end_pass),
                                       ENTRY(vkCmdEndRenderPass2, end_pass),
                                       ENTRY(vkCmdEndRendering, end_pass),
                                       ENTRY(vkCmdExecuteCommands, execute),
                                       {0}};
