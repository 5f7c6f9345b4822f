#include "compare/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MATCHED = 256, /* More keep the order of their arrival. */
    MARK_BITS = 512
};

typedef struct portrait {
    uint32_t root;
    const lap_sample *whole;        /* NULL if it has no frame time. */
    bool marks[MARK_BITS];          /* For the name and the stem of each scope in it. */
    const struct portrait *partner; /* Once it is matched. */
} portrait;

typedef struct gallery {
    portrait items[MOST_MATCHED];
    size_t count;
    bool overflows;
} gallery;

typedef struct matching {
    gallery known, arrived;
    double likeness[MOST_MATCHED][MOST_MATCHED];
} matching;

static portrait *portrait_of(gallery *all, uint32_t root) {
    for (size_t index = 0; index < all->count; index++)
        if (all->items[index].root == root)
            return &all->items[index];
    return NULL;
}

/* Adds the run's parts that the gallery lacks. */
static void portray(gallery *all, const lap_evidence *evidence, const lap_run *run) {
    size_t earlier = all->count;
    for (uint32_t scope = 0; scope < run->samples.count; scope++) {
        if (!lap_sample_in(run, scope))
            continue;
        uint32_t root = lap_part_of(evidence, scope);
        portrait *of = portrait_of(all, root);
        if (!of && (all->overflows |= all->count == MOST_MATCHED))
            return;
        if (!of) {
            of = &all->items[all->count++];
            *of = (portrait){.root = root, .whole = lap_sample_in(run, root)};
        }
        if (scope == root || of < all->items + earlier)
            continue;
        of->marks[lap_name_number(evidence->scopes.items[scope].name) % MARK_BITS] = true;
        of->marks[lap_name_number(evidence->scopes.items[scope].stem) % MARK_BITS] = true;
    }
}

static double distance(double a, double b) {
    double apart = fabs(log((a + 1) / (b + 1)));
    return apart / (1 + apart);
}

/* The names of its passes count most, and then the program's. Times and lengths tell twins apart.
 */
static double likeness_of(const portrait *a, const portrait *b) {
    double shared = 0, either = 0;
    for (size_t bit = 0; bit < MARK_BITS; bit++) {
        shared += a->marks[bit] && b->marks[bit];
        either += a->marks[bit] || b->marks[bit];
    }
    double likeness = either > 0 ? 20 * shared / either : 20;
    const lap_sample *one = a->whole, *other = b->whole;
    if (!one || !other)
        return likeness;
    if (one->program && *one->program && one->program == other->program)
        likeness += 4;
    return likeness - distance(one->level.ns, other->level.ns) -
           distance((double)(one->level.count + one->level.warm_up),
                    (double)(other->level.count + other->level.warm_up));
}

/* The most alike first. Of equals, those that came first. */
static void pair_off(matching *all) {
    portrait *arrived = all->arrived.items, *known = all->known.items;
    for (size_t from = 0; from < all->arrived.count; from++)
        for (size_t to = 0; to < all->known.count; to++)
            all->likeness[from][to] = likeness_of(&arrived[from], &known[to]);
    for (size_t left = LAP_MIN(all->arrived.count, all->known.count); left > 0; left--) {
        size_t best_from = 0, best_to = 0;
        double best = -INFINITY;
        for (size_t from = 0; from < all->arrived.count; from++)
            for (size_t to = 0; !arrived[from].partner && to < all->known.count; to++)
                if (!known[to].partner && all->likeness[from][to] > best)
                    best = all->likeness[best_from = from][best_to = to];
        arrived[best_from].partner = &known[best_to];
        known[best_to].partner = &arrived[best_from];
    }
}

/* `moved` gets the new place of each part's root. One with no partner takes the first free number.
 */
static bool place_parts(matching *all, lap_evidence *evidence, uint32_t *moved,
                        gpulap_error *error) {
    unsigned number = 0;
    for (const portrait *each = all->arrived.items; each < all->arrived.items + all->arrived.count;
         each++) {
        uint32_t root = each->partner ? each->partner->root : LAP_FRAME_SCOPE;
        for (bool taken = !each->partner; taken; taken = portrait_of(&all->known, root) != NULL)
            if (++number > 1 && !(root = lap_scope_of_part(evidence, number, error)))
                return false;
        moved[each->root] = root;
    }
    return true;
}

static bool move_samples(lap_evidence *evidence, lap_run *run, uint32_t *moved,
                         gpulap_error *error) {
    const uint32_t unused = UINT32_MAX;
    lap_run result = *run;
    memset(&result.samples, 0, sizeof result.samples);
    /* A group with no sample of its own still has to hold its children. */
    for (uint32_t scope = (uint32_t)run->samples.count; scope-- > 1;) {
        uint32_t parent = evidence->scopes.items[scope].parent;
        if (lap_is_part(&evidence->scopes.items[scope]))
            continue;
        if (!lap_sample_in(run, scope) && !moved[scope])
            moved[scope] = unused;
        else if (lap_part_of(evidence, parent) != parent)
            moved[parent] = scope;
    }
    bool whole = true;
    for (uint32_t scope = 0; whole && scope < run->samples.count; scope++) {
        lap_scope from = evidence->scopes.items[scope];
        if (lap_part_of(evidence, scope) != scope && moved[scope] != unused)
            whole = (moved[scope] =
                         lap_scope_of(evidence, moved[from.parent], from.name, from.kind, error));
        if (!whole || !lap_sample_in(run, scope))
            continue;
        lap_sample *sample = lap_place_sample(&result, moved[scope], error);
        if ((whole = sample))
            *sample = run->samples.items[scope];
    }
    lap_run_free(run);
    *run = result;
    return whole;
}

static bool has_parts(const lap_evidence *evidence) {
    const lap_scope *scopes = evidence->scopes.items;
    uint32_t scope = scopes[LAP_FRAME_SCOPE].first_child;
    while (scope && !lap_is_part(&scopes[scope]))
        scope = scopes[scope].next_sibling;
    return scope != 0;
}

/* The side's own first run says best what its parts are like. */
static void portray_known(gallery *known, const lap_evidence *evidence, const lap_side *side) {
    if (side->runs.count > 0)
        portray(known, evidence, side->runs.items);
    for (size_t index = 0; index < evidence->sides.count; index++) {
        const lap_side *each = &evidence->sides.items[index];
        if (each->runs.count == 0)
            continue;
        portray(known, evidence, each->runs.items);
        portray(known, evidence, &each->runs.items[each->runs.count - 1]);
    }
}

bool lap_match_parts(lap_evidence *evidence, const lap_side *side, lap_run *run,
                     gpulap_error *error) {
    if (!has_parts(evidence))
        return true;
    matching *all = malloc(sizeof *all);
    uint32_t *moved = calloc(evidence->scopes.count, sizeof *moved);
    bool matched = (all && moved) || lap_out_of_memory(error);
    if (all && moved) {
        all->known.count = all->arrived.count = 0;
        all->known.overflows = all->arrived.overflows = false;
        portray_known(&all->known, evidence, side);
        portray(&all->arrived, evidence, run);
        run->has_parts = all->arrived.count > 1;
        if (!all->known.overflows && !all->arrived.overflows) {
            pair_off(all);
            matched = place_parts(all, evidence, moved, error) &&
                      move_samples(evidence, run, moved, error);
        }
    }
    free(all);
    free(moved);
    return matched;
}
