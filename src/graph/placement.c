/* Gives each family of transients the better of two placements. */
#include "graph/planning.h"

#include <string.h>

typedef struct allocation {
    uint64_t bytes;
    uint32_t owner;
} allocation;

/* In order of first use, each takes the smallest free allocation and grows it. This is luma.gl's
 * rule, kept so that no plan takes more than that would, and it is optimal when all sizes match. */
static uint64_t place_in_turn(lap_planning *planning, const lap_family *family, uint32_t *owners) {
    allocation *allocations = LAP_SCRATCH(planning, family->count, allocation);
    lap_keyed_heap busy = {planning->spare, 0};
    lap_keyed_heap idle = {LAP_SCRATCH(planning, family->count, lap_keyed), 0};
    if (planning->starved)
        return UINT64_MAX;
    uint64_t total = 0;
    for (uint32_t turn = 0, made = 0; turn < family->count; turn++) {
        uint32_t transient = family->by_first_use[turn].item;
        lap_lifetime life = family->lifetimes[transient];
        while (busy.count && busy.items[0].key < life.first) {
            uint32_t freed = lap_heap_pop(&busy);
            lap_heap_push(&idle, allocations[freed].bytes, freed);
        }
        if (!idle.count)
            allocations[made].owner = transient;
        uint32_t taken = idle.count ? lap_heap_pop(&idle) : made++;
        uint64_t bytes = LAP_MAX(allocations[taken].bytes, family->transients[transient].bytes);
        total += bytes - allocations[taken].bytes;
        allocations[taken].bytes = bytes;
        owners[transient] = allocations[taken].owner;
        lap_heap_push(&busy, life.last, taken);
    }
    return total;
}

static bool place_family(lap_planning *planning, lap_layout *layout, uint32_t begin, uint32_t end) {
    lap_family family = {planning->transients + begin, layout->lifetimes + begin, planning->keyed,
                         end - begin};
    for (uint32_t at = 0; at < family.count; at++)
        planning->keyed[at] = (lap_keyed){
            (uint64_t)family.lifetimes[at].first << 32 | family.transients[at].resource, at};
    lap_sort_keyed(planning->keyed, planning->spare, family.count);

    size_t mark = planning->scratch.count;
    uint32_t *owners = layout->owners + begin;
    uint32_t first_owner = family.by_first_use[0].item;
    uint64_t bytes = place_in_turn(planning, &family, owners);
    if (lap_drop_scratch(planning, mark) &&
        family.transients[0].bytes != family.transients[family.count - 1].bytes) {
        uint32_t *others = LAP_SCRATCH(planning, family.count, uint32_t);
        uint64_t other_bytes = lap_place_largest_first(planning, &family, others);
        if (other_bytes < bytes) {
            bytes = other_bytes;
            first_owner = 0;
            memcpy(owners, others, family.count * sizeof *owners);
        }
    }
    for (uint32_t at = 0; at < family.count; at++)
        owners[at] += begin;
    layout->opens_family[begin + first_owner] = true;
    layout->bytes += bytes;
    return lap_drop_scratch(planning, mark);
}

bool lap_place(lap_planning *planning, lap_layout *layout) {
    for (uint32_t begin = 0, end; begin < planning->transient_count; begin = end) {
        end = lap_family_end(planning, begin);
        if (!place_family(planning, layout, begin, end))
            return false;
    }
    return true;
}
