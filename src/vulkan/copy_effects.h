/* The effects of copies and fills, for a recorder whose device has `outputs`. The parameters are
 * the commands' own, as work_commands.h passes them. */
#ifndef LAP_VULKAN_COPY_EFFECTS_H
#define LAP_VULKAN_COPY_EFFECTS_H

#include "vulkan/recorder.h"

void lap_vk_note_buffer_copy(lap_vk_recorder *to, uint64_t source, uint64_t buffer, uint32_t count,
                             const VkBufferCopy *regions);
void lap_vk_note_buffer_copy2(lap_vk_recorder *to, const VkCopyBufferInfo2 *info);

/* Also for blits and resolves, whose structures start alike. */
void lap_vk_note_image_copy(lap_vk_recorder *to, uint64_t source, uint64_t image);
void lap_vk_note_image_copy2(lap_vk_recorder *to, const VkCopyImageInfo2 *info);

void lap_vk_note_copy_to_image(lap_vk_recorder *to, uint64_t source, uint64_t image);
void lap_vk_note_copy_to_image2(lap_vk_recorder *to, const VkCopyBufferToImageInfo2 *info);

void lap_vk_note_copy_from_image(lap_vk_recorder *to, uint64_t source, uint64_t buffer,
                                 uint32_t count, const VkBufferImageCopy *regions);
void lap_vk_note_copy_from_image2(lap_vk_recorder *to, const VkCopyImageToBufferInfo2 *info);

void lap_vk_note_fill(lap_vk_recorder *to, uint64_t buffer, uint64_t offset, uint64_t bytes);
void lap_vk_note_query_copy(lap_vk_recorder *to, uint64_t pool, uint32_t count, uint64_t buffer,
                            uint64_t offset, uint64_t stride, VkQueryResultFlags flags);

#endif
