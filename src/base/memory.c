#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *resize(const gpulap_allocator *allocator, void *block, size_t size) {
    return allocator->reallocate ? allocator->reallocate(allocator->user, block, size)
                                 : realloc(block, size);
}

void *lap_allocate(const gpulap_allocator *allocator, size_t size) {
    if (!allocator->reallocate)
        return calloc(1, size);
    void *block = resize(allocator, NULL, size);
    return block ? memset(block, 0, size) : NULL;
}

void lap_free(const gpulap_allocator *allocator, void *block) {
    if (!allocator->reallocate)
        free(block);
    else if (block)
        allocator->reallocate(allocator->user, block, 0);
}

bool lap_grow(const gpulap_allocator *allocator, void *items, size_t *capacity, size_t needed,
              size_t item_size) {
    if (needed > SIZE_MAX / 2 / item_size)
        return false;
    size_t grown = LAP_MAX(*capacity, 8);
    while (grown < needed)
        grown *= 2;
    void *block;
    memcpy(&block, items, sizeof block);
    block = resize(allocator, block, grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
