/* A watched device. Its profiler lasts until the program lets the device go and no hook is using
 * it. The struct is never freed, since the program's other objects may outlive the device. */
#ifndef LAP_DEVICE_H
#define LAP_DEVICE_H

#include "base/forks.h"
#include "capture/objects.h"
#include "channel/faults.h"
#include "profiler/profiler.h"

typedef struct lap_device {
    uint32_t generation;
    gpulap_profiler *profiler;
    _Atomic uint32_t users; /* Hooks, and one for the program until it retires the device. */
    _Atomic bool retired, destroyed;
    _Atomic bool adopted;          /* By the gpulap library. */
    _Atomic uint64_t latest_index; /* The last submit's, or UINT64_MAX if that is unknown. */
    /* Dawn's. There a submit's index is the first work-done future after it. */
    WGPUInstance instance;
    _Atomic uint64_t
        queue_futures[256]; /* The latest of maps and of work done, each at its remainder. */
    lap_sink sink;
    lap_faults *faults; /* NULL if its errors go unwatched. */
    lap_watcher watcher;
    lap_ordinals ordinals;
    lap_ledger ledger;
    struct lap_output_writer *outputs; /* In a checking run; see check_writers.h. */
    WGPUAdapter adapter;               /* Only a checking run keeps it alive. */
    WGPUFeatureName added_features[8];
    size_t added_count;
    struct lap_device *next;
} lap_device;

struct lap_listener;

/* `added` is the features that it has unknown to the program. */
void lap_watch_device(WGPUAdapter adapter, WGPUDevice handle, struct lap_listener *listener,
                      const WGPUFeatureName *added, size_t added_count);

/* The newest; the rest follow by `next`. */
lap_device *lap_devices(void);

/* Returns the device if it is still being timed, and the caller must then release it; else NULL.
 * Both accept NULL. */
lap_device *lap_device_acquire(lap_device *device);
void lap_device_release(lap_device *device);
/* Also acquires one that is retired, but has a hook under way. That may never return: Python ends
 * or hangs a thread that calls back during its shutdown. */
lap_device *lap_device_acquire_while_in_use(lap_device *device);

/* The last that this thread made or submitted to. A thread that only polls, as wgpu-py's does, has
 * none: it holds nothing up by waiting, and says nothing of where frames end. */
extern _Thread_local lap_device *lap_driven_device;

/* Stops timing it. Accepts NULL. */
void lap_retire_device(lap_device *device);

/* Returns the future, which is of a map or of work done. Accepts NULL. */
static inline WGPUFuture lap_note_future(lap_device *device, WGPUFuture future) {
    if (device)
        device->queue_futures[future.id % LAP_COUNT(device->queue_futures)] = future.id;
    return future;
}

/* The device of a watched object, or NULL. */
static inline lap_device *lap_device_of(const void *handle) {
    const lap_facts *facts = lap_find_object(handle);
    return facts ? facts->device : NULL;
}

/* As lap_device_acquire, unless the program is misusing the encoder. Its error must then stay as it
 * is. Ends a run of copies. */
lap_device *lap_device_acquire_for_encoder(lap_facts *facts, WGPUCommandEncoder encoder);

/* A call to show on the CPU track. It acquires the object's device, if there is one. */
typedef struct lap_hooked_call {
    lap_device *device;
    gpulap_cpu_scope scope;
    gpulap_activity activity;
} lap_hooked_call;

lap_hooked_call lap_begin_call(const void *handle, const char *name, gpulap_activity activity);
/* Ends the scope alone, for a hook that has more to do before it releases the device. */
void lap_end_call_scope(lap_hooked_call *call);
void lap_end_call(lap_hooked_call call);

/* Adds to a counter of the open frame. Accepts NULL. */
void lap_count(lap_device *acquired, const char *name, double amount);

#endif
