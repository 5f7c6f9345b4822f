/* A hash table whose entries are reused in place and never freed, so that readers need no lock. */
#include "capture/objects.h"

#include "base/hash.h"

#include <stdlib.h>

enum {
    BUCKETS = 1 << 12
};

typedef struct entry {
    _Atomic(const void *) handle; /* NULL when free. */
    struct entry *next;
    _Atomic uint32_t references;
    lap_facts facts;
} entry;

static _Atomic(entry *) buckets[BUCKETS];

static _Atomic(entry *) *bucket_of(const void *handle) {
    return &buckets[lap_hash_word(0, (uintptr_t)handle) % BUCKETS];
}

static entry *find(const void *handle) {
    entry *found = handle ? *bucket_of(handle) : NULL;
    while (found && found->handle != handle)
        found = found->next;
    return found;
}

static entry *claim(const void *handle) {
    _Atomic(entry *) *bucket = bucket_of(handle);
    for (entry *old = *bucket; old; old = old->next) {
        const void *none = NULL;
        if (!old->handle && atomic_compare_exchange_strong(&old->handle, &none, handle))
            return old;
    }
    entry *added = calloc(1, sizeof *added);
    if (!added)
        return NULL;
    added->handle = handle;
    while (!atomic_compare_exchange_weak(bucket, &added->next, added)) {
    }
    return added;
}

lap_facts *lap_add_object(void *handle, struct lap_device *device) {
    /* If the address is known, its last owner was released by a call that capture did not see. */
    entry *added = find(handle);
    if (added && !device)
        added->handle = NULL;
    if (!handle || !device || !(added = added ? added : claim(handle)))
        return NULL;
    atomic_store_explicit(&added->references, 1, memory_order_relaxed);
    added->facts = (lap_facts){.device = device};
    return &added->facts;
}

lap_facts *lap_find_object(const void *handle) {
    entry *found = find(handle);
    return found ? &found->facts : NULL;
}

void lap_retain_object(const void *handle) {
    entry *found = find(handle);
    if (found)
        found->references++;
}

bool lap_release_object(const void *handle, lap_facts *last) {
    entry *found = find(handle);
    if (!found || --found->references != 0)
        return false;
    if (last)
        *last = found->facts;
    atomic_store_explicit(&found->handle, NULL, memory_order_release);
    return true;
}
