/* Sorting and queueing numbers by key, which is most of what the planner does. */
#ifndef LAP_GRAPH_KEYED_H
#define LAP_GRAPH_KEYED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct lap_keyed {
    uint64_t key;
    uint32_t item;
} lap_keyed;

/* Stable, and in linear time. `spare` has room for as many. */
void lap_sort_keyed(lap_keyed *items, lap_keyed *spare, size_t count);

/* Gives the least key first, and of equal keys the least item. The caller provides the room. */
typedef struct lap_keyed_heap {
    lap_keyed *items;
    size_t count;
} lap_keyed_heap;

void lap_heap_push(lap_keyed_heap *heap, uint64_t key, uint32_t item);
uint32_t lap_heap_pop(lap_keyed_heap *heap);

#endif
