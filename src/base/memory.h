/* Allocation through the user's allocator, and growable arrays. */
#ifndef LAP_BASE_MEMORY_H
#define LAP_BASE_MEMORY_H

#include <gpulap/base.h>

#define LAP_COUNT(array) (sizeof(array) / sizeof(array)[0])
#define LAP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LAP_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Zeroed, or NULL. */
void *lap_allocate(const gpulap_allocator *allocator, size_t size);
void lap_free(const gpulap_allocator *allocator, void *block);

/* Starts empty when zeroed, and never shrinks: in steady use it stops allocating. */
#define LAP_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

bool lap_grow(const gpulap_allocator *allocator, void *items, size_t *capacity, size_t needed,
              size_t item_size);

/* Makes room for `needed` items in all. False, with the array unchanged, when out of memory. */
#define LAP_RESERVE(allocator, array, needed)                                                      \
    ((needed) <= (array).capacity ||                                                               \
     lap_grow(allocator, &(array).items, &(array).capacity, needed, sizeof *(array).items))

/* A new, uninitialised last item, or NULL. */
#define LAP_PUSH(allocator, array)                                                                 \
    (LAP_RESERVE(allocator, array, (array).count + 1) ? &(array).items[(array).count++] : NULL)

#endif
