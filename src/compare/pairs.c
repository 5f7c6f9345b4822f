#include "compare/comparison.h"

#include "base/error.h"

#include <string.h>

lap_pairs lap_pair_within(const lap_evidence *evidence, size_t first) {
    const lap_side *sides = evidence->sides.items;
    lap_pairs pairs = {0};
    for (size_t side = first; side < evidence->sides.count; side++)
        if (sides[side].against != side)
            pairs.items[pairs.count++] = (lap_pair){sides[side].against, side};
    if (pairs.count == 0)
        for (size_t side = first; side < evidence->sides.count; side++)
            pairs.items[pairs.count++] = (lap_pair){LAP_NO_SIDE, side};
    return pairs;
}

/* Returns the first new side that has no namesake, or LAP_NO_SIDE. */
static size_t pair_by_label(const lap_evidence *evidence, size_t first_new, lap_pairs *pairs) {
    const lap_side *sides = evidence->sides.items;
    for (size_t side = first_new; side < evidence->sides.count; side++) {
        size_t match = 0;
        while (match < first_new && strcmp(sides[match].label, sides[side].label) != 0)
            match++;
        if (match == first_new)
            return side;
        pairs->items[pairs->count++] = (lap_pair){match, side};
    }
    return LAP_NO_SIDE;
}

bool lap_pair_across(const lap_evidence *evidence, size_t first_new, lap_pairs *pairs,
                     gpulap_error *error) {
    pairs->count = 0;
    size_t stranger = pair_by_label(evidence, first_new, pairs);
    if (stranger == LAP_NO_SIDE)
        return true;
    if (evidence->sides.count != 2 * first_new)
        return lap_fail(error, GPULAP_ERROR_ARGUMENT,
                        "the old side holds %zu commands and the new one %zu, and no old one is "
                        "called '%.300s'; match them with gpulap bench --name",
                        first_new, evidence->sides.count - first_new,
                        evidence->sides.items[stranger].label);
    for (pairs->count = 0; pairs->count < first_new; pairs->count++)
        pairs->items[pairs->count] = (lap_pair){pairs->count, first_new + pairs->count};
    return true;
}
