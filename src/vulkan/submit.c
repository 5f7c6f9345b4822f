#include "vulkan/submit.h"

#include "vulkan/commands.h"
#include "vulkan/handles.h"
#include "vulkan/hooks.h"
#include "vulkan/outputs.h"
#include "vulkan/playback.h"
#include "vulkan/submission.h"

#include <stdlib.h>

typedef struct lap_vk_submit_room {
    LAP_ARRAY(lap_vk_batch) batches;
    LAP_ARRAY(lap_vk_template *) templates;
    LAP_ARRAY(lap_vk_addition) additions;
    /* For vkQueueSubmit. */
    LAP_ARRAY(VkSubmitInfo) infos;
    LAP_ARRAY(VkCommandBuffer) buffers;
    LAP_ARRAY(lap_vk_chain_copy) chains;
    LAP_ARRAY(uint32_t) masks;
    /* For vkQueueSubmit2. */
    LAP_ARRAY(VkSubmitInfo2) infos2;
    LAP_ARRAY(VkCommandBufferSubmitInfo) buffers2;
} room;

void lap_vk_free_submit_room(room *kept) {
    if (!kept)
        return;
    free(kept->batches.items);
    free(kept->templates.items);
    free(kept->additions.items);
    free(kept->infos.items);
    free(kept->buffers.items);
    free(kept->chains.items);
    free(kept->masks.items);
    free(kept->infos2.items);
    free(kept->buffers2.items);
    free(kept);
}

/* Empties an array, and makes sure that its items will not move. */
#define MAKE_ROOM(array, needed) ((array).count = 0, LAP_RESERVE(&lap_vk_heap, array, (needed) + 1))

/* `most` bounds the buffers of all the batches, with the layer's own. */
static room *take_room(lap_vk_queue *queue, uint32_t batches, size_t most) {
    room *kept = queue->room ? queue->room : (queue->room = calloc(1, sizeof *kept));
    return kept && MAKE_ROOM(kept->batches, batches) && MAKE_ROOM(kept->templates, most) &&
                   MAKE_ROOM(kept->additions, most)
               ? kept
               : NULL;
}

static void add_template(lap_vk_queue *queue, VkCommandBuffer commands) {
    lap_vk_recorder *recorder = lap_vk_recorded(queue->device, commands);
    if (recorder && recorder->template->submits > 0)
        lap_vk_note_resubmission(recorder);
    queue->room->templates.items[queue->room->templates.count++] =
        recorder ? recorder->template : NULL;
}

static void add_wait(lap_vk_queue *queue, lap_vk_batch *batch, lap_vk_signal signal,
                     VkPipelineStageFlags2 stages) {
    batch->may_be_held |= !lap_vk_await_signal(queue, signal);
    if (queue->device->outputs)
        lap_vk_note_awaited(queue->device, &queue->device->outputs->tickets, signal);
    batch->waits = true;
    batch->waits_late |=
        !(stages & (VK_PIPELINE_STAGE_2_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT));
}

/* Of the templates that were added last. */
static lap_vk_batch *add_batch(lap_vk_queue *queue, lap_vk_batch described) {
    room *kept = queue->room;
    lap_vk_batch *batch = &kept->batches.items[kept->batches.count++];
    *batch = described;
    batch->templates = kept->templates.items + kept->templates.count - batch->count;
    batch->additions = kept->additions.items + kept->additions.count;
    lap_vk_splice(queue, batch);
    kept->additions.count += batch->addition_count;
    if (batch->contents.counts.passes > 0)
        queue->work = ++queue->device->signals.work;
    return batch;
}

static lap_vk_signal semaphore_at(const VkSemaphore *semaphores, const uint64_t *values,
                                  uint32_t value_count, uint32_t index) {
    return (lap_vk_signal){.id = LAP_VK_ID(semaphores[index]),
                           .value = values && index < value_count ? values[index] : 0};
}

/* It has a mask for each buffer, so the layer needs a copy that it can change. */
static VkDeviceGroupSubmitInfo *copy_group(room *kept, VkSubmitInfo *info) {
    return lap_vk_copy_chain_to(&info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                &kept->chains.items[kept->chains.count++]);
}

static bool has_group(const VkSubmitInfo *info) {
    return lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) != NULL;
}

static void insert_buffers(room *kept, const lap_vk_batch *batch, VkSubmitInfo *info,
                           VkDeviceGroupSubmitInfo *group) {
    VkCommandBuffer *all = kept->buffers.items + kept->buffers.count;
    uint32_t *masks = kept->masks.items + kept->buffers.count, count = 0, added = 0;
    for (uint32_t index = 0; index <= batch->count; index++) {
        for (; added < batch->addition_count && batch->additions[added].before == index; added++) {
            masks[count] = 1;
            all[count++] = batch->additions[added].commands;
        }
        if (index < batch->count) {
            masks[count] = group ? group->pCommandBufferDeviceMasks[index] : 1;
            all[count++] = info->pCommandBuffers[index];
        }
    }
    kept->buffers.count += count;
    info->commandBufferCount = count;
    info->pCommandBuffers = all;
    if (group) {
        group->commandBufferCount = count;
        group->pCommandBufferDeviceMasks = masks;
    }
}

static void prepare(lap_vk_queue *queue, VkSubmitInfo *info) {
    const VkTimelineSemaphoreSubmitInfo *chained =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    VkTimelineSemaphoreSubmitInfo values = chained ? *chained : (VkTimelineSemaphoreSubmitInfo){0};
    const VkProtectedSubmitInfo *protection =
        lap_vk_chained(info->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    VkDeviceGroupSubmitInfo *group = has_group(info) ? copy_group(queue->room, info) : NULL;

    lap_vk_batch described = {.count = info->commandBufferCount,
                              .takes_additions = !(protection && protection->protectedSubmit) &&
                                                 (group || !has_group(info))};
    for (uint32_t index = 0; index < info->waitSemaphoreCount; index++)
        add_wait(queue, &described,
                 semaphore_at(info->pWaitSemaphores, values.pWaitSemaphoreValues,
                              values.waitSemaphoreValueCount, index),
                 info->pWaitDstStageMask[index]);
    for (uint32_t index = 0; index < info->commandBufferCount; index++)
        add_template(queue, info->pCommandBuffers[index]);
    const lap_vk_batch *batch = add_batch(queue, described);
    if (batch->addition_count > 0)
        insert_buffers(queue->room, batch, info, group);
    for (uint32_t index = 0; index < info->signalSemaphoreCount; index++)
        lap_vk_promise_signal(queue,
                              semaphore_at(info->pSignalSemaphores, values.pSignalSemaphoreValues,
                                           values.signalSemaphoreValueCount, index),
                              false);
}

/* In a checking run, no other thread may see the work done before its outputs are known. */
static void begin_submit(lap_vk_queue *queue) {
    lap_lock(&queue->submitting);
    if (queue->device->outputs)
        lap_lock(&queue->device->outputs->mutex);
}

/* Returns the result. */
static VkResult end_submit(lap_vk_queue *queue, VkResult result) {
    lap_vk_outputs *outputs = queue->device->outputs;
    if (outputs) {
        if (result == VK_SUCCESS)
            lap_vk_play_submit(queue, queue->room->batches.items, queue->room->batches.count);
        outputs->tickets.awaited.count = 0;
        lap_unlock(&outputs->mutex);
    }
    lap_unlock(&queue->submitting);
    return result;
}

static VkResult submit(lap_vk_queue *queue, uint32_t count, const VkSubmitInfo *infos,
                       VkFence fence) {
    size_t most = 0, groups = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t buffers = infos[index].commandBufferCount;
        most += buffers + lap_vk_most_additions(buffers);
        groups += has_group(&infos[index]);
    }
    /* Its buffers may not run until their slots are reset. */
    room *kept = take_room(queue, count, most);
    if (!kept || !MAKE_ROOM(kept->infos, count) || !MAKE_ROOM(kept->buffers, most) ||
        !MAKE_ROOM(kept->masks, most) || (groups > 0 && !MAKE_ROOM(kept->chains, groups)))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    lap_vk_submission submission = lap_vk_begin_submission(queue);
    for (uint32_t index = 0; index < count; index++) {
        kept->infos.items[index] = infos[index];
        prepare(queue, &kept->infos.items[index]);
    }
    fence = lap_vk_make_submission(&submission, kept->batches.items, count, fence);
    VkResult result =
        queue->device->next.QueueSubmit(queue->handle, count, kept->infos.items, fence);
    return lap_vk_end_submission(&submission, result);
}

static VkResult on_QueueSubmit(VkQueue handle, uint32_t count, const VkSubmitInfo *infos,
                               VkFence fence) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_queue *queue = lap_vk_queue_of(device, handle);
    if (!queue)
        return device->next.QueueSubmit(handle, count, infos, fence);
    begin_submit(queue);
    return end_submit(queue, submit(queue, count, infos, fence));
}

static void insert_buffers2(room *kept, const lap_vk_batch *batch, VkSubmitInfo2 *info) {
    VkCommandBufferSubmitInfo *all = kept->buffers2.items + kept->buffers2.count;
    uint32_t count = 0, added = 0;
    for (uint32_t index = 0; index <= batch->count; index++) {
        for (; added < batch->addition_count && batch->additions[added].before == index; added++)
            all[count++] =
                (VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                            .commandBuffer = batch->additions[added].commands};
        if (index < batch->count)
            all[count++] = info->pCommandBufferInfos[index];
    }
    kept->buffers2.count += count;
    info->commandBufferInfoCount = count;
    info->pCommandBufferInfos = all;
}

static lap_vk_signal signal_of(const VkSemaphoreSubmitInfo *info) {
    return (lap_vk_signal){.id = LAP_VK_ID(info->semaphore), .value = info->value};
}

static void prepare2(lap_vk_queue *queue, VkSubmitInfo2 *info) {
    const VkPipelineStageFlags2 everything =
        VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_BOTTOM_OF_PIPE_BIT;
    lap_vk_batch described = {.count = info->commandBufferInfoCount,
                              .takes_additions = !(info->flags & VK_SUBMIT_PROTECTED_BIT)};
    for (uint32_t index = 0; index < info->waitSemaphoreInfoCount; index++)
        add_wait(queue, &described, signal_of(&info->pWaitSemaphoreInfos[index]),
                 info->pWaitSemaphoreInfos[index].stageMask);
    for (uint32_t index = 0; index < info->commandBufferInfoCount; index++)
        add_template(queue, info->pCommandBufferInfos[index].commandBuffer);
    const lap_vk_batch *batch = add_batch(queue, described);
    if (batch->addition_count > 0)
        insert_buffers2(queue->room, batch, info);
    for (uint32_t index = 0; index < info->signalSemaphoreInfoCount; index++) {
        const VkSemaphoreSubmitInfo *signal = &info->pSignalSemaphoreInfos[index];
        lap_vk_promise_signal(queue, signal_of(signal), !(signal->stageMask & everything));
    }
}

static VkResult submit2(lap_vk_queue *queue, uint32_t count, const VkSubmitInfo2 *infos,
                        VkFence fence) {
    size_t most = 0;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t buffers = infos[index].commandBufferInfoCount;
        most += buffers + lap_vk_most_additions(buffers);
    }
    room *kept = take_room(queue, count, most);
    if (!kept || !MAKE_ROOM(kept->infos2, count) || !MAKE_ROOM(kept->buffers2, most))
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    lap_vk_submission submission = lap_vk_begin_submission(queue);
    for (uint32_t index = 0; index < count; index++) {
        kept->infos2.items[index] = infos[index];
        prepare2(queue, &kept->infos2.items[index]);
    }
    fence = lap_vk_make_submission(&submission, kept->batches.items, count, fence);
    VkResult result =
        queue->device->next.QueueSubmit2(queue->handle, count, kept->infos2.items, fence);
    return lap_vk_end_submission(&submission, result);
}

static VkResult on_QueueSubmit2(VkQueue handle, uint32_t count, const VkSubmitInfo2 *infos,
                                VkFence fence) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_queue *queue = lap_vk_queue_of(device, handle);
    if (!queue)
        return device->next.QueueSubmit2(handle, count, infos, fence);
    begin_submit(queue);
    return end_submit(queue, submit2(queue, count, infos, fence));
}

const lap_vk_hook lap_vk_submit_hooks[] = {
    LAP_VK_HOOK(QueueSubmit), LAP_VK_HOOK(QueueSubmit2), {0}};
