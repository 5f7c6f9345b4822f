/* Keeps account of a watched program's objects, sampled frame or not. Any thread, with or without
 * the frames' lock. Only a label that is new allocates. */
#ifndef LAP_FRAMES_LEDGER_H
#define LAP_FRAMES_LEDGER_H

#include "base/names.h"
#include "timeline/frame.h"

/* A buffer's or texture's entry, for the front end to keep with it. Zeroed, it is none. */
typedef struct lap_holding {
    uint64_t bytes;
    uint32_t account; /* From 1. */
} lap_holding;

typedef struct lap_ledger {
    const gpulap_allocator *allocator;
    lap_names *names;
    lap_mutex mutex;
    lap_holdings totals; /* A front end that reports every object sets `watched`. */
    LAP_ARRAY(struct lap_kept_account) accounts;
    uint16_t slots[2 * LAP_MAX_ACCOUNTS];
    bool changed, restates;
} lap_ledger;

/* *ledger must be zeroed. */
void lap_ledger_init(lap_ledger *ledger, lap_names *names, const gpulap_allocator *allocator);
void lap_ledger_free(lap_ledger *ledger);

/* Objects that hold no memory. */
void lap_ledger_count(lap_ledger *ledger, lap_object_kind kind, uint32_t created);

/* A new buffer or texture. Once eight labels differ only in their digits, further ones share an
 * account such as "chunk #". */
lap_holding lap_ledger_add(lap_ledger *ledger, lap_object_kind kind, lap_label label,
                           uint64_t bytes);
void lap_ledger_relabel(lap_ledger *ledger, lap_holding *holding, lap_label label);
void lap_ledger_resize(lap_ledger *ledger, lap_holding *holding, uint64_t bytes);

/* It was destroyed, or its last reference released. Zeroes the holding, so twice is harmless. */
void lap_ledger_remove(lap_ledger *ledger, lap_holding *holding);

/* JavaScript collected it without a destroy(). When its memory is freed is the browser's affair, so
 * its bytes stay. Zeroes the holding. */
void lap_ledger_drop(lap_ledger *ledger, lap_holding *holding);

/* Says that some memory went unseen, so that no later frame has totals. */
void lap_ledger_give_up(lap_ledger *ledger);

/* As a frame ends: gives it the totals, and the accounts that changed. `frame` is NULL if it is not
 * kept. Unless it is `wanted` it may reach nobody, so the next frame gets every account. */
void lap_ledger_close_frame(lap_ledger *ledger, lap_frame *frame, bool wanted);

/* The same for a frame that has other names, and another allocator, than the ledger. */
void lap_ledger_close_foreign_frame(lap_ledger *ledger, lap_frame *frame, bool wanted,
                                    lap_names *names, const gpulap_allocator *allocator);

#endif
