/* Makes an allocation for the largest transient left, then fills each gap in its timeline with the
 * largest that fits there, until none does. No allocation ever grows. */
#include "graph/planning.h"

/* A search can be made to visit every transient in a gap. Giving up past this many steps for each
 * transient keeps compiling near-linear; ordinary graphs take a few dozen. */
enum {
    STEPS_EACH = 512
};

/* Sums up a range of the unplaced transients, which lie in order of first use. */
typedef struct subtree {
    uint32_t largest, soonest_end;
} subtree;

/* Transients that start within a gap, and the place in the schedule that they must end before. */
typedef struct gap {
    uint32_t begin, end, deadline;
} gap;

typedef struct packing {
    const lap_family *family;
    subtree *tree;
    uint32_t leaves;
    uint32_t *positions;
    uint64_t steps;
    gap gap;
    uint32_t found;
} packing;

static subtree join(subtree a, subtree b) {
    return (subtree){LAP_MIN(a.largest, b.largest), LAP_MIN(a.soonest_end, b.soonest_end)};
}

static void plant(const packing *state) {
    const lap_family *family = state->family;
    for (uint32_t at = 0; at < state->leaves; at++)
        state->tree[state->leaves + at] = (subtree){LAP_NONE, LAP_NONE};
    for (uint32_t at = 0; at < family->count; at++) {
        uint32_t transient = family->by_first_use[at].item;
        state->positions[transient] = at;
        state->tree[state->leaves + at] = (subtree){transient, family->lifetimes[transient].last};
    }
    for (size_t at = state->leaves; --at > 0;)
        state->tree[at] = join(state->tree[2 * at], state->tree[2 * at + 1]);
}

static void take(const packing *state, uint32_t transient) {
    size_t at = state->leaves + state->positions[transient];
    state->tree[at] = (subtree){LAP_NONE, LAP_NONE};
    while (at /= 2)
        state->tree[at] = join(state->tree[2 * at], state->tree[2 * at + 1]);
}

static void search_run(packing *state, size_t at) {
    subtree here = state->tree[at];
    state->steps++;
    if (here.largest >= state->found || here.soonest_end >= state->gap.deadline)
        return;
    if (state->family->lifetimes[here.largest].last < state->gap.deadline) {
        state->found = here.largest;
        return;
    }
    size_t likelier = 2 * at + (state->tree[2 * at].largest != here.largest);
    search_run(state, likelier);
    search_run(state, likelier ^ 1);
}

static uint32_t largest_in_gap(packing *state) {
    state->found = LAP_NONE;
    for (size_t begin = state->leaves + state->gap.begin, end = state->leaves + state->gap.end;
         begin < end; begin /= 2, end /= 2) {
        if (begin % 2)
            search_run(state, begin++);
        if (end % 2)
            search_run(state, --end);
    }
    return state->found;
}

/* The first position in the gap whose transient starts after this one ends. */
static uint32_t first_after(const packing *state, uint32_t transient) {
    const lap_family *family = state->family;
    uint32_t low = state->positions[transient] + 1, high = state->gap.end;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (family->by_first_use[middle].key >> 32 > family->lifetimes[transient].last)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void fill_allocation(packing *state, gap *gaps, uint32_t *owners) {
    uint32_t owner = state->tree[1].largest;
    size_t count = 0;
    gaps[count++] = (gap){0, state->family->count, LAP_NONE};
    while (count && state->steps <= (uint64_t)STEPS_EACH * state->family->count) {
        gap around = state->gap = gaps[--count];
        uint32_t transient = largest_in_gap(state);
        if (transient == LAP_NONE)
            continue;
        owners[transient] = owner;
        take(state, transient);
        gaps[count++] = (gap){first_after(state, transient), around.end, around.deadline};
        gaps[count++] = (gap){around.begin, state->positions[transient],
                              state->family->lifetimes[transient].first};
    }
}

uint64_t lap_place_largest_first(lap_planning *planning, const lap_family *family,
                                 uint32_t *owners) {
    packing state = {.family = family, .leaves = 2};
    while (state.leaves < family->count)
        state.leaves *= 2;
    state.tree = LAP_SCRATCH(planning, (size_t)2 * state.leaves, subtree);
    state.positions = LAP_SCRATCH(planning, family->count, uint32_t);
    gap *gaps = LAP_SCRATCH(planning, family->count + 1, gap);
    if (planning->starved)
        return UINT64_MAX;
    plant(&state);
    uint64_t total = 0;
    while (state.tree[1].largest != LAP_NONE) {
        total += family->transients[state.tree[1].largest].bytes;
        fill_allocation(&state, gaps, owners);
        if (state.steps > (uint64_t)STEPS_EACH * family->count)
            return UINT64_MAX;
    }
    return total;
}
