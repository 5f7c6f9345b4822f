/* What goes on around one call that submits, whichever its version: its batches join the open
 * frame, and go in flight. */
#ifndef LAP_VULKAN_SUBMISSION_H
#define LAP_VULKAN_SUBMISSION_H

#include "vulkan/splice.h"

typedef struct lap_vk_submission {
    lap_vk_queue *queue;
    lap_vk_call call;
    const lap_vk_batch *batches;
    uint32_t count;
    lap_vk_flight *fence_flight; /* At the fence detail. */
    VkFence own_fence;
    bool fence_follows; /* The program gave a fence, so the layer's needs a call of its own. */
    lap_interval called;
} lap_vk_submission;

/* Takes the device's lock. Splice the batches next. */
lap_vk_submission lap_vk_begin_submission(lap_vk_queue *queue);

/* Gives up the lock. Returns the fence with which to call the next layer. */
VkFence lap_vk_make_submission(lap_vk_submission *submission, const lap_vk_batch *batches,
                               uint32_t count, VkFence fence);

/* Returns the result, which is that of the next layer. */
VkResult lap_vk_end_submission(lap_vk_submission *submission, VkResult result);

#endif
