#include "capture/resources.h"

#include "capture/device.h"
#include "capture/table.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_BYTES = 128, /* Each size class doubles that. */
    SIZE_CLASSES = 24
};

typedef struct entry {
    lap_table_entry link;
    lap_resource *resource;
} entry;

static lap_table resources;
static lap_spare *spares[SIZE_CLASSES];

static lap_resource *make_record(lap_device *device, size_t size, size_t parts) {
    static _Atomic uint64_t made;
    size_t bytes = size + LAP_MIN(parts, UINT32_MAX) * sizeof(lap_part);
    uint32_t size_class = 0;
    while (size_class < SIZE_CLASSES && (size_t)LEAST_BYTES << size_class < bytes)
        size_class++;
    if (size_class == SIZE_CLASSES)
        return NULL;
    lap_resource *record = lap_take_spare(&spares[size_class]);
    if (!record && !(record = malloc((size_t)LEAST_BYTES << size_class)))
        return NULL;
    memset(record, 0, size);
    record->device = device;
    atomic_init(&record->holders, 1);
    record->size_class = size_class;
    record->key = lap_hash_word(0, ++made);
    record->parts = (lap_part *)((char *)record + size);
    return record;
}

static void forget(entry *known) {
    lap_resource *resource = known->resource;
    lap_table_remove(&resources, &known->link);
    lap_let_go(resource);
}

void *lap_add_resource(const void *handle, lap_device *device, size_t size, size_t parts) {
    /* A surface can give a texture again, or take one back unseen. */
    entry *added = lap_table_find(&resources, handle);
    if (added)
        forget(added);
    lap_resource *record = handle && device ? make_record(device, size, parts) : NULL;
    added = record ? lap_table_add(&resources, handle, sizeof *added) : NULL;
    if (!added) {
        lap_let_go(record);
        return NULL;
    }
    atomic_store_explicit(&added->link.references, 1, memory_order_relaxed);
    return added->resource = record;
}

void *lap_add_alike_resource(const void *handle, lap_device *device, size_t size, size_t parts) {
    return lap_retain_resource(handle) ? NULL : lap_add_resource(handle, device, size, parts);
}

void *lap_find_resource(const void *handle) {
    const entry *found = lap_table_find(&resources, handle);
    return found ? found->resource : NULL;
}

bool lap_retain_resource(const void *handle) {
    entry *found = lap_table_find(&resources, handle);
    if (found)
        found->link.references++;
    return found != NULL;
}

bool lap_release_resource(const void *handle) {
    entry *found = lap_table_find(&resources, handle);
    if (!found || --found->link.references != 0)
        return false;
    forget(found);
    return true;
}

lap_resource *lap_hold(lap_resource *resource) {
    if (resource)
        resource->holders++;
    return resource;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than a bundle, a bind group, a view and a texture.
 */
void lap_let_go(lap_resource *resource) {
    if (!resource || --resource->holders != 0)
        return;
    if (resource->holding.account)
        lap_write_off(resource);
    for (size_t index = 0; index < resource->part_count; index++)
        lap_let_go(resource->parts[index].held);
    lap_keep_spare(&spares[resource->size_class], &resource->spare);
}

void lap_write_off(lap_resource *resource) {
    if (resource && LAP_OWN(resource->device))
        lap_ledger_remove(&resource->device->ledger, &resource->holding);
}
