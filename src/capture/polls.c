/* Hooks for the calls that wait for the GPU, or ask after it. */
#include "capture/callbacks.h"
#include "capture/device.h"
#include "profiler/progress.h"

typedef struct poll {
    lap_device *device;
    lap_hooked_call call;
    bool is_wait;
} poll;

/* The device may be NULL. One that blocks does so until the submit with this index is done. */
static poll begin_poll(lap_device *device, bool blocks, uint64_t index) {
    /* Unless asked to be, Dawn's device is not safe to use from a thread that only polls. */
    bool usable = !lap_is_dawn() || lap_driven_device;
    poll begun = {device, {.device = usable ? lap_device_acquire(device) : NULL}, false};
    lap_device *acquired = begun.call.device;
    begun.is_wait = blocks && acquired && lap_driven_device;
    if (!begun.is_wait)
        return begun;
    if (acquired->profiler->frames.timed)
        begun.call.scope = gpulap_begin_cpu(acquired->profiler, "blocking wait");
    bool for_everything = index >= acquired->latest_index;
    begun.call.activity = for_everything ? GPULAP_ACTIVITY_STALL : GPULAP_ACTIVITY_WAIT;
    if (for_everything)
        lap_watch_queue(acquired->profiler);
    return begun;
}

static void end_poll(poll begun) {
    lap_run_held_callbacks(begun.device);
    lap_end_call_scope(&begun.call);
    lap_device *acquired = begun.call.device;
    if (!acquired)
        return;
    if (begun.is_wait)
        lap_framing_saw_wait(&acquired->watcher.framing);
    lap_framing_end_if_read_back(&acquired->watcher.framing);
    lap_catch_up(acquired->profiler);
    lap_device_release(acquired);
}

WGPUBool lap_on_DevicePoll(WGPUDevice device, WGPUBool wait, const WGPUSubmissionIndex *index) {
    poll begun = begin_poll(lap_device_of(device), wait, index ? *index : UINT64_MAX);
    WGPUBool empty = lap_real.DevicePoll(device, wait, index);
    end_poll(begun);
    return empty;
}

void lap_on_DeviceTick(WGPUDevice device) {
    poll begun = begin_poll(lap_device_of(device), false, 0);
    lap_real.DeviceTick(device);
    end_poll(begun);
}

void lap_on_InstanceProcessEvents(WGPUInstance instance) {
    lap_real.InstanceProcessEvents(instance);
    for (lap_device *device = lap_devices(); device; device = device->next) {
        if (!lap_is_dawn() || (device->instance == instance && device == lap_driven_device))
            end_poll(begin_poll(device, false, 0));
        else if (device->instance == instance)
            lap_run_held_callbacks(device);
    }
}

/* NULL unless the future is of a map, or of work done. */
static lap_device *device_awaited(WGPUInstance instance, uint64_t id) {
    lap_device *device = lap_devices();
    while (device && (device->instance != instance ||
                      device->queue_futures[id % LAP_COUNT(device->queue_futures)] != id))
        device = device->next;
    return device;
}

WGPUWaitStatus lap_on_InstanceWaitAny(WGPUInstance instance, size_t count,
                                      WGPUFutureWaitInfo *futures, uint64_t timeout_ns) {
    /* The earliest is the one that ends the wait. */
    lap_device *device = NULL;
    uint64_t earliest = UINT64_MAX;
    for (size_t index = 0; futures && index < count; index++) {
        uint64_t id = futures[index].future.id;
        lap_device *awaited = id < earliest ? device_awaited(instance, id) : NULL;
        if (awaited) {
            device = awaited;
            earliest = id;
        }
    }
    /* Only a wait with no limit may be made longer by watching the queue. */
    poll begun = begin_poll(device, timeout_ns > 0, timeout_ns == UINT64_MAX ? earliest : 0);
    WGPUWaitStatus status = lap_real.InstanceWaitAny(instance, count, futures, timeout_ns);
    begun.is_wait &= status == WGPUWaitStatus_Success;
    end_poll(begun);
    return status;
}
