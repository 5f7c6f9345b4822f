/* What the layer keeps of a timed device's objects, by kind and handle. Any thread. */
#ifndef LAP_VULKAN_OBJECTS_H
#define LAP_VULKAN_OBJECTS_H

#include "base/hash.h"
#include "base/platform.h"
#include "vulkan/functions.h"

#include <stdatomic.h>

/* An object may point to one of a later kind. */
typedef enum lap_vk_object_kind {
    LAP_VK_DEFERRED_BUILD,
    LAP_VK_PIPELINE, /* Or a shader object. */
    LAP_VK_MODULE,
    LAP_VK_BUFFER,
    LAP_VK_IMAGE,
    LAP_VK_MEMORY,
    LAP_VK_BUFFER_VIEW,
    LAP_VK_VIEW,
    LAP_VK_SWAPCHAIN,
    LAP_VK_FRAMEBUFFER,
    LAP_VK_RENDER_PASS,
    LAP_VK_DESCRIPTOR_POOL,
    LAP_VK_DESCRIPTOR_SET,
    LAP_VK_UPDATE_TEMPLATE,
    LAP_VK_PIPELINE_LAYOUT,
    LAP_VK_SET_LAYOUT,
    LAP_VK_TIMELINE, /* A semaphore. Only a checking run keeps this kind and the next. */
    LAP_VK_OCCLUSION_POOL,
    LAP_VK_OBJECT_KINDS
} lap_vk_object_kind;

struct lap_vk_device;

/* The first member of what is kept of an object. */
typedef struct lap_vk_object {
    uint32_t copies; /* A driver may give equal objects one handle. */
    /* Frees it, with the lock held. NULL where free() is enough. */
    void (*release)(struct lap_vk_device *device, void *object);
} lap_vk_object;

typedef struct lap_vk_table {
    size_t mask;
    struct lap_vk_table *smaller; /* A search may still be in it, so it lasts too. */
    struct lap_vk_place_in_table {
        _Atomic uint64_t id; /* 0 while it is free. */
        _Atomic(lap_vk_object *) object;
    } places[];
} lap_vk_table;

/* Starts zeroed, but for the mutex. */
typedef struct lap_vk_objects {
    lap_mutex mutex; /* "The objects' lock". It is taken after the device's. */
    struct lap_vk_objects_of_kind {
        _Atomic(lap_vk_table *) table;
        _Atomic uint64_t removals; /* Twice their number, and odd while one moves others. */
        size_t count;
    } kinds[LAP_VK_OBJECT_KINDS];
} lap_vk_objects;

/* NULL if it is not known. It takes no lock unless another thread is removing one of that kind, so
 * it may be called with the lock or without. The object lasts until the program destroys it. */
void *lap_vk_find_object(struct lap_vk_device *device, lap_vk_object_kind kind, uint64_t id);

/* These take the lock. The first takes over the object, which may be NULL. Forget an object before
 * the driver destroys it, since its handle may then be another's at once. */
void lap_vk_keep_object(struct lap_vk_device *device, lap_vk_object_kind kind, uint64_t id,
                        void *object);
void lap_vk_forget_object(struct lap_vk_device *device, lap_vk_object_kind kind, uint64_t id);

/* The same, with the lock. The first returns whether it kept this very object. */
bool lap_vk_add_object(struct lap_vk_device *device, lap_vk_object_kind kind, uint64_t id,
                       void *object);
void lap_vk_remove_object(struct lap_vk_device *device, lap_vk_object_kind kind, uint64_t id);

/* Keeps a copy of a struct that starts with a lap_vk_object, under the handle that `made` points
 * to, if the driver made the object and the device is timed. Returns the result. */
VkResult lap_vk_keep_copy(struct lap_vk_device *device, VkResult result, lap_vk_object_kind kind,
                          const void *made, const void *facts, size_t size);

/* With the lock: visits each, and removes those for which `visit` returns true. One that stays may
 * be visited twice. */
typedef bool lap_vk_visitor(void *object, void *user);
void lap_vk_visit_objects(struct lap_vk_device *device, lap_vk_object_kind kind,
                          lap_vk_visitor *visit, void *user);

void lap_vk_free_objects(struct lap_vk_device *device);

/* Defines on_DestroyTYPE, for a file's table of hooks. */
#define LAP_VK_DEFINE_DESTROY(Type, kind)                                                          \
    static void on_Destroy##Type(VkDevice handle, Vk##Type destroyed,                              \
                                 const VkAllocationCallbacks *allocator) {                         \
        lap_vk_device *device = lap_vk_device_of(handle);                                          \
        lap_vk_forget_object(device, kind, LAP_VK_ID(destroyed));                                  \
        device->next.Destroy##Type(handle, destroyed, allocator);                                  \
    }

#endif
