#include "profiler/pool.h"

bool lap_pool_init(lap_pool *pool, lap_backend *backend, const gpulap_allocator *allocator,
                   size_t readbacks) {
    *pool = (lap_pool){
        .backend = backend,
        .allocator = allocator,
        .set_limit = LAP_MAX_SETS,
        .readbacks = lap_allocate(allocator, readbacks * sizeof *pool->readbacks),
        .signals = lap_signals_create(readbacks),
    };
    if (!pool->readbacks || !pool->signals)
        return false;
    pool->readback_count = readbacks;
    for (size_t index = readbacks; index-- > 0;) {
        pool->readbacks[index].signal = &pool->signals->items[index];
        lap_return_readback(pool, &pool->readbacks[index]);
    }
    return true;
}

void lap_pool_free(lap_pool *pool) {
    for (size_t index = 0; index < pool->readback_count; index++)
        lap_empty_readback(pool, &pool->readbacks[index]);
    for (size_t index = 0; index < pool->set_count; index++) {
        pool->backend->call->release(pool->backend, LAP_QUERY_SET, pool->sets[index]->set);
        lap_free(pool->allocator, pool->sets[index]);
    }
    lap_free(pool->allocator, pool->readbacks);
    lap_signals_release(pool->signals);
}

bool lap_pool_has_page(lap_pool *pool) {
    if (pool->free_pages || pool->set_count == pool->set_limit)
        return pool->free_pages != NULL;
    lap_page *pages = lap_allocate(pool->allocator, LAP_SET_PAGES * sizeof *pages);
    if (!pages)
        return false;
    void *set = pool->backend->call->create(pool->backend, LAP_QUERY_SET, LAP_SET_SLOTS);
    if (!set) {
        /* A refusal can lose the device, so one is enough. */
        pool->set_limit = pool->set_count;
        lap_free(pool->allocator, pages);
        return false;
    }
    pool->sets[pool->set_count++] = pages;
    for (uint32_t index = 0; index < LAP_SET_PAGES; index++) {
        pages[index].set = set;
        pages[index].first = index * LAP_PAGE_SLOTS;
        lap_return_page(pool, &pages[index]);
    }
    return true;
}

lap_page *lap_take_page(lap_pool *pool) {
    if (!lap_pool_has_page(pool))
        return NULL;
    lap_page *page = pool->free_pages;
    pool->free_pages = page->next;
    return page;
}

void lap_return_page(lap_pool *pool, lap_page *page) {
    page->next = NULL;
    if (pool->free_pages)
        pool->last_free_page->next = page;
    else
        pool->free_pages = page;
    pool->last_free_page = page;
}

lap_readback *lap_take_readback(lap_pool *pool) {
    lap_readback *readback = pool->free_readbacks;
    if (readback)
        pool->free_readbacks = readback->next;
    return readback;
}

void lap_return_readback(lap_pool *pool, lap_readback *readback) {
    readback->next = pool->free_readbacks;
    pool->free_readbacks = readback;
}

void lap_empty_readback(lap_pool *pool, lap_readback *readback) {
    if (readback->resolve_buffer)
        pool->backend->call->release(pool->backend, LAP_RESOLVE_BUFFER, readback->resolve_buffer);
    if (readback->map_buffer)
        pool->backend->call->release(pool->backend, LAP_MAP_BUFFER, readback->map_buffer);
    lap_free(pool->allocator, readback->seen);
    *readback = (lap_readback){.signal = readback->signal};
}

bool lap_size_readback(lap_pool *pool, lap_readback *readback, uint32_t slots) {
    if (slots <= readback->slots)
        return true;
    lap_empty_readback(pool, readback);
    uint32_t size = LAP_PAGE_SLOTS;
    while (size < slots)
        size *= 2;
    uint32_t bytes = size * sizeof(uint64_t);
    readback->seen = lap_allocate(pool->allocator, bytes);
    readback->resolve_buffer =
        pool->backend->call->create(pool->backend, LAP_RESOLVE_BUFFER, bytes);
    readback->map_buffer = pool->backend->call->create(pool->backend, LAP_MAP_BUFFER, bytes);
    bool made = readback->seen && readback->resolve_buffer && readback->map_buffer;
    readback->slots = made ? size : 0;
    return made;
}
