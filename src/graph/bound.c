/* The least memory that any placement can take for one order.
 *
 * Within a family, that is the sum over k of the largest k-th biggest transient ever live at once.
 * Adding transients from the largest down, the one that first makes k live at once is that term. */
#include "graph/planning.h"

/* A tree over the schedule. A leaf holds the change in the number of live transients there. */
typedef struct stretch {
    int32_t change, peak;
} stretch;

static bool refresh(stretch *tree, size_t at) {
    stretch left = tree[2 * at], right = tree[2 * at + 1], old = tree[at];
    tree[at] = (stretch){left.change + right.change, LAP_MAX(left.peak, left.change + right.peak)};
    return tree[at].change != old.change || tree[at].peak != old.peak;
}

static void add_lifetime(stretch *tree, size_t leaves, lap_lifetime life, int32_t amount) {
    size_t begin = leaves + life.first, end = leaves + life.last + 1;
    tree[begin].peak = tree[begin].change += amount;
    tree[end].peak = tree[end].change -= amount;
    for (begin /= 2, end /= 2; begin != end; begin /= 2, end /= 2) {
        refresh(tree, begin);
        refresh(tree, end);
    }
    while (begin && refresh(tree, begin))
        begin /= 2;
}

static void find_lifetimes(const lap_planning *planning, const lap_layout *layout) {
    for (uint32_t transient = 0; transient < planning->transient_count; transient++)
        layout->lifetimes[transient].first = LAP_NONE;
    for (uint32_t place = 0; place < planning->scheduled_count; place++) {
        uint32_t node = layout->order[place];
        for (uint32_t at = planning->first_touched[node]; at < planning->first_touched[node + 1];
             at++) {
            lap_lifetime *life = &layout->lifetimes[planning->touched[at]];
            *life = (lap_lifetime){LAP_MIN(life->first, place), place};
        }
    }
}

bool lap_bound(lap_planning *planning, lap_layout *layout) {
    size_t mark = planning->scratch.count, leaves = 2;
    while (leaves <= planning->scheduled_count)
        leaves *= 2;
    stretch *tree = LAP_SCRATCH(planning, 2 * leaves, stretch);
    if (planning->starved)
        return false;
    find_lifetimes(planning, layout);
    for (uint32_t begin = 0, end; begin < planning->transient_count; begin = end) {
        end = lap_family_end(planning, begin);
        uint32_t resource = planning->transients[begin].resource;
        uint64_t *bound = &layout->bounds[planning->model->resources.items[resource].kind];
        for (uint32_t transient = begin; transient < end; transient++) {
            int32_t peak = tree[1].peak;
            add_lifetime(tree, leaves, layout->lifetimes[transient], 1);
            if (tree[1].peak > peak)
                *bound += planning->transients[transient].bytes;
        }
        /* Undoing costs a small family less than clearing the tree would. */
        for (uint32_t transient = begin; transient < end && end < planning->transient_count;
             transient++)
            add_lifetime(tree, leaves, layout->lifetimes[transient], -1);
    }
    return lap_drop_scratch(planning, mark);
}
