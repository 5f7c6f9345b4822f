/* Hooks for the calls that wait for the GPU, or ask after it.
 *
 * A frame ends when either shows the newest work done. A wait that shows only earlier work ends one
 * too, as in a loop with two frames in flight, but not until new work begins: the program may go on
 * to wait for the rest. So does such a poll, unless one in vain follows it: that is a program which
 * only looks for what it can free. */
#include "vulkan/exit.h"
#include "vulkan/handles.h"
#include "vulkan/hooks.h"
#include "vulkan/outputs.h"
#include "vulkan/progress.h"
#include "vulkan/queue.h"

enum {
    /* So many polls in vain, each this soon after the last, are a wait. */
    SPIN_POLLS = 3,
    SPIN_GAP_NS = 250000,
    FENCE_POLL_NS = 10000
};

/* What a call has shown to be done. */
typedef struct sighting {
    lap_vk_device *device;
    uint64_t newest; /* The device's newest work, before the call. */
    uint64_t work;
    bool any;
} sighting;

/* This thread's polls in vain. */
static _Thread_local struct {
    const lap_vk_device *device;
    uint64_t newest;
    int64_t began_ns, latest_ns;
    uint32_t polls;
} spin;

static sighting begin_sighting(lap_vk_device *device) {
    return (sighting){.device = device, .newest = device->signals.work};
}

static void see(sighting *seen, lap_vk_signal signal) {
    lap_lock(&seen->device->mutex);
    seen->any |= lap_vk_see_signal(&seen->device->signals, signal, &seen->work);
    lap_unlock(&seen->device->mutex);
}

static lap_vk_signal fence_signal(VkFence fence) {
    return (lap_vk_signal){.id = LAP_VK_ID(fence), .is_fence = true};
}

static gpulap_activity activity_of(sighting seen) {
    return seen.any && seen.work >= seen.newest ? GPULAP_ACTIVITY_STALL : GPULAP_ACTIVITY_WAIT;
}

typedef enum effect {
    ENDS_NOTHING,
    ENDS_AT_NEWEST,
    ENDS_AT_ANY
} effect;

/* Returns whether it ends a frame. */
static bool end_sighting(sighting seen, effect its) {
    lap_vk_device *device = seen.device;
    lap_vk_signals *signals = &device->signals;
    lap_vk_take_outputs(device);
    lap_lock(&device->mutex);
    bool newest = seen.work == signals->work;
    bool ends = seen.work > signals->framed_work &&
                (its == ENDS_AT_ANY || (its == ENDS_AT_NEWEST && newest));
    if (its == ENDS_AT_NEWEST && !newest && seen.work > signals->done_work && lap_vk_is_driving())
        device->progress.due_to_poll = true;
    signals->done_work = LAP_MAX(signals->done_work, seen.work);
    if (ends)
        signals->framed_work = seen.work;
    lap_vk_forget_signals(signals);
    lap_unlock(&device->mutex);
    if (ends && newest)
        lap_vk_end_frame_at_wait(device);
    else if (ends)
        device->progress.frame_is_due = true;
    lap_vk_after_wait(device);
    return ends;
}

static bool is_spinning(sighting seen, int64_t now) {
    return spin.polls > 0 && spin.device == seen.device && spin.newest == seen.newest &&
           now - spin.latest_ns < SPIN_GAP_NS;
}

static void poll_in_vain(sighting seen) {
    lap_vk_device *device = seen.device;
    int64_t now = lap_now();
    if (!is_spinning(seen, now)) {
        spin.device = device;
        spin.newest = seen.newest;
        spin.began_ns = now;
        spin.polls = 0;
    }
    spin.polls++;
    device->progress.due_to_poll = false;
    lap_vk_while_waiting(device);
    spin.latest_ns = lap_now();
}

static void end_spin(sighting seen) {
    lap_frames *frames = &seen.device->frames;
    if (spin.polls >= SPIN_POLLS && lap_vk_is_driving() && seen.device->timed &&
        is_spinning(seen, lap_now())) {
        const char *name = lap_intern(&frames->names, "polling", SIZE_MAX);
        lap_end_cpu_scope(frames,
                          lap_cpu_scope_from(frames, name, spin.began_ns - frames->epoch_ns),
                          activity_of(seen));
    }
    spin.polls = 0;
}

/* A thread that has neither made a device nor submitted holds nothing up by waiting. */
static lap_vk_call begin_wait(lap_vk_device *device) {
    lap_vk_while_waiting(device);
    return lap_vk_is_driving() ? lap_vk_begin_call(device, "blocking wait", GPULAP_ACTIVITY_WAIT)
                               : (lap_vk_call){0};
}

static bool end_wait(lap_vk_call call, sighting seen) {
    call.activity = activity_of(seen);
    lap_vk_end_call(call);
    return end_sighting(seen, lap_vk_is_driving() ? ENDS_AT_ANY : ENDS_AT_NEWEST);
}

static bool has_pending_fences(lap_vk_device *device, const lap_vk_queue *only) {
    bool any = false;
    lap_lock(&device->mutex);
    for (lap_vk_queue *queue = device->queues; queue < device->queues + device->queue_count;
         queue++)
        any |=
            lap_vk_poll_own_fences(queue) && queue->fences.pending > 0 && (!only || queue == only);
    lap_unlock(&device->mutex);
    return any;
}

/* At the fence detail, a submit's time is known only from polls. So the program's wait is made a
 * little at a time, while this returns true. It takes what has passed from the timeout. */
static bool watch_fences(lap_vk_device *device, const lap_vk_queue *only, uint64_t *timeout_ns) {
    if (!device->frames.fenced || *timeout_ns == 0 || !has_pending_fences(device, only))
        return false;
    int64_t began_ns = lap_now();
    lap_sleep(FENCE_POLL_NS);
    if (*timeout_ns != UINT64_MAX)
        *timeout_ns -= LAP_MIN(*timeout_ns, (uint64_t)(lap_now() - began_ns));
    return true;
}

static VkResult on_GetFenceStatus(VkDevice handle, VkFence fence) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (!lap_vk_is_watched(device))
        return device->next.GetFenceStatus(handle, fence);
    sighting seen = begin_sighting(device);
    VkResult result = device->next.GetFenceStatus(handle, fence);
    if (result == VK_SUCCESS) {
        see(&seen, fence_signal(fence));
        end_spin(seen);
        end_sighting(seen, ENDS_AT_NEWEST);
    } else if (result == VK_NOT_READY) {
        poll_in_vain(seen);
    }
    return lap_vk_see_result(device, result);
}

/* A wait with no time to wait is a poll. */
static void end_poll(sighting seen, VkResult result, effect its) {
    if (result == VK_SUCCESS) {
        end_spin(seen);
        end_sighting(seen, its);
    } else {
        poll_in_vain(seen);
    }
}

static effect effect_of_semaphore_poll(lap_vk_device *device, bool in_vain) {
    return lap_vk_glances_saw_poll(&device->progress.glances, in_vain) ? ENDS_NOTHING
                                                                       : ENDS_AT_NEWEST;
}

static VkResult on_WaitForFences(VkDevice handle, uint32_t count, const VkFence *fences,
                                 VkBool32 all, uint64_t timeout_ns) {
    lap_vk_device *device = lap_vk_device_of(handle);
    const lap_vk_device_functions *next = &device->next;
    if (!lap_vk_is_watched(device))
        return next->WaitForFences(handle, count, fences, all, timeout_ns);
    bool blocks = timeout_ns > 0;
    sighting seen = begin_sighting(device);
    lap_vk_call call = blocks ? begin_wait(device) : (lap_vk_call){0};
    while (device->frames.fenced &&
           next->WaitForFences(handle, count, fences, all, 0) == VK_TIMEOUT &&
           watch_fences(device, NULL, &timeout_ns)) {
    }
    VkResult result = next->WaitForFences(handle, count, fences, all, timeout_ns);
    for (uint32_t index = 0; result == VK_SUCCESS && index < count; index++)
        if (all || count == 1 || next->GetFenceStatus(handle, fences[index]) == VK_SUCCESS)
            see(&seen, fence_signal(fences[index]));
    if (blocks)
        end_wait(call, seen);
    else
        end_poll(seen, result, ENDS_AT_NEWEST);
    return lap_vk_see_result(device, result);
}

static VkResult on_WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo *info,
                                  uint64_t timeout_ns) {
    lap_vk_device *device = lap_vk_device_of(handle);
    const lap_vk_device_functions *next = &device->next;
    if (!lap_vk_is_watched(device))
        return next->WaitSemaphores(handle, info, timeout_ns);
    bool blocks = timeout_ns > 0;
    sighting seen = begin_sighting(device);
    lap_vk_call call = blocks ? begin_wait(device) : (lap_vk_call){0};
    while (device->frames.fenced && next->WaitSemaphores(handle, info, 0) == VK_TIMEOUT &&
           watch_fences(device, NULL, &timeout_ns)) {
    }
    VkResult result = next->WaitSemaphores(handle, info, timeout_ns);
    bool all = info->semaphoreCount == 1 || !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT);
    for (uint32_t index = 0; result == VK_SUCCESS && index < info->semaphoreCount; index++) {
        VkSemaphore semaphore = info->pSemaphores[index];
        uint64_t value = info->pValues[index];
        if (all || next->GetSemaphoreCounterValue(handle, semaphore, &value) == VK_SUCCESS)
            see(&seen, (lap_vk_signal){.id = LAP_VK_ID(semaphore), .value = value});
        /* The signal that ended the wait may have been of a higher value. */
        if (!seen.any && next->GetSemaphoreCounterValue(handle, semaphore, &value) == VK_SUCCESS)
            see(&seen, (lap_vk_signal){.id = LAP_VK_ID(semaphore), .value = value});
    }
    if (blocks)
        lap_vk_glances_saw_wait(&device->progress.glances, end_wait(call, seen));
    else
        end_poll(seen, result, effect_of_semaphore_poll(device, result != VK_SUCCESS));
    return lap_vk_see_result(device, result);
}

static VkResult on_GetSemaphoreCounterValue(VkDevice handle, VkSemaphore semaphore,
                                            uint64_t *value) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (!lap_vk_is_watched(device))
        return device->next.GetSemaphoreCounterValue(handle, semaphore, value);
    sighting seen = begin_sighting(device);
    VkResult result = device->next.GetSemaphoreCounterValue(handle, semaphore, value);
    if (result != VK_SUCCESS)
        return lap_vk_see_result(device, result);
    lap_vk_signal signal = {.id = LAP_VK_ID(semaphore), .value = *value};
    lap_lock(&device->mutex);
    seen.any = lap_vk_see_signal(&device->signals, signal, &seen.work);
    bool rising = lap_vk_is_rising(&device->signals, signal);
    lap_unlock(&device->mutex);
    if (!rising)
        end_spin(seen);
    effect its = effect_of_semaphore_poll(device, rising);
    if (seen.any)
        end_sighting(seen, its);
    else
        lap_vk_take_outputs(device);
    if (rising)
        poll_in_vain(seen);
    return result;
}

/* For one queue, or for all. No other thread submits to them meanwhile, unless they are shared. */
static VkResult wait_until_idle(lap_vk_device *device, lap_vk_queue *only) {
    sighting seen = begin_sighting(device);
    lap_vk_call call = begin_wait(device);
    for (uint64_t forever = UINT64_MAX; watch_fences(device, only, &forever);) {
    }
    VkResult result = only ? device->next.QueueWaitIdle(only->handle)
                           : device->next.DeviceWaitIdle(device->handle);
    lap_lock(&device->mutex);
    for (uint32_t index = 0; result == VK_SUCCESS && index < device->queue_count; index++) {
        lap_vk_queue *queue = &device->queues[index];
        if (!only || queue == only) {
            lap_vk_see_done(queue, queue->shared ? 0 : queue->serial);
            seen.work = LAP_MAX(seen.work, queue->work);
            seen.any = true;
        }
    }
    lap_unlock(&device->mutex);
    end_wait(call, seen);
    return lap_vk_see_result(device, result);
}

static VkResult on_QueueWaitIdle(VkQueue handle) {
    lap_vk_device *device = lap_vk_device_of(handle);
    lap_vk_queue *queue = lap_vk_queue_of(device, handle);
    return queue ? wait_until_idle(device, queue) : device->next.QueueWaitIdle(handle);
}

static VkResult on_DeviceWaitIdle(VkDevice handle) {
    lap_vk_device *device = lap_vk_device_of(handle);
    return lap_vk_is_watched(device) ? wait_until_idle(device, NULL)
                                     : device->next.DeviceWaitIdle(handle);
}

/* Exporting a fence can reset it while its work is pending. */
static VkResult on_GetFenceFdKHR(VkDevice handle, const VkFenceGetFdInfoKHR *info, int *file) {
    lap_vk_device *device = lap_vk_device_of(handle);
    if (lap_vk_is_watched(device)) {
        lap_lock(&device->mutex);
        lap_vk_forget_signal(&device->signals, fence_signal(info->fence));
        lap_unlock(&device->mutex);
    }
    lap_vk_take_outputs(device);
    return device->next.GetFenceFdKHR(handle, info, file);
}

const lap_vk_hook lap_vk_wait_hooks[] = {
    LAP_VK_HOOK(GetFenceStatus), LAP_VK_HOOK(WaitForFences),
    LAP_VK_HOOK(WaitSemaphores), LAP_VK_HOOK(GetSemaphoreCounterValue),
    LAP_VK_HOOK(QueueWaitIdle),  LAP_VK_HOOK(DeviceWaitIdle),
    LAP_VK_HOOK(GetFenceFdKHR),  {0}};
