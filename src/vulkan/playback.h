/* Plays a submit's effects in a checking run: tells the writer of outputs each step, and notes what
 * the host may come to read. */
#ifndef LAP_VULKAN_PLAYBACK_H
#define LAP_VULKAN_PLAYBACK_H

#include "vulkan/splice.h"

/* Once the driver has the batches. It needs the lock of the outputs, and blocks until the work is
 * done, if that can be. */
void lap_vk_play_submit(lap_vk_queue *queue, const lap_vk_batch *batches, size_t count);

#endif
