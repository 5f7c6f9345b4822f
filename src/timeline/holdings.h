/* A program's buffers and textures, as a frame reports them. frames/ledger.h keeps the books. */
#ifndef LAP_TIMELINE_HOLDINGS_H
#define LAP_TIMELINE_HOLDINGS_H

#include "base/memory.h"

enum {
    LAP_MAX_ACCOUNTS = 1024
};

/* The first two hold memory. Encoders, passes and command buffers are not objects here. */
typedef enum lap_object_kind {
    LAP_OBJECT_BUFFER,
    LAP_OBJECT_TEXTURE,
    LAP_OBJECT_PIPELINE,
    LAP_OBJECT_SHADER,
    LAP_OBJECT_BIND_GROUP, /* Or a descriptor set. */
    LAP_OBJECT_OTHER,      /* Views, samplers, layouts, query sets, bundles and the like. */
    LAP_OBJECT_KIND_COUNT
} lap_object_kind;

/* In the plural, as recordings and reports spell them. */
extern const char *const lap_object_kind_names[LAP_OBJECT_KIND_COUNT];

/* The buffers, or the textures, of one label. Its figures are totals, not changes. */
typedef struct lap_account {
    const char *label; /* Interned. Empty for objects that have none. */
    lap_object_kind kind;
    uint64_t bytes, objects; /* Created, and not destroyed. */
    uint64_t dropped_bytes;  /* The part of that which JavaScript let go without destroy(). */
    uint64_t created;        /* Since the start. */
} lap_account;
typedef LAP_ARRAY(lap_account) lap_accounts;

/* Replaces the one of its label and kind, or adds it if there is room. False when out of memory. */
bool lap_set_account(lap_accounts *accounts, const lap_account *account,
                     const gpulap_allocator *allocator);

/* Zeroed, it says that objects were not watched. */
typedef struct lap_holdings {
    uint32_t watched;                        /* 1 or 0. */
    uint32_t created[LAP_OBJECT_KIND_COUNT]; /* In this frame. */
    uint64_t bytes, dropped_bytes;           /* Of all accounts, as the frame ended. */
    uint64_t peak_bytes;                     /* The most that `bytes` has been since the start. */
} lap_holdings;

#endif
