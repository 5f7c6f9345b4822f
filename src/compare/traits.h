/* What a row ran, as far as a comparison tells of a change in it. */
#ifndef LAP_COMPARE_TRAITS_H
#define LAP_COMPARE_TRAITS_H

#include "compare/evidence.h"

/* What one run's rows of one scope ran. Starts empty when zeroed. */
typedef struct lap_trait_notes {
    LAP_ARRAY(uint64_t) shaders, overrides; /* Hashes, one for each stage. */
    bool lacks_pipelines, workgroups_differ;
    const char *shader_name; /* Empty once two differ. */
    const uint32_t *workgroup_size;
    char sizes[LAP_MAX_NAME_BYTES + 1];
} lap_trait_notes;

struct lap_row;

/* False when out of memory. */
bool lap_note_traits(lap_trait_notes *notes, const struct lap_row *row);

/* Gives them to the sample, with the fewest and most workgroups of a call, and empties the notes.
 */
void lap_settle_traits(lap_trait_notes *notes, const double workgroups[2], lap_evidence *evidence,
                       lap_sample *sample);

/* NULL unless it is known, and alike in each of the side's runs that has the scope. */
const char *lap_trait_of(const lap_evidence *evidence, const lap_side *side, uint32_t scope,
                         lap_trait trait);

/* The name of the shader that the scope runs on that side, unless its own name says it. Or NULL. */
const char *lap_shader_name_on(const lap_evidence *evidence, const lap_side *side, uint32_t scope);

/* The texts are NULL for code, of which only a hash is kept. */
typedef struct lap_trait_change {
    lap_trait trait;
    const char *before, *after;
} lap_trait_change;

typedef struct lap_trait_changes {
    lap_trait_change items[LAP_TRAIT_COUNT];
    size_t count;
} lap_trait_changes;

/* Those that both sides know of. */
lap_trait_changes lap_changes_between(const lap_evidence *evidence, const lap_side *before,
                                      uint32_t former, const lap_side *after, uint32_t scope);

#endif
