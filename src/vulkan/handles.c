#include "vulkan/handles.h"

bool lap_vk_add(lap_vk_keyed **table, lap_vk_keyed *item, uint64_t id) {
    item->id = id;
    HASH_ADD(hh, *table, id, sizeof id, item);
    return item->hh.tbl != NULL;
}

void *lap_vk_find(lap_vk_keyed *table, uint64_t id) {
    lap_vk_keyed *item;
    HASH_FIND(hh, table, &id, sizeof id, item);
    return item;
}

void lap_vk_remove(lap_vk_keyed **table, lap_vk_keyed *item) {
    HASH_DEL(*table, item);
}
