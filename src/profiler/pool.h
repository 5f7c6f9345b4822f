/* Query slots and readback buffers, made on demand and reused. Not thread-safe. */
#ifndef LAP_POOL_H
#define LAP_POOL_H

#include "base/memory.h"
#include "profiler/backend.h"

enum {
    /* A page's stamps fill a multiple of 256 bytes, as the offset of a resolve must be. */
    LAP_PAGE_SLOTS = 128,
    LAP_SET_SLOTS = 4096,
    LAP_SET_PAGES = LAP_SET_SLOTS / LAP_PAGE_SLOTS,
    /* Half of what some devices allow the whole process. */
    LAP_MAX_SETS = 16
};

typedef struct lap_slot {
    uint64_t seen;      /* What was last read from it. */
    uint64_t unread_by; /* The number of a batch that may have written it since, or 0. */
} lap_slot;

typedef struct lap_page {
    void *set;
    uint32_t first;
    bool abandoned; /* By an encoder that may yet be submitted, and then write to it. */
    struct lap_page *next;
    lap_slot slots[LAP_PAGE_SLOTS];
} lap_page;

typedef struct lap_readback {
    void *resolve_buffer, *map_buffer;
    uint32_t slots;
    uint64_t *seen;  /* What was last read from each position. */
    int64_t seen_ns; /* When that had come. */
    uint64_t latest; /* The greatest tick that came then. */
    lap_signal *signal;
    struct lap_readback *next;
} lap_readback;

typedef struct lap_pool {
    lap_backend *backend;
    const gpulap_allocator *allocator;
    lap_page *sets[LAP_MAX_SETS];
    size_t set_count, set_limit;
    lap_page *free_pages, *last_free_page; /* A queue, which keeps neighbours together. */
    lap_readback *readbacks, *free_readbacks;
    size_t readback_count;
    lap_signals *signals;
} lap_pool;

/* False when out of memory. Call lap_pool_free either way. */
bool lap_pool_init(lap_pool *pool, lap_backend *backend, const gpulap_allocator *allocator,
                   size_t readbacks);
void lap_pool_free(lap_pool *pool);

/* Makes sure of a free page, adding a query set if need be. */
bool lap_pool_has_page(lap_pool *pool);

/* NULL when there is none. */
lap_page *lap_take_page(lap_pool *pool);
lap_readback *lap_take_readback(lap_pool *pool);

void lap_return_page(lap_pool *pool, lap_page *page);
void lap_return_readback(lap_pool *pool, lap_readback *readback);

/* Gives it buffers for this many slots. False on refusal. */
bool lap_size_readback(lap_pool *pool, lap_readback *readback, uint32_t slots);

/* Lets go of its buffers, which must not be used again. */
void lap_empty_readback(lap_pool *pool, lap_readback *readback);

#endif
