#include "capture/objects.h"

#include "capture/table.h"

typedef struct entry {
    lap_table_entry link;
    lap_facts facts;
} entry;

static lap_table objects;

lap_facts *lap_add_object(void *handle, struct lap_device *device) {
    /* If the address is known, its last owner was released by a call that capture did not see. */
    entry *added = lap_table_find(&objects, handle);
    if (added && !device)
        lap_table_remove(&objects, &added->link);
    if (!handle || !device ||
        !(added = added ? added : lap_table_add(&objects, handle, sizeof *added)))
        return NULL;
    atomic_store_explicit(&added->link.references, 1, memory_order_relaxed);
    added->facts = (lap_facts){.device = device};
    return &added->facts;
}

lap_facts *lap_find_object(const void *handle) {
    entry *found = lap_table_find(&objects, handle);
    return found ? &found->facts : NULL;
}

lap_facts *lap_retain_object(const void *handle) {
    entry *found = lap_table_find(&objects, handle);
    if (!found)
        return NULL;
    found->link.references++;
    return &found->facts;
}

bool lap_release_object(const void *handle, lap_facts *last) {
    entry *found = lap_table_find(&objects, handle);
    if (!found || --found->link.references != 0)
        return false;
    if (last)
        *last = found->facts;
    lap_table_remove(&objects, &found->link);
    return true;
}
