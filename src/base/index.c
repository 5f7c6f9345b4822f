#include "base/index.h"

bool lap_index_add(lap_index *index, uint64_t key, size_t number,
                   const gpulap_allocator *allocator) {
    if (2 * index->count >= index->capacity) {
        lap_index larger = {.count = index->count, .capacity = LAP_MAX(2 * index->capacity, 64)};
        larger.slots = lap_allocate(allocator, larger.capacity * sizeof *larger.slots);
        if (!larger.slots)
            return false;
        for (size_t at = 0; at < index->capacity; at++)
            if (index->slots[at].number)
                *lap_index_slot_of(&larger, index->slots[at].key) = index->slots[at];
        lap_free(allocator, index->slots);
        *index = larger;
    }
    *lap_index_slot_of(index, key) = (lap_index_slot){key, (uint32_t)number};
    index->count++;
    return true;
}
