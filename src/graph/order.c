/* List scheduling: of the nodes that are ready, each ordering takes the one with the least key. */
#include "graph/planning.h"

#define ZERO_KEY (UINT64_C(1) << 63)

/* A transient's users that have not run. With one left, `mixed` is that node. */
typedef struct users {
    uint32_t count, mixed;
} users;

typedef struct scheduler {
    const lap_planning *planning;
    lap_ordering ordering;
    lap_keyed_heap ready;
    uint32_t *waiting; /* For how many nodes. */
    bool *done;
    uint32_t *rank;  /* The depth in waves; on demand, the place in a depth-first order. */
    int64_t *growth; /* The bytes that running a node would bring to life, less those it ends. */
    users *users;
} scheduler;

bool lap_link_followers(lap_planning *planning) {
    uint32_t *first = LAP_SCRATCH(planning, planning->node_count + 2, uint32_t);
    planning->followers = LAP_SCRATCH(planning, planning->edges.count, uint32_t);
    if (planning->starved)
        return false;
    for (size_t edge = 0; edge < planning->edges.count; edge++)
        first[planning->edges.items[edge].from + 2]++;
    for (uint32_t node = 0; node < planning->node_count; node++)
        first[node + 2] += first[node + 1];
    for (uint32_t node = 0; node < planning->node_count; node++)
        for (uint32_t edge = planning->first_edge[node]; edge < planning->first_edge[node + 1];
             edge++)
            planning->followers[first[planning->edges.items[edge].from + 1]++] = node;
    planning->first_follower = first;
    return true;
}

static bool is_sink(const lap_planning *planning, uint32_t node) {
    for (uint32_t at = planning->first_follower[node]; at < planning->first_follower[node + 1];
         at++)
        if (!planning->culled[planning->followers[at]])
            return false;
    return !planning->culled[node];
}

/* Ranks each node just after all that it needs, starting from the nodes that nothing follows. */
static void rank_depth_first(const scheduler *state) {
    const lap_planning *planning = state->planning;
    lap_keyed *stack = planning->spare; /* A node, and its next edge. */
    uint32_t ranked = 0;
    for (uint32_t sink = 0; sink < planning->node_count; sink++) {
        size_t depth = 0;
        if (is_sink(planning, sink))
            stack[depth++] = (lap_keyed){planning->first_edge[sink], sink};
        while (depth) {
            lap_keyed *top = &stack[depth - 1];
            if (top->key == planning->first_edge[top->item + 1]) {
                state->rank[top->item] = ++ranked;
                depth--;
                continue;
            }
            uint32_t from = planning->edges.items[top->key++].from;
            if (!state->rank[from] && !planning->culled[from])
                stack[depth++] = (lap_keyed){planning->first_edge[from], from};
        }
    }
}

static void weigh_nodes(const scheduler *state) {
    const lap_planning *planning = state->planning;
    for (uint32_t node = 0; node < planning->node_count; node++)
        for (uint32_t at = planning->first_touched[node]; at < planning->first_touched[node + 1];
             at++) {
            users *left = &state->users[planning->touched[at]];
            if (left->count++ == 0)
                state->growth[node] += (int64_t)planning->transients[planning->touched[at]].bytes;
            left->mixed ^= node;
        }
    for (uint32_t transient = 0; transient < planning->transient_count; transient++)
        if (state->users[transient].count == 1)
            state->growth[state->users[transient].mixed] -=
                (int64_t)planning->transients[transient].bytes;
}

static void make_ready(scheduler *state, uint32_t node) {
    uint64_t key = state->rank[node];
    if (state->ordering == LAP_ON_DEMAND && state->growth[node] > 0)
        key += ZERO_KEY;
    else if (state->growth)
        key = ZERO_KEY + (uint64_t)state->growth[node];
    lap_heap_push(&state->ready, key, node);
}

/* A node left as a transient's last user now ends it. If it is queued already, it is queued again
 * under the better key. */
static void credit_last_users(scheduler *state, uint32_t node) {
    const lap_planning *planning = state->planning;
    for (uint32_t at = planning->first_touched[node]; at < planning->first_touched[node + 1];
         at++) {
        users *left = &state->users[planning->touched[at]];
        left->mixed ^= node;
        if (--left->count != 1)
            continue;
        state->growth[left->mixed] -= (int64_t)planning->transients[planning->touched[at]].bytes;
        if (!state->waiting[left->mixed])
            make_ready(state, left->mixed);
    }
}

static void release_followers(scheduler *state, uint32_t node) {
    const lap_planning *planning = state->planning;
    for (uint32_t at = planning->first_follower[node]; at < planning->first_follower[node + 1];
         at++) {
        uint32_t follower = planning->followers[at];
        if (planning->culled[follower])
            continue;
        if (state->ordering == LAP_IN_WAVES)
            state->rank[follower] = LAP_MAX(state->rank[follower], state->rank[node] + 1);
        if (--state->waiting[follower] == 0)
            make_ready(state, follower);
    }
}

static uint32_t schedule(scheduler *state, uint32_t *order) {
    const lap_planning *planning = state->planning;
    for (uint32_t node = 0; node < planning->node_count; node++) {
        if (planning->culled[node])
            continue;
        for (uint32_t edge = planning->first_edge[node]; edge < planning->first_edge[node + 1];
             edge++)
            state->waiting[node] += !planning->culled[planning->edges.items[edge].from];
        if (!state->waiting[node])
            make_ready(state, node);
    }
    uint32_t count = 0;
    while (state->ready.count) {
        uint32_t node = lap_heap_pop(&state->ready);
        if (state->done[node])
            continue;
        state->done[node] = true;
        order[count++] = node;
        if (state->growth)
            credit_last_users(state, node);
        release_followers(state, node);
    }
    return count;
}

bool lap_order(lap_planning *planning, lap_ordering ordering, uint32_t *order) {
    size_t mark = planning->scratch.count;
    scheduler state = {.planning = planning, .ordering = ordering, .ready.items = planning->keyed};
    state.waiting = LAP_SCRATCH(planning, planning->node_count, uint32_t);
    state.done = LAP_SCRATCH(planning, planning->node_count, bool);
    state.rank = LAP_SCRATCH(planning, planning->node_count, uint32_t);
    if (ordering == LAP_ON_DEMAND || ordering == LAP_THRIFTY) {
        state.growth = LAP_SCRATCH(planning, planning->node_count, int64_t);
        state.users = LAP_SCRATCH(planning, planning->transient_count, users);
    }
    if (planning->starved)
        return false;
    if (state.growth)
        weigh_nodes(&state);
    if (ordering == LAP_ON_DEMAND)
        rank_depth_first(&state);
    bool whole = schedule(&state, order) == planning->scheduled_count;
    if (!whole)
        lap_report_cycle(planning, state.waiting);
    return lap_drop_scratch(planning, mark) && whole;
}
