/* One encoder's spans and stamps, from its first scope until its results are in. */
#ifndef LAP_BATCH_H
#define LAP_BATCH_H

#include "frames/submits.h"
#include "profiler/hooks.h"
#include "profiler/pool.h"

/* Where a span's stamps are among the batch's: page index × LAP_PAGE_SLOTS + slot in the page. */
typedef struct lap_positions {
    uint32_t begin, end;
} lap_positions;

/* Slots are written in order, so the written ones are the first `used` of each page. */
typedef struct lap_page_use {
    lap_page *page;
    uint32_t used;
} lap_page_use;

typedef enum lap_stage {
    LAP_AWAITING_FENCE,   /* Stands for a submit at the fence detail, and has no stamps. */
    LAP_AWAITING_WORK,    /* To be resolved once its work is done. */
    LAP_AWAITING_RESOLVE, /* To be copied once that resolve is done. */
    LAP_AWAITING_STAMPS   /* Being mapped. */
} lap_stage;

/* The slice of a pass that is open, while the dispatches detail is splitting it. */
typedef enum lap_slice_state {
    LAP_NO_SLICE,
    LAP_EMPTY_SLICE,
    LAP_FULL_SLICE
} lap_slice_state;

typedef struct lap_batch {
    /* The arrays here keep their memory from one use to the next. */
    lap_encoded encoded;
    LAP_ARRAY(lap_positions) positions;
    LAP_ARRAY(lap_page_use) pages;
    struct lap_batch *next;

    uint64_t number;       /* Rises from 1 as batches begin, and is given anew at the submit. */
    int32_t open;          /* The innermost open span, or -1. */
    int32_t pass;          /* The open pass's span, or -1. */
    lap_slice_state slice; /* Of that pass. */
    uint32_t depth;
    uint32_t unrecorded_depth; /* Scopes that are open but got no span. */
    bool in_unrecorded_pass;
    uint32_t stamps_left;
    uint32_t lap_end;  /* The position at which the next lap begins, or LAP_NO_SLOT. */
    const char *label; /* Its command buffer's, or NULL. */
    lap_readback *readback;
    bool finished;
    bool late; /* Its stamps are fetched once its work is done, not in its own commands. */
    bool holds_pages;

    /* From its submit on. */
    lap_stage stage;
    lap_pending pending;
    bool start_unknown; /* Another submit was under way, or the one before has no fence. */
    gpulap_ticket ticket;
} lap_batch;

/* These two need the profiler's lock. NULL when out of memory. */
lap_batch *lap_batch_take(gpulap_profiler *profiler);
void lap_batch_return(gpulap_profiler *profiler, lap_batch *batch);

/* With the profiler's lock. */
void lap_batch_return_pages(gpulap_profiler *profiler, lap_batch *batch);
void lap_batch_free(gpulap_profiler *profiler, lap_batch *batch);

/* The position of the first of `count` neighbouring slots, all of which the caller must have
 * written; or LAP_NO_SLOT. Without the profiler's lock. */
uint32_t lap_batch_take_slots(gpulap_profiler *profiler, lap_batch *batch, uint32_t count);

static inline lap_page *lap_batch_page(const lap_batch *batch, uint32_t position) {
    return batch->pages.items[position / LAP_PAGE_SLOTS].page;
}

static inline uint32_t lap_batch_slot(const lap_batch *batch, uint32_t position) {
    return lap_batch_page(batch, position)->first + position % LAP_PAGE_SLOTS;
}

/* One more than the last position in use. */
uint32_t lap_batch_extent(const lap_batch *batch);

/* These encode the way from the written slots, and no others, to the batch's map buffer: in two
 * steps, or in one. */
void lap_batch_resolve_slots(lap_backend *backend, const lap_batch *batch, void *encoder);
void lap_batch_copy(lap_backend *backend, const lap_batch *batch, void *encoder);
void lap_batch_resolve(lap_backend *backend, const lap_batch *batch, void *encoder);

void lap_batch_map(lap_backend *backend, const lap_batch *batch);

#endif
