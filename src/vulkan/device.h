/* The layer's state for a VkDevice, from its making until the program destroys it. */
#ifndef LAP_VULKAN_DEVICE_H
#define LAP_VULKAN_DEVICE_H

#include "base/forks.h"
#include "vulkan/features.h"
#include "vulkan/registry.h"
#include "watch/watcher.h"

typedef struct lap_vk_device {
    VkDevice handle;
    VkPhysicalDevice gpu;
    const lap_vk_instance *instance;
    lap_vk_device_functions next;
    PFN_vkSetDeviceLoaderData adopt; /* For command buffers of the layer's own. */
    lap_vk_features features;        /* All zero outside gpulap record. */
    uint32_t generation;
    bool watched;       /* It was timed from its start. Unless so, the rest is zero. */
    _Atomic bool timed; /* It still is. Clear it to leave the device to another front end. */
    _Atomic bool lost;
    bool for_webgpu;              /* The WebGPU hooks time it, and so it gets almost no hooks. */
    struct lap_vk_resets *resets; /* Only such a device may have them. */

    lap_frames frames;
    lap_watcher watcher;
    lap_sink sink;
    struct lap_vk_naming *naming;
} lap_vk_device;

extern lap_vk_registry lap_vk_devices;

/* Of a device, a queue or a command buffer. */
static inline lap_vk_device *lap_vk_device_of(const void *handle) {
    return lap_vk_look_up(&lap_vk_devices, handle);
}

/* A forked child's copy never is. */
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
