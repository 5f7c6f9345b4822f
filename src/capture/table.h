/* A hash table by handle, with a count of references for each. Its entries are reused and never
 * freed, so readers need no lock, and it allocates only to hold more at once than it ever has. Any
 * thread. */
#ifndef LAP_CAPTURE_TABLE_H
#define LAP_CAPTURE_TABLE_H

#include "base/hash.h"

#include <stdatomic.h>

/* The first member of what the table holds. */
typedef struct lap_table_entry {
    _Atomic(const void *) handle; /* NULL when it is spare. */
    /* It stays when the entry is removed, since a reader may be passing through. */
    _Atomic(struct lap_table_entry *) next;
    struct lap_table_entry *next_spare;
    _Atomic uint32_t references;
} lap_table_entry;

enum {
    LAP_TABLE_BUCKETS = 1 << 15
};

/* Starts empty when zeroed. */
typedef struct lap_table {
    _Atomic(lap_table_entry *) buckets[LAP_TABLE_BUCKETS];
    _Atomic uint64_t additions;
    lap_table_entry *spares;
} lap_table;

static inline _Atomic(lap_table_entry *) *lap_table_bucket(lap_table *table, const void *handle) {
    return &table->buckets[lap_hash_word(0, (uintptr_t)handle) % LAP_TABLE_BUCKETS];
}

/* NULL if it is not there. */
static inline void *lap_table_find(lap_table *table, const void *handle) {
    /* An entry that is reused meanwhile leads into another chain, so a miss may have to be retried.
     */
    for (uint64_t additions = 0; handle;) {
        for (lap_table_entry *at = *lap_table_bucket(table, handle); at; at = at->next)
            if (at->handle == handle)
                return at;
        uint64_t before = additions;
        if ((additions = table->additions) == before)
            break;
    }
    return NULL;
}

/* For a handle that is not there. The rest of the entry is zeroed, or as its last use left it. All
 * of a table's entries have one size. NULL when out of memory. */
void *lap_table_add(lap_table *table, const void *handle, size_t size);

void lap_table_remove(lap_table *table, lap_table_entry *entry);

#endif
