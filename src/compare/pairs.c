#include "compare/comparison.h"

#include "base/error.h"

#include <string.h>

size_t lap_side_judged_against(const lap_evidence *evidence, size_t side) {
    const lap_side *sides = evidence->sides.items;
    size_t against = sides[side].against;
    while (against < side &&
           (sides[against].failure ||
            (against != sides[side].against && sides[against].against != sides[side].against)))
        against++;
    return against;
}

lap_pairs lap_pair_within(const lap_evidence *evidence, size_t first) {
    const lap_side *sides = evidence->sides.items;
    lap_pairs pairs = {0};
    bool paired[LAP_MAX_SIDES] = {0};
    for (size_t side = first; side < evidence->sides.count; side++) {
        size_t against = lap_side_judged_against(evidence, side);
        if (sides[side].failure || against == side)
            continue;
        pairs.items[pairs.count++] = (lap_pair){against, side};
        paired[against - first] = paired[side - first] = true;
    }
    for (size_t side = first; side < evidence->sides.count; side++)
        if (!sides[side].failure && !paired[side - first])
            pairs.items[pairs.count++] = (lap_pair){LAP_NO_SIDE, side};
    return pairs;
}

/* Of several, the one in the same place. */
static size_t namesake_of(const lap_evidence *evidence, size_t first_new, size_t side) {
    const lap_side *sides = evidence->sides.items;
    for (size_t step = 0; step < first_new; step++) {
        size_t old = (side + step) % first_new;
        if (strcmp(sides[old].label, sides[side].label) == 0)
            return old;
    }
    return LAP_NO_SIDE;
}

bool lap_pair_across(const lap_evidence *evidence, size_t first_new, lap_pairs *pairs,
                     gpulap_error *error) {
    size_t stranger = LAP_NO_SIDE;
    bool in_place = evidence->sides.count == 2 * first_new;
    pairs->count = 0;
    for (size_t side = first_new; side < evidence->sides.count; side++) {
        size_t old = namesake_of(evidence, first_new, side), place = side - first_new;
        stranger = old == LAP_NO_SIDE ? LAP_MIN(stranger, side) : stranger;
        in_place &= old == LAP_NO_SIDE || old == place;
        pairs->items[pairs->count++] = (lap_pair){old == LAP_NO_SIDE ? place : old, side};
    }
    return stranger == LAP_NO_SIDE || in_place ||
           lap_fail(error, GPULAP_ERROR_ARGUMENT,
                    "the old side holds %zu commands and the new one %zu, and no old one is called "
                    "'%.300s'; match them with gpulap bench --name",
                    first_new, evidence->sides.count - first_new,
                    evidence->sides.items[stranger].label);
}
