#include "vulkan/stamps.h"

bool lap_vk_start_chunk(lap_vk_device *device, VkCommandBuffer commands,
                        lap_vk_template *template) {
    lap_vk_chunk chunk;
    if (!LAP_RESERVE(&lap_vk_heap, template->chunks, template->chunks.count + 1) ||
        !lap_vk_take_chunk(device, &chunk))
        return false;
    template->chunks.items[template->chunks.count++] = chunk;
    if (template->resets_itself)
        device->next.CmdResetQueryPool(commands, chunk.pool, chunk.first, LAP_VK_CHUNK_SLOTS);
    return true;
}

static uint32_t write_one(lap_vk_device *device, VkCommandBuffer commands,
                          lap_vk_template *template, lap_vk_stamp_place place) {
    size_t count = template->chunks.count;
    bool full = count == 0 || template->chunks.items[count - 1].used == LAP_VK_CHUNK_SLOTS;
    /* A render pass may hold no reset. */
    if (full && ((place == LAP_VK_IN_PASS && template->resets_itself) ||
                 !lap_vk_start_chunk(device, commands, template)))
        return LAP_VK_NO_SLOT;
    lap_vk_chunk *chunk = &template->chunks.items[template->chunks.count - 1];
    device->next.CmdWriteTimestamp(commands,
                                   place == LAP_VK_AT_TOP ? VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT
                                                          : VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                   chunk->pool, chunk->first + chunk->used++);
    return lap_vk_slot_count(template) - 1;
}

/* Lavapipe queues a stamp with the draws, and takes it when they are flushed, whereas dispatches
 * and copies run at once. A barrier flushes it. A pass has none to offer, but the next stamp does
 * too.
 */
uint32_t lap_vk_write_stamp(lap_vk_device *device, VkCommandBuffer commands,
                            lap_vk_template *template, lap_vk_stamp_place place) {
    uint32_t slot = write_one(device, commands, template, place);
    if (slot == LAP_VK_NO_SLOT || !device->features.lavapipe)
        return slot;
    if (place == LAP_VK_IN_PASS)
        return write_one(device, commands, template, place) == LAP_VK_NO_SLOT ? LAP_VK_NO_SLOT
                                                                              : slot;
    /* It skips a barrier that is the last command of its buffer. */
    for (int barrier = 0; barrier < 2; barrier++)
        device->next.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                        VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 0,
                                        NULL);
    return slot;
}
