/* A lease is a page of slots and a buffer to resolve them into, set aside for an encoder that is
 * yet to come. With one, TypeScript can stamp and resolve that encoder's passes, two slots each and
 * in order, and tell the profiler of them later. */
#include "profiler/recorder.h"
#include "web/wasm.h"
#include "web/watching.h"

typedef struct lease {
    void *set;
    uint32_t first, slots;
    void *buffer;
    lap_page *page;
    lap_readback *readback;
} lease;

/* It lasts until the next call. NULL if there is none to be had. */
LAP_EXPORT(const lease *, takeLease, void) {
    static lease taken;
    lap_pool *pool = &lap_web_profiler->pool;
    lap_readback *readback = lap_take_readback(pool);
    if (!readback)
        return NULL;
    lap_page *page = lap_size_readback(pool, readback, LAP_PAGE_SLOTS) ? lap_take_page(pool) : NULL;
    if (!page) {
        lap_return_readback(pool, readback);
        return NULL;
    }
    taken =
        (lease){page->set, page->first, LAP_PAGE_SLOTS, readback->resolve_buffer, page, readback};
    return &taken;
}

static bool adopt(lap_batch *batch, lap_page *page, lap_readback *readback) {
    if (!batch->readback ||
        !LAP_RESERVE(&lap_web_profiler->frames.options.allocator, batch->pages, 1))
        return false;
    lap_return_readback(&lap_web_profiler->pool, batch->readback);
    batch->readback = readback;
    batch->pages.items[batch->pages.count++] = (lap_page_use){page, 0};
    /* Its passes have their stamps, so it can be no part of a reference frame. */
    batch->encoded.thinning.on = false;
    return true;
}

/* Before beginPass, for a pass that was stamped after `used` of the lease's slots. */
LAP_EXPORT(void, useLease, void *encoder, lap_page *page, lap_readback *readback, uint32_t used) {
    lap_pool *pool = &lap_web_profiler->pool;
    lap_recorder to;
    bool started = lap_start_recorder(&to, lap_web_profiler, encoder, used == 0);
    if (used == 0 && !(started && adopt(to.batch, page, readback))) {
        /* The encoder will still write to the buffer. */
        lap_empty_readback(pool, readback);
        lap_return_readback(pool, readback);
        lap_return_page(pool, page);
    }
    if (!started)
        return;
    if (to.batch->pages.count > 0)
        to.batch->pages.items[0].used = used;
    else if (to.batch->encoded.unstamped == GPULAP_MEASURED)
        to.batch->encoded.unstamped = GPULAP_REASON_DROPPED;
    lap_stop_recorder(&to);
}
