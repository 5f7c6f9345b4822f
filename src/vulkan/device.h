/* The layer's state for a VkDevice, from its making until the program destroys it. */
#ifndef LAP_VULKAN_DEVICE_H
#define LAP_VULKAN_DEVICE_H

#include "base/forks.h"
#include "vulkan/clock.h"
#include "vulkan/features.h"
#include "vulkan/glances.h"
#include "vulkan/objects.h"
#include "vulkan/registry.h"
#include "vulkan/signals.h"
#include "vulkan/slots.h"
#include "watch/watcher.h"

/* See progress.h. */
typedef struct lap_vk_progress {
    bool ends_at_readback;     /* The user asked for that rule. */
    _Atomic bool frame_is_due; /* The open frame ends before any new work. */
    _Atomic bool due_to_poll;  /* The same, unless a poll in vain comes first. */
    lap_vk_glances glances;
    _Atomic bool told_of_loss;
    _Atomic size_t spans;         /* In flight. */
    _Atomic int64_t caught_up_ns; /* When results were last taken. */
    _Atomic uint32_t submits;     /* Since then. */
} lap_vk_progress;

typedef struct lap_vk_device {
    VkDevice handle;
    VkPhysicalDevice gpu;
    const lap_vk_instance *instance;
    lap_vk_device_functions next;
    PFN_vkSetDeviceLoaderData adopt; /* For command buffers of the layer's own. */
    lap_vk_features features;        /* All zero outside gpulap record. */
    uint32_t generation;
    _Atomic bool watched; /* It was timed from its start. Unless so, the rest is zero. */
    _Atomic bool timed;   /* It still is. Clear it to leave the device to another front end. */
    _Atomic bool lost;
    bool for_webgpu;              /* The WebGPU hooks time it, and so it gets almost no hooks. */
    struct lap_vk_resets *resets; /* Only such a device may have them. */

    lap_frames frames;
    lap_watcher watcher;
    lap_sink sink;
    lap_vk_objects objects;
    _Atomic(struct lap_vk_tenant *) newcomer; /* See memory.h. */
    _Atomic unsigned wgpus_buffers;           /* A bit for each that it makes once, and has. */
    struct lap_vk_naming *naming;
    struct lap_vk_edits *edits;     /* NULL unless the run swaps SPIR-V shaders. */
    struct lap_vk_outputs *outputs; /* NULL outside a checking run. */
    lap_vk_slots slots;
    lap_vk_progress progress;
    /* Other work has overlapped the end of a run, where that had no stamp. So each barrier in a run
     * now gets one. */
    _Atomic bool mixes_runs;

    /* Each lock is taken before those below it, and before the frames'. */
    lap_mutex mutex; /* "The device's lock", for the fields down to the next blank line. */
    struct lap_vk_queue *queues; /* The list itself does not change. */
    uint32_t queue_count;
    lap_vk_signals signals;
    lap_vk_clock clock;
    struct lap_vk_template *spare_templates;
    struct lap_vk_meter *spare_meters;
    struct lap_vk_flight *spare_flights;
    uint32_t flights_made;

    struct {
        lap_mutex mutex;
        struct lap_vk_keyed *pools, *buffers;
    } commands;
} lap_vk_device;

extern lap_vk_registry lap_vk_devices;
extern const gpulap_allocator lap_vk_heap;

/* Of a device, a queue or a command buffer. */
static inline lap_vk_device *lap_vk_device_of(const void *handle) {
    lap_vk_device *device = lap_vk_look_up(&lap_vk_devices, handle);
    /* The loader calls the layer only for devices that were made through it. */
    if (!device)
        __builtin_unreachable();
    return device;
}

/* A forked child's copy is neither watched nor timed. */
static inline bool lap_vk_is_watched(const lap_vk_device *device) {
    return device->watched && LAP_OWN(device);
}

static inline bool lap_vk_is_timed(const lap_vk_device *device) {
    return device->timed && LAP_OWN(device);
}

/* The next layer's function of this name, which has no vk, or one of its aliases; else NULL. */
PFN_vkVoidFunction lap_vk_next_function(const lap_vk_device *device, const char *name);

/* A call to show on the CPU track. Both do nothing unless the device is timed. */
typedef struct lap_vk_call {
    lap_vk_device *device;
    gpulap_cpu_scope scope;
    gpulap_activity activity;
} lap_vk_call;

lap_vk_call lap_vk_begin_call(lap_vk_device *device, const char *name, gpulap_activity activity);
void lap_vk_end_call(lap_vk_call call);

#endif
