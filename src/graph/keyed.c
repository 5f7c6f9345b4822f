#include "graph/keyed.h"

#include <string.h>

enum {
    FEW = 24 /* Fewer items than this do not repay a radix sort's tables. */
};

static void insertion_sort(lap_keyed *items, size_t count) {
    for (size_t next = 1; next < count; next++) {
        lap_keyed moving = items[next];
        size_t at = next;
        for (; at > 0 && items[at - 1].key > moving.key; at--)
            items[at] = items[at - 1];
        items[at] = moving;
    }
}

void lap_sort_keyed(lap_keyed *items, lap_keyed *spare, size_t count) {
    if (count < FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t varying = 0;
    bool sorted = true;
    for (size_t at = 1; at < count; at++) {
        varying |= items[at].key ^ items[0].key;
        sorted &= items[at - 1].key <= items[at].key;
    }
    for (unsigned shift = 0; shift < 64 && !sorted; shift += 8) {
        if (!(varying >> shift & 0xFF))
            continue;
        uint32_t starts[257] = {0};
        for (size_t at = 0; at < count; at++)
            starts[(items[at].key >> shift & 0xFF) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t at = 0; at < count; at++)
            spare[starts[items[at].key >> shift & 0xFF]++] = items[at];
        memcpy(items, spare, count * sizeof *items);
    }
}

static bool before(lap_keyed a, lap_keyed b) {
    return a.key < b.key || (a.key == b.key && a.item < b.item);
}

void lap_heap_push(lap_keyed_heap *heap, uint64_t key, uint32_t item) {
    lap_keyed rising = {key, item};
    size_t at = heap->count++;
    for (; at > 0 && before(rising, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = rising;
}

uint32_t lap_heap_pop(lap_keyed_heap *heap) {
    uint32_t least = heap->items[0].item;
    lap_keyed sinking = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && before(heap->items[child + 1], heap->items[child]);
        if (!before(heap->items[child], sinking))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = sinking;
    return least;
}
