/* Submits, and all else that the host asks of the GPU. */
#include "mock.h"

static VkResult unlock(VkDevice device, VkResult result) {
    result = device->lost ? VK_ERROR_DEVICE_LOST : result;
    pthread_mutex_unlock(&device->mutex);
    return result;
}

static void add_buffer(VkQueue queue, batch *to, VkCommandBuffer buffer, bool protect) {
    bool in_use = buffer->uses;
    for (size_t index = 0; index < to->buffer_count; index++)
        in_use |= to->buffers[index] == buffer;
    if (in_use && !(buffer->usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT))
        complain("a command buffer is pending twice");
    if (!buffer->executable)
        complain("a command buffer is submitted that is not executable");
    if (buffer->pool->family != queue->family || buffer->pool->protect != protect)
        complain("a command buffer does not suit its queue or its submit");
    *APPEND(to->buffers, to->buffer_count) = buffer;
    for (size_t index = 0; index < buffer->count; index++) {
        if (buffer->commands[index].does == DO_EXECUTE)
            add_buffer(queue, to, buffer->commands[index].secondary, protect);
        else
            *APPEND(to->commands, to->command_count) = buffer->commands[index];
    }
}

static void send_batch(VkQueue queue, batch *sent) {
    bool suspended = false;
    for (size_t index = 0; index < sent->command_count; index++) {
        const command *at = &sent->commands[index];
        if (suspended != (at->does == DO_BEGIN_PASS && at->flags & VK_RENDERING_RESUMING_BIT))
            complain("something stands between the parts of a suspended pass");
        suspended = at->does == DO_END_PASS && at->flags & VK_RENDERING_SUSPENDING_BIT;
    }
    if (suspended)
        complain("a batch ends with a pass suspended");
    enqueue(queue, sent);
}

static semaphore_value value_of(VkSemaphore handle, const uint64_t *values, uint32_t index) {
    object *semaphore = (object *)handle;
    return (semaphore_value){semaphore, semaphore->binary || !values ? 1 : values[index]};
}

static batch *first_way(VkQueue queue, const void *infos, uint32_t place) {
    const VkSubmitInfo *info = (const VkSubmitInfo *)infos + place;
    const VkTimelineSemaphoreSubmitInfo *values =
        in_chain(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const VkProtectedSubmitInfo *protection =
        in_chain(info->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    const VkDeviceGroupSubmitInfo *group =
        in_chain(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    if (group && (group->commandBufferCount != info->commandBufferCount ||
                  group->waitSemaphoreCount != info->waitSemaphoreCount ||
                  group->signalSemaphoreCount != info->signalSemaphoreCount))
        complain("a device group's counts are not those of its batch");
    batch *made = zeroed(sizeof *made);
    for (uint32_t index = 0; index < info->waitSemaphoreCount; index++)
        *APPEND(made->waits, made->wait_count) = value_of(
            info->pWaitSemaphores[index], values ? values->pWaitSemaphoreValues : NULL, index);
    made->waits_late = info->waitSemaphoreCount == 1 &&
                       *info->pWaitDstStageMask == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    for (uint32_t index = 0; index < info->signalSemaphoreCount; index++)
        *APPEND(made->signals, made->signal_count) = value_of(
            info->pSignalSemaphores[index], values ? values->pSignalSemaphoreValues : NULL, index);
    for (uint32_t index = 0; index < info->commandBufferCount; index++)
        add_buffer(queue, made, info->pCommandBuffers[index],
                   protection && protection->protectedSubmit);
    return made;
}

static batch *second_way(VkQueue queue, const void *infos, uint32_t place) {
    const VkSubmitInfo2 *info = (const VkSubmitInfo2 *)infos + place;
    const VkSemaphoreSubmitInfo *waits = info->pWaitSemaphoreInfos,
                                *signals = info->pSignalSemaphoreInfos;
    batch *made = zeroed(sizeof *made);
    for (uint32_t index = 0; index < info->waitSemaphoreInfoCount; index++)
        *APPEND(made->waits, made->wait_count) =
            value_of(waits[index].semaphore, &waits[index].value, 0);
    for (uint32_t index = 0; index < info->signalSemaphoreInfoCount; index++)
        *APPEND(made->signals, made->signal_count) =
            value_of(signals[index].semaphore, &signals[index].value, 0);
    for (uint32_t index = 0; index < info->commandBufferInfoCount; index++)
        add_buffer(queue, made, info->pCommandBufferInfos[index].commandBuffer,
                   info->flags & VK_SUBMIT_PROTECTED_BIT);
    return made;
}

static VkResult submit_batches(VkQueue queue, uint32_t count, const void *infos, object *fence,
                               batch *(*read)(VkQueue, const void *, uint32_t)) {
    if (runs_out("vkQueueSubmit"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    pthread_mutex_lock(&queue->device->mutex);
    int64_t submitted_ns = next_microsecond();
    for (uint32_t place = 0; place < (count ? count : 1) && !queue->device->lost; place++) {
        batch *next = count ? read(queue, infos, place) : zeroed(sizeof *next);
        next->submitted_ns = submitted_ns;
        next->fence = place + 1 >= count ? fence : NULL;
        if (next->fence && (fence->value || fence->uses))
            complain("a fence is submitted that is signalled or pending");
        send_batch(queue, next);
    }
    return unlock(queue->device, VK_SUCCESS);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, object *fence) {
    return submit_batches(queue, count, infos, fence, first_way);
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, object *fence) {
    return submit_batches(queue, count, infos, fence, second_way);
}

static VkResult present(VkQueue queue, const VkPresentInfoKHR *info) {
    pthread_mutex_lock(&queue->device->mutex);
    return unlock(queue->device, VK_SUCCESS);
}

static VkResult acquire(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout_ns,
                        VkSemaphore semaphore, object *fence, uint32_t *image) {
    pthread_mutex_lock(&device->mutex);
    set_from_host(device, fence, 1);
    *image = 0;
    return unlock(device, VK_SUCCESS);
}

/* Until all the objects, or any, have their values. With no values, each is to be 1. */
static VkResult await_values(VkDevice device, uint32_t count, object *const *objects,
                             const uint64_t *values, bool all, uint64_t timeout_ns) {
    int64_t deadline_ns = timeout_ns < NEVER / 2 ? now_ns() + (int64_t)timeout_ns : NEVER;
    pthread_mutex_lock(&device->mutex);
    for (;; await_change(device, deadline_ns)) {
        uint32_t reached = 0;
        for (uint32_t index = 0; index < count; index++)
            reached += objects[index]->value >= (values ? values[index] : 1);
        if (reached >= (all ? count : 1))
            return unlock(device, VK_SUCCESS);
        if (device->lost || now_ns() >= deadline_ns)
            return unlock(device, VK_TIMEOUT);
    }
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, object *const *fences,
                                VkBool32 all, uint64_t timeout_ns) {
    return await_values(device, count, fences, NULL, all, timeout_ns);
}

static VkResult wait_for_semaphores(VkDevice device, const VkSemaphoreWaitInfo *info,
                                    uint64_t timeout_ns) {
    return await_values(device, info->semaphoreCount, (object *const *)info->pSemaphores,
                        info->pValues, !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT), timeout_ns);
}

static VkResult get_value(VkDevice device, const object *subject, uint64_t *value) {
    pthread_mutex_lock(&device->mutex);
    *value = subject->value;
    return unlock(device, VK_SUCCESS);
}

static VkResult get_fence(VkDevice device, const object *fence) {
    pthread_mutex_lock(&device->mutex);
    return unlock(device, fence->value ? VK_SUCCESS : VK_NOT_READY);
}

static VkResult get_event(VkDevice device, const object *event) {
    pthread_mutex_lock(&device->mutex);
    return unlock(device, event->value ? VK_EVENT_SET : VK_EVENT_RESET);
}

static VkResult set_value(VkDevice device, object *subject, uint64_t value) {
    pthread_mutex_lock(&device->mutex);
    set_from_host(device, subject, value);
    pthread_mutex_unlock(&device->mutex);
    return VK_SUCCESS;
}

static VkResult signal_semaphore(VkDevice device, const VkSemaphoreSignalInfo *info) {
    return set_value(device, (object *)info->semaphore, info->value);
}

static VkResult set_event(VkDevice device, object *event) {
    return set_value(device, event, 1);
}

static VkResult reset_event(VkDevice device, object *event) {
    return set_value(device, event, 0);
}

static VkResult reset_fences(VkDevice device, uint32_t count, object *const *fences) {
    pthread_mutex_lock(&device->mutex);
    for (uint32_t index = 0; index < count; index++) {
        if (fences[index]->uses)
            complain("a fence is reset while it is pending");
        fences[index]->value = 0;
    }
    pthread_mutex_unlock(&device->mutex);
    return VK_SUCCESS;
}

static VkResult wait_for_queue(VkQueue queue) {
    pthread_mutex_lock(&queue->device->mutex);
    while (queue->first)
        await_change(queue->device, NEVER);
    return unlock(queue->device, VK_SUCCESS);
}

static VkResult wait_for_device(VkDevice device) {
    VkResult result = VK_SUCCESS;
    for (size_t family = 0; family < FAMILIES; family++)
        for (size_t index = 0; index < QUEUES_IN_FAMILY; index++)
            result = wait_for_queue(&device->queues[family][index]);
    return result;
}

static void reset_queries(VkDevice device, object *pool, uint32_t first, uint32_t count) {
    if (!device->host_reset)
        complain("hostQueryReset is not enabled");
    pthread_mutex_lock(&device->mutex);
    for (query *slot = pool->queries + first; slot < pool->queries + first + count; slot++) {
        if (slot->uses)
            complain("the host resets a query that pending work uses");
        slot->state = RESET;
    }
    pthread_mutex_unlock(&device->mutex);
}

static VkResult get_results(VkDevice device, object *pool, uint32_t first, uint32_t count,
                            size_t bytes, char *to, VkDeviceSize stride, VkQueryResultFlags flags) {
    bool all = true;
    pthread_mutex_lock(&device->mutex);
    for (uint32_t index = 0; index < count; index++) {
        const query *slot = &pool->queries[first + index];
        while (flags & VK_QUERY_RESULT_WAIT_BIT && !device->lost &&
               (slot->state != WRITTEN || slot->written_ns > now_ns()))
            await_change(device, slot->state == WRITTEN ? slot->written_ns : NEVER);
        all &= write_result(slot, now_ns(), flags, to + index * stride);
    }
    return unlock(device, all ? VK_SUCCESS : VK_NOT_READY);
}

static VkResult calibrate(VkDevice device, uint32_t count,
                          const VkCalibratedTimestampInfoEXT *infos, uint64_t *stamps,
                          uint64_t *deviation_ns) {
    if (!device->calibrated)
        complain("VK_EXT_calibrated_timestamps is not enabled");
    int64_t now = now_ns();
    for (uint32_t index = 0; index < count; index++)
        stamps[index] = infos[index].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT ? tick_at(device, now)
                                                                             : (uint64_t)now;
    *deviation_ns = 500;
    return VK_SUCCESS;
}

const entry_point queue_entries[] = {ENTRY(vkQueueSubmit, submit),
                                     ENTRY(vkQueueSubmit2, submit2),
                                     ENTRY(vkQueuePresentKHR, present),
                                     ENTRY(vkAcquireNextImageKHR, acquire),
                                     ENTRY(vkWaitForFences, wait_for_fences),
                                     ENTRY(vkWaitSemaphores, wait_for_semaphores),
                                     ENTRY(vkGetSemaphoreCounterValue, get_value),
                                     ENTRY(vkGetFenceStatus, get_fence),
                                     ENTRY(vkGetEventStatus, get_event),
                                     ENTRY(vkSignalSemaphore, signal_semaphore),
                                     ENTRY(vkSetEvent, set_event),
                                     ENTRY(vkResetEvent, reset_event),
                                     ENTRY(vkResetFences, reset_fences),
                                     ENTRY(vkQueueWaitIdle, wait_for_queue),
                                     ENTRY(vkDeviceWaitIdle, wait_for_device),
                                     ENTRY(vkResetQueryPool, reset_queries),
                                     ENTRY(vkGetQueryPoolResults, get_results),
                                     ENTRY(vkGetCalibratedTimestampsEXT, calibrate),
                                     {0}};
