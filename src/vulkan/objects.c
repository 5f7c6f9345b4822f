#include "vulkan/objects.h"

#include "vulkan/device.h"

#include <stdlib.h>

enum {
    LEAST_PLACES = 64
};

typedef struct lap_vk_objects_of_kind of_kind;
typedef struct lap_vk_place_in_table place;

static size_t home_of(const lap_vk_table *table, uint64_t id) {
    return lap_hash_word(0, id) & table->mask;
}

/* The id's place, or else the free one where it would go. */
static inline place *place_of(lap_vk_table *table, uint64_t id) {
    size_t at = home_of(table, id);
    for (uint64_t there; (there = table->places[at].id) && there != id;)
        at = (at + 1) & table->mask;
    return &table->places[at];
}

static inline lap_vk_object *search(of_kind *all, uint64_t id) {
    lap_vk_table *table = all->table;
    const place *found = table && id ? place_of(table, id) : NULL;
    return found && found->id == id ? found->object : NULL;
}

__attribute__((noinline)) static void *search_with_lock(lap_vk_device *device, of_kind *all,
                                                        uint64_t id) {
    lap_lock(&device->objects.mutex);
    lap_vk_object *found = search(all, id);
    lap_unlock(&device->objects.mutex);
    return found;
}

void *lap_vk_find_object(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id) {
    of_kind *all = &device->objects.kinds[kind];
    uint64_t removals = all->removals;
    lap_vk_object *found = search(all, id);
    return removals % 2 == 0 && all->removals == removals ? found
                                                          : search_with_lock(device, all, id);
}

/* The object comes first, since a search may see the id at once. */
static void fill(place *free_place, uint64_t id, lap_vk_object *object) {
    atomic_store_explicit(&free_place->object, object, memory_order_release);
    atomic_store_explicit(&free_place->id, id, memory_order_release);
}

static bool make_room(of_kind *all) {
    lap_vk_table *old = all->table;
    if (old && 2 * all->count <= old->mask)
        return true;
    size_t count = old ? 2 * (old->mask + 1) : LEAST_PLACES;
    lap_vk_table *larger = calloc(1, sizeof *larger + count * sizeof *larger->places);
    if (!larger)
        return false;
    larger->mask = count - 1;
    larger->smaller = old;
    for (size_t at = 0; old && at <= old->mask; at++)
        if (old->places[at].id)
            fill(place_of(larger, old->places[at].id), old->places[at].id, old->places[at].object);
    all->table = larger;
    return true;
}

/* Those after it move up, so that no search ends early at the gap. */
static void vacate(of_kind *all, place *gone) {
    lap_vk_table *table = all->table;
    size_t gap = (size_t)(gone - table->places);
    all->removals++;
    for (size_t at = (gap + 1) & table->mask; table->places[at].id; at = (at + 1) & table->mask) {
        const place *next = &table->places[at];
        if (((at - home_of(table, next->id)) & table->mask) >= ((at - gap) & table->mask)) {
            fill(&table->places[gap], next->id, next->object);
            gap = at;
        }
    }
    fill(&table->places[gap], 0, NULL);
    all->removals++;
    all->count--;
}

static void release(lap_vk_device *device, lap_vk_object *object) {
    if (object && object->release)
        object->release(device, object);
    else
        free(object);
}

bool lap_vk_add_object(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id, void *object) {
    of_kind *all = &device->objects.kinds[kind];
    lap_vk_object *known = search(all, id), *added = object;
    if (known)
        known->copies++;
    if (known || !added || !id || !make_room(all)) {
        release(device, added);
        return false;
    }
    added->copies = 1;
    fill(place_of(all->table, id), id, added);
    all->count++;
    return true;
}

void lap_vk_remove_object(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id) {
    of_kind *all = &device->objects.kinds[kind];
    lap_vk_object *known = search(all, id);
    if (known && --known->copies == 0) {
        vacate(all, place_of(all->table, id));
        release(device, known);
    }
}

void lap_vk_keep_object(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id, void *object) {
    lap_lock(&device->objects.mutex);
    lap_vk_add_object(device, kind, id, object);
    lap_unlock(&device->objects.mutex);
}

void lap_vk_forget_object(lap_vk_device *device, lap_vk_object_kind kind, uint64_t id) {
    if (!lap_vk_is_timed(device))
        return;
    lap_lock(&device->objects.mutex);
    lap_vk_remove_object(device, kind, id);
    lap_unlock(&device->objects.mutex);
}

VkResult lap_vk_keep_copy(lap_vk_device *device, VkResult result, lap_vk_object_kind kind,
                          const void *made, const void *facts, size_t size) {
    if (result != VK_SUCCESS || !lap_vk_is_timed(device))
        return result;
    uint64_t id;
    memcpy(&id, made, sizeof id);
    void *copy = malloc(size);
    lap_vk_keep_object(device, kind, id, copy ? memcpy(copy, facts, size) : NULL);
    return result;
}

void lap_vk_visit_objects(lap_vk_device *device, lap_vk_object_kind kind, lap_vk_visitor *visit,
                          void *user) {
    of_kind *all = &device->objects.kinds[kind];
    lap_vk_table *table = all->table;
    for (size_t at = 0; table && at <= table->mask; at++)
        for (lap_vk_object *each; (each = table->places[at].object) && visit(each, user);) {
            vacate(all, &table->places[at]);
            release(device, each);
        }
}

static bool remove_any(void *object, void *user) {
    (void)object;
    (void)user;
    return true;
}

void lap_vk_free_objects(lap_vk_device *device) {
    for (lap_vk_object_kind kind = 0; kind < LAP_VK_OBJECT_KINDS; kind++) {
        lap_vk_visit_objects(device, kind, remove_any, NULL);
        for (lap_vk_table *table = device->objects.kinds[kind].table, *next; table; table = next) {
            next = table->smaller;
            free(table);
        }
        device->objects.kinds[kind].table = NULL;
    }
}
