/* A device's life: being watched, being used by hooks, and its end. */
#include "capture/device.h"

#include "capture/books.h"
#include "capture/callbacks.h"
#include "capture/errors.h"
#include "capture/layer.h"
#include "channel/channel.h"
#include "channel/exit_flush.h"
#include "channel/output_file.h"
#include "channel/session.h"
#include "frames/delivery.h"
#include "webgpu/backend.h"
#include "webgpu/calls.h"

#include <stdlib.h>
#include <string.h>

static _Atomic(lap_device *) newest;
_Thread_local lap_device *lap_driven_device;

lap_device *lap_devices(void) {
    return newest;
}

lap_device *lap_device_acquire_while_in_use(lap_device *device) {
    uint32_t users = device->users;
    while (users != 0 && !atomic_compare_exchange_weak(&device->users, &users, users + 1)) {
    }
    return users != 0 ? device : NULL;
}

lap_device *lap_device_acquire(lap_device *device) {
    return device && !device->retired ? lap_device_acquire_while_in_use(device) : NULL;
}

void lap_device_release(lap_device *device) {
    if (!device || device->users == 0 || --device->users != 0)
        return;
    lap_begin_holding();
    if (LAP_OWN(device->profiler) && !lap_reentered(device->profiler)) {
        lap_profiler_close(device->profiler, LAP_FLUSH_NS);
        lap_profiler_free(device->profiler);
    }
    lap_end_holding();
}

void lap_retire_device(lap_device *device) {
    if (device && !atomic_exchange(&device->retired, true))
        lap_device_release(device);
}

lap_hooked_call lap_begin_call(const void *handle, const char *name, gpulap_activity activity) {
    lap_hooked_call call = {.device = lap_device_acquire(lap_device_of(handle)),
                            .activity = activity};
    if (call.device)
        call.scope = lap_watcher_begin_call(&call.device->watcher, name, activity);
    return call;
}

void lap_end_call_scope(lap_hooked_call *call) {
    if (call->scope.name)
        gpulap_end_activity(call->device->profiler, call->scope, call->activity);
    call->scope.name = NULL;
}

void lap_end_call(lap_hooked_call call) {
    lap_end_call_scope(&call);
    lap_device_release(call.device);
}

void lap_count(lap_device *acquired, const char *name, double amount) {
    if (acquired)
        lap_watcher_count(&acquired->watcher, name, amount);
}

static void announce_query_set(bool begins) {
    lap_layer()->expect(begins ? LAP_OWN_QUERY_SET : LAP_NOTHING_OF_OURS);
}

static bool start_profiler(lap_device *device, WGPUAdapter adapter, WGPUDevice handle) {
    const lap_settings *settings = lap_session_settings();
    gpulap_options options = {.detail = settings->detail,
                              .every = settings->every,
                              .overhead = settings->overhead,
                              .keep_detail = settings->keep_detail,
                              .split_passes = settings->split_passes};
    gpulap_error error;
    lap_backend *backend =
        lap_webgpu_backend(&lap_real_api, adapter, handle, true, options.allocator, &error);
    if (backend) {
        lap_webgpu *gpu = (lap_webgpu *)backend;
        device->instance = gpu->instance;
        /* Dawn may yet come to submit in a way that the layer does not follow. */
        gpu->making_query_set = lap_is_dawn() ? NULL : announce_query_set;
        device->profiler = lap_profiler_create(backend, options, sizeof *device->profiler, &error);
    }
    if (!device->profiler) {
        lap_note_loss("a device went untimed: %s", error.message);
        return false;
    }
    if (!lap_session_open_channel(device->faults, &device->sink)) {
        lap_profiler_free(device->profiler);
        return false;
    }
    device->profiler->frames.outer_ledger = &device->ledger;
    lap_apply_renames_early(&device->profiler->frames.names, &settings->renames);
    lap_frames_add_sink(&device->profiler->frames, device->sink);
    lap_framing_start(&device->watcher.framing, &device->profiler->frames, settings->window,
                      settings->frame_on);
    return true;
}

/* A child has copies of its parent's devices, whose frames are not its to send. */
LAP_AFTER_FORK(disown_devices) {
    for (lap_device *device = newest; device; device = device->next) {
        device->retired = true;
        device->users = 0;
    }
}

void lap_watch_device(WGPUAdapter adapter, WGPUDevice handle, lap_listener *listener,
                      const WGPUFeatureName *added, size_t added_count) {
    lap_note(LAP_NOTE_DEVICE, "");
    lap_device *device = calloc(1, sizeof *device);
    if (!lap_add_object(handle, device)) {
        lap_note_loss("a device went untimed: out of memory");
        free(device);
        return;
    }
    device->generation = lap_generation;
    lap_mutex_init(&device->ordinals.mutex);
    lap_open_ledger(&device->ledger);
    device->outputs = lap_session_open_outputs();
    device->adapter = adapter;
    for (; device->added_count < added_count; device->added_count++)
        device->added_features[device->added_count] = added[device->added_count];
    lap_listen_to_device(listener, device);
    device->retired = !start_profiler(device, adapter, handle);
    lap_driven_device = device;
    device->users = !device->retired;
    while (!atomic_compare_exchange_weak(&newest, &device->next, device)) {
    }
}

LAP_HOOK_ADD_REF(Device)

void lap_on_DeviceRelease(WGPUDevice device) {
    lap_facts last;
    if (!lap_release_object(device, &last)) {
        lap_real.DeviceRelease(device);
    } else if (lap_is_dawn()) {
        lap_retire_device(last.device);
        lap_real.DeviceRelease(device);
        lap_end_held_callbacks(last.device);
    } else {
        /* The last release waits for the queue and runs every callback, but the profiler has a
         * reference too, which another hook may keep for a while. */
        if (!last.device->retired)
            lap_real.DevicePoll(device, true, NULL);
        lap_retire_device(last.device);
        lap_run_held_callbacks(last.device);
        lap_real.DeviceRelease(device);
    }
}

void lap_on_DeviceDestroy(WGPUDevice handle) {
    lap_device *watched = lap_device_of(handle), *device = lap_device_acquire(watched);
    if (watched)
        watched->destroyed = true;
    if (device) {
        lap_retire_device(device);
        /* Another hook is under way, and would go on to read buffers that are gone. */
        if (device->users > 1)
            gpulap_completion_lose_device(gpulap_profiler_completion(device->profiler));
        lap_device_release(device);
    }
    lap_real.DeviceDestroy(handle);
    if (lap_is_dawn())
        lap_end_held_callbacks(device);
}
