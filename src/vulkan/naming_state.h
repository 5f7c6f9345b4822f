/* What the files that name a device's work share. */
#ifndef LAP_VULKAN_NAMING_STATE_H
#define LAP_VULKAN_NAMING_STATE_H

#include "vulkan/handles.h"
#include "vulkan/naming.h"

enum {
    LAP_VK_PIPELINE_BUCKETS = 4096
};

typedef enum lap_vk_object_kind {
    LAP_VK_MODULE,
    LAP_VK_IMAGE,
    LAP_VK_VIEW,
    LAP_VK_FRAMEBUFFER,
    LAP_VK_RENDER_PASS,
    LAP_VK_DEFERRED_BUILD,
    LAP_VK_OBJECT_KINDS
} lap_vk_object_kind;

/* The first member of what is kept of an object, which is one block of memory. */
typedef struct lap_vk_object {
    lap_vk_keyed keyed;
    uint32_t references; /* A driver may give equal objects one handle. */
} lap_vk_object;

typedef struct lap_vk_naming {
    lap_mutex mutex; /* Guards all of it, but that `pipelines` can be searched without. */
    lap_vk_keyed *objects[LAP_VK_OBJECT_KINDS];
    _Atomic(struct lap_vk_pipeline_entry *) pipelines[LAP_VK_PIPELINE_BUCKETS];
    lap_vk_pipeline *rows[LAP_MAX_NAMES + 1]; /* By the number of their name. */
    lap_vk_pipeline unknown;
    _Atomic uint64_t modules_made;
    uint32_t nameless_rows;        /* Those that have only a name such as "main". */
    _Atomic bool has_object_names; /* Some came from the program. */
    _Atomic bool sparing_names;    /* Builds are no longer shown under their pipelines' names. */
} lap_vk_naming;

/* These take the lock. The first takes over a block from malloc, which may be NULL. Forget an
 * object before the driver destroys it, since its handle may then be another's at once. */
void lap_vk_keep_object(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id, void *object);
void lap_vk_forget_object(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id);

/* With the lock. NULL if it is not known. */
static inline void *lap_vk_find_object(lap_vk_naming *naming, lap_vk_object_kind kind,
                                       uint64_t id) {
    return lap_vk_find(naming->objects[kind], id);
}

/* Tells the user what would name the work, if that is known, and once in a process. Hold no lock.
 */
void lap_vk_advise_on_names(const lap_vk_device *device);

#endif
