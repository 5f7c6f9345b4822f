/* What render passes draw into, and the hooks of framebuffers and VkRenderPasses. */
#ifndef LAP_VULKAN_ATTACHMENTS_H
#define LAP_VULKAN_ATTACHMENTS_H

#include "vulkan/device.h"
#include "vulkan/tally.h"
#include "watch/guess.h"

/* Each returns the best name among a pass's attachments, and adds them and its pixels to the tally.
 * They take the objects' lock. */
lap_guess lap_vk_target_of_pass(lap_vk_device *device, const VkRenderPassBeginInfo *begin,
                                lap_vk_tally *tally);
lap_guess lap_vk_target_of_rendering(lap_vk_device *device, const VkRenderingInfo *rendering,
                                     lap_vk_tally *tally);

/* All of the pass's attachments, or none if its framebuffer is not known. It takes no lock. */
const VkImageView *lap_vk_views_of_pass(lap_vk_device *device, const VkRenderPassBeginInfo *begin,
                                        uint32_t *count);

/* Whether any of its subpasses has a view mask. True if that is not known. */
bool lap_vk_is_multiview(lap_vk_device *device, VkRenderPass pass);

#endif
