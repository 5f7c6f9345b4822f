#include "capture/table.h"

#include "base/forks.h"

#include <stdlib.h>

static lap_mutex changing = LAP_MUTEX_INITIALIZER;

LAP_AFTER_FORK(free_tables) {
    lap_mutex_init(&changing);
}

#define PUBLISH(place, value) atomic_store_explicit(place, value, memory_order_release)

void *lap_table_add(lap_table *table, const void *handle, size_t size) {
    _Atomic(lap_table_entry *) *bucket = lap_table_bucket(table, handle);
    lap_lock(&changing);
    lap_table_entry *added = table->spares ? table->spares : calloc(1, size);
    if (added) {
        table->spares = added->next_spare;
        PUBLISH(&table->additions, table->additions + 1);
        PUBLISH(&added->next, *bucket);
        PUBLISH(&added->handle, handle);
        PUBLISH(bucket, added);
    }
    lap_unlock(&changing);
    return added;
}

void lap_table_remove(lap_table *table, lap_table_entry *entry) {
    lap_lock(&changing);
    _Atomic(lap_table_entry *) *link = lap_table_bucket(table, entry->handle);
    while (*link && *link != entry)
        link = &(*link)->next;
    if (*link) {
        PUBLISH(link, entry->next);
        PUBLISH(&entry->handle, NULL);
        entry->next_spare = table->spares;
        table->spares = entry;
    }
    lap_unlock(&changing);
}
