#include "watch/bound_set.h"

#include <stdlib.h>

/* It is in use if its turn is one past the set's, so emptying the set touches no slot. */
typedef struct lap_bound_slot {
    uint64_t key, turn;
} lap_bound_slot;

static inline bool insert(lap_bound_set *set, uint64_t key) {
    for (size_t at = (size_t)(key ^ key >> 32);; at++) {
        lap_bound_slot *slot = &set->slots[at & (set->capacity - 1)];
        if (slot->turn != set->turn + 1) {
            *slot = (lap_bound_slot){key, set->turn + 1};
            set->count++;
            return true;
        }
        if (slot->key == key)
            return false;
    }
}

static bool grow(lap_bound_set *set) {
    lap_bound_set larger = {.capacity = LAP_MAX(64, 2 * set->capacity), .turn = set->turn};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t index = 0; index < set->capacity; index++)
        if (set->slots[index].turn == set->turn + 1)
            insert(&larger, set->slots[index].key);
    free(set->slots);
    set->slots = larger.slots;
    set->capacity = larger.capacity;
    return true;
}

static inline bool make_room(lap_bound_set *set, lap_workload *work, size_t more) {
    while (2 * (set->count + set->few_count + more) > set->capacity)
        if (!grow(set)) {
            work->unknown |= LAP_BIT(LAP_BUFFER_BYTES) | LAP_BIT(LAP_TEXTURE_BYTES);
            return false;
        }
    while (set->few_count > 0)
        insert(set, set->few[--set->few_count]);
    return true;
}

bool lap_first_binding(lap_bound_set *set, lap_workload *work, uint64_t key) {
    return make_room(set, work, 1) && insert(set, key);
}

void lap_count_bounds(lap_bound_set *set, lap_workload *work, const lap_bound *bounds,
                      size_t count) {
    if (!make_room(set, work, count))
        return;
    for (const lap_bound *bound = bounds; count-- > 0; bound++) {
        lap_quantity quantity = bound->texture ? LAP_TEXTURE_BYTES : LAP_BUFFER_BYTES;
        if (!bound->bytes)
            work->unknown |= LAP_BIT(quantity);
        else if (insert(set, bound->key))
            lap_add_once(work, quantity, LAP_MIN(bound->bytes, LAP_MAX_AMOUNT + 1));
    }
}

void lap_bound_set_free(lap_bound_set *set) {
    free(set->slots);
}
