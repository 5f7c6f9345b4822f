#include "vulkan/registry.h"

#include <stdlib.h>

bool lap_vk_register(lap_vk_registry *registry, const void *handle, void *state) {
    lap_vk_entry *entry = *registry;
    while (entry && !atomic_compare_exchange_strong(&entry->state, &(void *){NULL}, state))
        entry = entry->next;
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry)
            return false;
        entry->state = state;
        while (!atomic_compare_exchange_weak(registry, &entry->next, entry)) {
        }
    }
    entry->key = *(void *const *)handle;
    return true;
}

void lap_vk_unregister(lap_vk_registry *registry, const void *state) {
    for (lap_vk_entry *entry = *registry; entry; entry = entry->next) {
        if (entry->state == state) {
            entry->key = NULL;
            entry->state = NULL;
        }
    }
}
