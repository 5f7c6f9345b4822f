/* Finds an item's number by a 64-bit key, such as an address or a hash. Not thread-safe. */
#ifndef LAP_BASE_INDEX_H
#define LAP_BASE_INDEX_H

#include "base/hash.h"
#include "base/memory.h"

typedef struct lap_index_slot {
    uint64_t key;
    uint32_t number; /* 0 while it is free. */
} lap_index_slot;

/* Starts empty when zeroed. Its owner frees `slots`. */
typedef struct lap_index {
    lap_index_slot *slots;
    size_t count, capacity;
} lap_index;

/* The key's slot, or the free one where it belongs. There must be slots. */
static inline lap_index_slot *lap_index_slot_of(const lap_index *index, uint64_t key) {
    for (size_t at = (size_t)lap_hash_word(0, key);; at++) {
        lap_index_slot *slot = &index->slots[at & (index->capacity - 1)];
        if (!slot->number || slot->key == key)
            return slot;
    }
}

/* 0 if it has none. */
static inline uint32_t lap_index_find(const lap_index *index, uint64_t key) {
    return index->slots ? lap_index_slot_of(index, key)->number : 0;
}

/* Gives a new key its number, which is above 0. False when out of memory. */
bool lap_index_add(lap_index *index, uint64_t key, size_t number,
                   const gpulap_allocator *allocator);

#endif
