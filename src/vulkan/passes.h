/* Rows for render passes, and the hooks that begin and end them. */
#ifndef LAP_VULKAN_PASSES_H
#define LAP_VULKAN_PASSES_H

#include "vulkan/workloads.h"

/* As a secondary buffer is begun inside a pass. */
void lap_vk_continue_pass(lap_vk_recorder *to, const VkCommandBufferInheritanceInfo *inherited);

/* Around a command that draws. The first returns what the second takes, or -1 if that is not
 * needed. */
int32_t lap_vk_before_draws(lap_vk_recorder *to, const lap_vk_draws *draws);
void lap_vk_after_draws(lap_vk_recorder *to, int32_t member);

/* Before a pass begins, or other work that must be stamped from outside. Returns whether it has a
 * new mark, which needs a name or a target. */
bool lap_vk_begin_pass(lap_vk_recorder *to, gpulap_kind kind, lap_vk_stage stage,
                       VkRenderingFlags flags);
/* After it ends. Accepts NULL. */
void lap_vk_end_pass(lap_vk_recorder *to);

/* Ends the row of a pass that is suspended, if there is one. Another buffer resumes it. */
void lap_vk_leave_suspended(lap_vk_recorder *to);

#endif
