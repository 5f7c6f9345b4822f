/* Tells which buffer ranges and textures a dispatch or a render pass has bound already, so that
 * each counts once (LAP_BUFFER_BYTES). One thread at a time. */
#ifndef LAP_WATCH_BOUND_SET_H
#define LAP_WATCH_BOUND_SET_H

#include "timeline/workload.h"

/* A range of a buffer, or a texture. Equal keys are one binding. */
typedef struct lap_bound {
    uint64_t key;   /* A hash of the object, and of the range. */
    uint64_t bytes; /* 0 if they are not known. */
    bool texture;
} lap_bound;

/* Starts empty when zeroed. It lies on the heap, and keeps its memory when it is emptied. */
typedef struct lap_bound_set {
    struct lap_bound_slot *slots;
    size_t count, capacity;
    uint64_t turn;
    size_t few_count;
    uint64_t few[8]; /* Keys that lap_count_bound keeps here, until the slots are needed. */
} lap_bound_set;

/* Whether the key is new. Without memory it is not, which makes the work's bound bytes unknown. */
bool lap_first_binding(lap_bound_set *set, lap_workload *work, uint64_t key);

/* Adds the bytes of those that are new to the work. */
void lap_count_bounds(lap_bound_set *set, lap_workload *work, const lap_bound *bounds,
                      size_t count);

/* The same for one. A dispatch seldom has more than a few, and so needs no table. */
static inline void lap_count_bound(lap_bound_set *set, lap_workload *work, lap_bound bound) {
    if (set->count > 0 || set->few_count == LAP_COUNT(set->few) || !bound.bytes) {
        /* A copy, so that the usual case can keep the binding in registers. */
        lap_count_bounds(set, work, &(lap_bound){bound.key, bound.bytes, bound.texture}, 1);
        return;
    }
    for (size_t index = 0; index < set->few_count; index++)
        if (set->few[index] == bound.key)
            return;
    set->few[set->few_count++] = bound.key;
    lap_add_once(work, bound.texture ? LAP_TEXTURE_BYTES : LAP_BUFFER_BYTES,
                 LAP_MIN(bound.bytes, LAP_MAX_AMOUNT + 1));
}

static inline void lap_empty_bound_set(lap_bound_set *set) {
    set->count = set->few_count = 0;
    set->turn++;
}

void lap_bound_set_free(lap_bound_set *set);

#endif
