#include "profiler/batch.h"

#include "frames/delivery.h"
#include "profiler/profiler.h"

lap_batch *lap_batch_take(gpulap_profiler *profiler) {
    lap_batch *batch = profiler->free_batches;
    if (batch)
        profiler->free_batches = batch->next;
    else
        batch = lap_allocate(&profiler->frames.options.allocator, sizeof *batch);
    if (!batch)
        return NULL;
    *batch = (lap_batch){.encoded = {.spans = batch->encoded.spans,
                                     .workloads = batch->encoded.workloads,
                                     .runs = batch->encoded.runs},
                         .positions = batch->positions,
                         .pages = batch->pages,
                         .stamps_left = UINT32_MAX,
                         .open = -1,
                         .pass = -1,
                         .lap_end = LAP_NO_SLOT,
                         .holds_pages = true};
    batch->encoded.spans.count = batch->positions.count = batch->pages.count = 0;
    batch->encoded.workloads.count = 0;
    return batch;
}

void lap_batch_return_pages(gpulap_profiler *profiler, lap_batch *batch) {
    for (size_t index = 0; batch->holds_pages && index < batch->pages.count; index++)
        lap_return_page(&profiler->pool, batch->pages.items[index].page);
    batch->holds_pages = false;
}

void lap_batch_return(gpulap_profiler *profiler, lap_batch *batch) {
    lap_batch_return_pages(profiler, batch);
    lap_frames_drop_runs(&profiler->frames, &batch->encoded.runs, GPULAP_REASON_DROPPED);
    lap_empty_runs(&batch->encoded.runs);
    if (batch->readback)
        lap_return_readback(&profiler->pool, batch->readback);
    batch->next = profiler->free_batches;
    profiler->free_batches = batch;
}

void lap_batch_free(gpulap_profiler *profiler, lap_batch *batch) {
    const gpulap_allocator *allocator = &profiler->frames.options.allocator;
    lap_free(allocator, batch->encoded.spans.items);
    lap_free(allocator, batch->encoded.workloads.items);
    lap_free(allocator, batch->positions.items);
    lap_free(allocator, batch->pages.items);
    lap_free(allocator, batch->encoded.runs.items);
    lap_free(allocator, batch);
}

uint32_t lap_batch_take_slots(gpulap_profiler *profiler, lap_batch *batch, uint32_t count) {
    if (count > batch->stamps_left)
        return LAP_NO_SLOT;
    batch->stamps_left -= count;
    size_t pages = batch->pages.count;
    if (pages == 0 || batch->pages.items[pages - 1].used + count > LAP_PAGE_SLOTS) {
        if (!LAP_RESERVE(&profiler->frames.options.allocator, batch->pages, pages + 1))
            return LAP_NO_SLOT;
        lap_lock(&profiler->frames.mutex);
        lap_page *page = lap_take_page(&profiler->pool);
        lap_unlock(&profiler->frames.mutex);
        if (!page) {
            lap_log_once(&profiler->frames, LAP_LOG_SLOTS);
            return LAP_NO_SLOT;
        }
        batch->pages.items[batch->pages.count++] = (lap_page_use){page, 0};
    }
    uint32_t position = lap_batch_extent(batch);
    batch->pages.items[batch->pages.count - 1].used += count;
    return position;
}

uint32_t lap_batch_extent(const lap_batch *batch) {
    uint32_t pages = (uint32_t)batch->pages.count;
    return pages ? (pages - 1) * LAP_PAGE_SLOTS + batch->pages.items[pages - 1].used : 0;
}

void lap_batch_resolve_slots(lap_backend *backend, const lap_batch *batch, void *encoder) {
    const lap_page_use *pages = batch->pages.items;
    const lap_readback *readback = batch->readback;
    for (uint32_t first = 0, next; first < batch->pages.count; first = next) {
        const lap_page *page = pages[first].page;
        uint32_t slots = pages[first].used;
        for (next = first + 1; next < batch->pages.count && pages[next].page->set == page->set &&
                               pages[next].page->first == page->first + slots;
             next++)
            slots += pages[next].used;
        backend->call->resolve(backend, encoder, page->set, page->first, slots,
                               readback->resolve_buffer, sizeof(uint64_t) * LAP_PAGE_SLOTS * first);
    }
}

void lap_batch_copy(lap_backend *backend, const lap_batch *batch, void *encoder) {
    backend->call->copy(backend, encoder, batch->readback->resolve_buffer,
                        batch->readback->map_buffer, lap_batch_extent(batch) * sizeof(uint64_t));
}

void lap_batch_resolve(lap_backend *backend, const lap_batch *batch, void *encoder) {
    lap_batch_resolve_slots(backend, batch, encoder);
    lap_batch_copy(backend, batch, encoder);
}

void lap_batch_map(lap_backend *backend, const lap_batch *batch) {
    lap_signal_arm(batch->readback->signal);
    backend->call->map(backend, batch->readback->map_buffer,
                       lap_batch_extent(batch) * sizeof(uint64_t), batch->readback->signal);
}
