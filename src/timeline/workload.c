#include "timeline/workload.h"

#include <string.h>

const char *const lap_quantity_names[] = {
    "dispatches", "workgroups",     "invocations", "draws",        "vertices",     "instances",
    "triangles",  "indirect_calls", "pixels",      "buffer_bytes", "texture_bytes"};

/* More than LAP_MAX_AMOUNT if the product is. */
static uint64_t product(uint64_t first, uint64_t second) {
    bool fits = (first | second) >> 26 == 0 || !second || first <= LAP_MAX_AMOUNT / second;
    return fits ? first * second : LAP_MAX_AMOUNT + 1;
}

void lap_add_amount(lap_workload *work, lap_quantity quantity, uint64_t each, uint64_t times) {
    lap_add_once(work, quantity, product(each, times));
}

void lap_add_amounts(lap_workload *work, const lap_workload *more) {
    for (lap_quantity quantity = 0; quantity < LAP_QUANTITY_COUNT; quantity++)
        if (more->amounts[quantity])
            lap_add_once(work, quantity, LAP_MIN(more->amounts[quantity], LAP_MAX_AMOUNT + 1));
    work->unknown |= more->unknown;
}

static uint64_t volume(const uint32_t *size) {
    return product((uint64_t)size[0] * size[1], size[2]);
}

void lap_count_dispatch(lap_workload *work, const lap_entry *pipeline, const uint32_t *workgroups) {
    work->amounts[LAP_DISPATCHES]++;
    if (!workgroups) {
        work->amounts[LAP_INDIRECT_CALLS]++;
        work->unknown |= LAP_BIT(LAP_WORKGROUPS) | LAP_BIT(LAP_INVOCATIONS);
        return;
    }
    uint64_t groups = volume(workgroups), each = pipeline ? volume(pipeline->size) : 0;
    lap_add_once(work, LAP_WORKGROUPS, groups);
    lap_add_amount(work, LAP_INVOCATIONS, groups, each);
    work->unknown |= groups && !each ? LAP_BIT(LAP_INVOCATIONS) : 0;
}

void lap_count_draw(lap_workload *work, lap_topology topology, uint32_t vertices,
                    uint32_t instances) {
    uint32_t triangles = topology == LAP_TRIANGLE_LIST                    ? vertices / 3
                         : topology == LAP_TRIANGLE_STRIP && vertices > 2 ? vertices - 2
                                                                          : 0;
    work->amounts[LAP_DRAWS]++;
    lap_add_amount(work, LAP_VERTICES, vertices, instances);
    lap_add_once(work, LAP_INSTANCES, instances);
    lap_add_amount(work, LAP_TRIANGLES, triangles, instances);
    work->unknown |= topology == LAP_UNKNOWN_TOPOLOGY ? LAP_BIT(LAP_TRIANGLES) : 0;
}

void lap_count_indirect_draws(lap_workload *work, uint32_t draws) {
    work->amounts[LAP_DRAWS] += draws;
    work->amounts[LAP_INDIRECT_CALLS] += draws ? draws : 1;
    work->unknown |= LAP_BIT(LAP_VERTICES) | LAP_BIT(LAP_INSTANCES) | LAP_BIT(LAP_TRIANGLES) |
                     (draws ? 0 : LAP_BIT(LAP_DRAWS));
}

/* Pipelines go by id, so that a pass which draws in another order has the same setup. */
static bool stands_after(const lap_entry *entry, const lap_entry *other) {
    if (entry->kind != LAP_ENTRY_PIPELINE || other->kind != LAP_ENTRY_PIPELINE)
        return entry->kind == LAP_ENTRY_PIPELINE;
    return entry->id != other->id ? entry->id > other->id : entry->number > other->number;
}

void lap_add_to_setup(lap_open_setup *setup, const lap_entry *part) {
    if (!part || part->kind == LAP_ENTRY_SETUP) {
        setup->incomplete |= !part || part->incomplete;
        for (size_t index = 0; part && index < part->part_count; index++)
            lap_add_to_setup(setup, part->parts[index]);
        return;
    }
    size_t at = setup->count;
    while (at > 0 && stands_after(setup->parts[at - 1], part))
        at--;
    if (at > 0 && setup->parts[at - 1] == part && part->kind == LAP_ENTRY_PIPELINE)
        return;
    /* The last ones go, so that which stay does not depend on the order either. */
    bool full = setup->count == LAP_MAX_ENTRY_PARTS;
    setup->incomplete |= full;
    if (at == LAP_MAX_ENTRY_PARTS)
        return;
    setup->count += !full;
    memmove((void *)(setup->parts + at + 1), (const void *)(setup->parts + at),
            (setup->count - at - 1) * sizeof(void *));
    setup->parts[at] = part;
}

const lap_entry *lap_close_setup(lap_catalog *catalog, const lap_open_setup *setup) {
    lap_entry closed = {.kind = LAP_ENTRY_SETUP,
                        .incomplete = setup->incomplete,
                        .part_count = setup->count,
                        .parts = setup->parts};
    if (setup->count == 0)
        return NULL;
    /* Culling can give a pass a new set of pipelines in every frame. Those sets may take only half
     * of the catalog; later ones list one pipeline. */
    if (catalog->count < LAP_MAX_ENTRIES / 2)
        return lap_catalog_add(catalog, &closed);
    const lap_entry *known = lap_catalog_find(catalog, &closed);
    while (closed.part_count > 1 &&
           closed.parts[closed.part_count - 2]->kind == LAP_ENTRY_PIPELINE) {
        closed.part_count--;
        closed.incomplete = true;
    }
    return known ? known : lap_catalog_add(catalog, &closed);
}
