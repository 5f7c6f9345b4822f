#include "capture/check_writers.h"

#include "capture/table.h"
#include "channel/output_file.h"

enum {
    /* A resource that the program has let go may be in commands that it has yet to submit. So the
     * writer forgets it only once this many more are gone. */
    REMEMBERED = 1 << 14
};

typedef struct known_resource {
    lap_device *device;
    uint64_t number;
} known_resource;

/* Capture uses a resource's record again, which shows that the earlier resource is gone. */
typedef struct record_use {
    lap_table_entry link;
    known_resource latest;
} record_use;

static lap_mutex mutex = LAP_MUTEX_INITIALIZER;
static lap_table record_uses;
static known_resource gone[REMEMBERED];
static size_t gone_count;

LAP_AFTER_FORK(free_writers) {
    lap_mutex_init(&mutex);
}

lap_output_writer *lap_lock_writer(lap_device *device) {
    lap_lock(&mutex);
    return LAP_OWN(device) ? device->outputs : NULL;
}

void lap_unlock_writer(void) {
    lap_unlock(&mutex);
}

uint64_t lap_frames_ended(lap_device *device) {
    if (device->adopted)
        return lap_own_frames();
    if (!lap_device_acquire(device))
        return 0;
    uint64_t ended = lap_framing_frames_ended(&device->watcher.framing);
    lap_device_release(device);
    return ended;
}

void lap_see_new_resource(const lap_resource *resource) {
    if (!resource)
        return;
    lap_lock(&mutex);
    record_use *use = lap_table_find(&record_uses, resource);
    if (use) {
        known_resource *oldest = &gone[gone_count++ % REMEMBERED];
        if (LAP_OWN(oldest->device))
            lap_take_steps(oldest->device->outputs,
                           &(lap_gpu_step){LAP_STEP_FORGET, .resource = oldest->number}, 1);
        *oldest = use->latest;
    }
    if (use || (use = lap_table_add(&record_uses, resource, sizeof *use)))
        use->latest = (known_resource){resource->device, resource->key};
    lap_unlock(&mutex);
}
