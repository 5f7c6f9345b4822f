/* A table of the layer's own structs, by Vulkan handle. The caller guards it, and owns the structs.
 */
#ifndef LAP_VULKAN_HANDLES_H
#define LAP_VULKAN_HANDLES_H

#include "base/hash.h"
#include "vulkan/functions.h"

#include <stdbool.h>

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash)                                                           \
    ((hash) = (unsigned)lap_hash_word(0, *(const uint64_t *)(key)))
#include <uthash.h>

/* The first member of a struct that a table holds. A table is a pointer to one: NULL if it is
 * empty, and otherwise to one of its structs. */
typedef struct lap_vk_keyed {
    uint64_t id;
    UT_hash_handle hh;
} lap_vk_keyed;

/* False when out of memory. */
bool lap_vk_add(lap_vk_keyed **table, lap_vk_keyed *item, uint64_t id);
void *lap_vk_find(lap_vk_keyed *table, uint64_t id);
void lap_vk_remove(lap_vk_keyed **table, lap_vk_keyed *item);

#endif
