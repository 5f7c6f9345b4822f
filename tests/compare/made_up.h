/* Made-up frames, given to the real digest. */
#ifndef COMPARE_MADE_UP_H
#define COMPARE_MADE_UP_H

#include "compare/digest.h"

enum {
    MOST_PASSES = 3,
    MOST_PARTS = 3,
    STAMP_NS = 20000 /* What each pass's stamps add to a frame. */
};

/* A pass of 0 ns is absent. The names must last. */
void digest_passes(lap_digestion *into, size_t part, unsigned number,
                   const char *const names[MOST_PASSES], const double ns[MOST_PASSES],
                   bool reference);

/* Ends the digestion of a run that ended by itself. */
void add_digested(lap_digestion *digestion, size_t parts, lap_evidence *evidence, lap_side *side);

#endif
