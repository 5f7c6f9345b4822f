#include "vulkan/own_fences.h"

#include "frames/fences.h"
#include "vulkan/queue.h"

#include <stdlib.h>

enum {
    PATIENT_BATCHES = 64,
    PATIENCE_NS = 100 * GPULAP_MILLISECOND,
    MOST_FENCES = 4096,
    FLOOR_PROBES = 8
};
static const int64_t longest_wait_ns = GPULAP_SECOND;

bool lap_vk_wants_fence(const lap_vk_queue *queue) {
    uint64_t covered = LAP_MAX(queue->done_serial, queue->fences.latest_serial);
    if (!queue->first_flight || queue->last_flight->serial <= covered)
        return false;
    const lap_vk_flight *oldest = queue->first_flight;
    while (oldest->serial <= covered)
        oldest = oldest->next;
    return queue->serial - oldest->serial >= PATIENT_BATCHES ||
           lap_now() - oldest->pending.submitted.end > PATIENCE_NS;
}

VkFence lap_vk_spare_fence(lap_vk_queue *queue) {
    const lap_vk_device *device = queue->device;
    lap_vk_own_fences *fences = &queue->fences;
    if (fences->pending < fences->all.count)
        return fences->all.items[fences->pending].handle;
    VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence made;
    if (fences->all.count == MOST_FENCES ||
        !LAP_RESERVE(&lap_vk_heap, fences->all, fences->all.count + 1) ||
        device->next.CreateFence(device->handle, &info, NULL, &made) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    fences->all.items[fences->all.count++].handle = made;
    return made;
}

/* It is still the first spare one, since those that come back go last. */
void lap_vk_fence_is_submitted(lap_vk_queue *queue, VkFence fence) {
    lap_vk_own_fences *fences = &queue->fences;
    fences->all.items[fences->pending++] = (lap_vk_own_fence){fence, queue->serial};
    fences->latest_serial = queue->serial;
}

static void retire_oldest(lap_vk_queue *queue) {
    const lap_vk_device *device = queue->device;
    lap_vk_own_fences *fences = &queue->fences;
    lap_vk_own_fence *all = fences->all.items, oldest = all[0];
    lap_vk_see_done(queue, oldest.serial);
    memmove(all, all + 1, --fences->all.count * sizeof *all);
    fences->pending--;
    if (device->next.ResetFences(device->handle, 1, &oldest.handle) == VK_SUCCESS)
        all[fences->all.count++] = oldest;
    else
        device->next.DestroyFence(device->handle, oldest.handle, NULL);
}

bool lap_vk_poll_own_fences(lap_vk_queue *queue) {
    const lap_vk_device *device = queue->device;
    while (queue->fences.pending > 0) {
        lap_vk_own_fence oldest = queue->fences.all.items[0];
        int64_t asked_ns = lap_now();
        VkResult status = device->next.GetFenceStatus(device->handle, oldest.handle);
        if (status == VK_SUCCESS) {
            retire_oldest(queue);
            continue;
        }
        for (lap_vk_flight *flight = queue->first_flight; flight && device->frames.fenced;
             flight = flight->next)
            if (flight->serial >= oldest.serial && !flight->finish.end)
                flight->finish.begin = asked_ns;
        return status != VK_ERROR_DEVICE_LOST;
    }
    return true;
}

void lap_vk_find_fence_floor(lap_vk_queue *queue) {
    lap_vk_device *device = queue->device;
    for (int probe = 0; probe < FLOOR_PROBES && queue->fences.pending == 0; probe++) {
        VkFence fence = lap_vk_spare_fence(queue);
        VkSubmitInfo empty = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO};
        lap_interval submitted = {.begin = lap_now()}, finish = {0};
        if (!fence || device->next.QueueSubmit(queue->handle, 1, &empty, fence) != VK_SUCCESS)
            return;
        submitted.end = lap_now();
        lap_vk_fence_is_submitted(queue, fence);
        for (int64_t now = submitted.end; now - submitted.end < longest_wait_ns; now = lap_now()) {
            if (!lap_vk_poll_own_fences(queue) || queue->fences.pending == 0)
                break;
            finish.begin = now;
        }
        finish.end = queue->fences.pending == 0 ? lap_now() : 0;
        lap_lock(&device->frames.mutex);
        lap_frames_note_fence_floor(&device->frames, submitted, finish);
        lap_unlock(&device->frames.mutex);
    }
}

void lap_vk_free_own_fences(lap_vk_queue *queue) {
    const lap_vk_device *device = queue->device;
    lap_vk_own_fences *fences = &queue->fences;
    if (fences->pending > 0)
        device->next.WaitForFences(device->handle, 1,
                                   &fences->all.items[fences->pending - 1].handle, VK_TRUE,
                                   longest_wait_ns);
    lap_vk_poll_own_fences(queue);
    for (size_t index = 0; index < fences->all.count; index++)
        device->next.DestroyFence(device->handle, fences->all.items[index].handle, NULL);
    free(fences->all.items);
}
