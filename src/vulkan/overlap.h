/* Rows that no barrier parts, but which have stamps of their own: those of different command
 * buffers, and copies next to dispatches. */
#ifndef LAP_VULKAN_OVERLAP_H
#define LAP_VULKAN_OVERLAP_H

#include "vulkan/queue.h"

#define LAP_VK_UNKNOWN_TICK UINT64_MAX

/* Takes a flight's spans, which have their ticks, and when the work before them ended, if that is
 * known. Rows stay apart only if their stamps show that they did not overlap. The others become
 * one. */
void lap_vk_settle_overlap(lap_vk_queue *queue, const lap_vk_flight *flight, gpulap_span *spans,
                           uint64_t reached_tick);

#endif
