/* Finds the layer's state for a dispatchable handle. An instance shares its key with its physical
 * devices, and a device with its queues and command buffers. Any thread, and none takes a lock. */
#ifndef LAP_VULKAN_REGISTRY_H
#define LAP_VULKAN_REGISTRY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Entries are used again, and never freed. */
typedef struct lap_vk_entry {
    _Atomic(void *) key, state;
    struct lap_vk_entry *next;
} lap_vk_entry;

typedef _Atomic(lap_vk_entry *) lap_vk_registry;

/* False when out of memory. */
bool lap_vk_register(lap_vk_registry *registry, const void *handle, void *state);
void lap_vk_unregister(lap_vk_registry *registry, const void *state);

static inline void *lap_vk_look_up(lap_vk_registry *registry, const void *handle) {
    const void *key = *(void *const *)handle;
    for (lap_vk_entry *entry = *registry; entry; entry = entry->next)
        if (entry->key == key)
            return entry->state;
    return NULL;
}

#endif
