/* Numbers the shaders that a device runs, and the sets of them that its data may depend on. Equal
 * sets have one number, so a set is cheap to store and to compare. Not thread-safe. */
#ifndef LAP_OUTPUTS_SHADER_SETS_H
#define LAP_OUTPUTS_SHADER_SETS_H

#include "base/index.h"
#include "outputs/steps.h"

typedef uint32_t lap_shader_set; /* 0 is the empty set. */

typedef struct lap_set_members {
    size_t first_word, word_count; /* Bit n of those words stands for the nth shader. */
    lap_edit_mask edits;
} lap_set_members;

/* Starts empty when zeroed. */
typedef struct lap_shader_sets {
    LAP_ARRAY(uint64_t) ids; /* Of the shaders, in the order in which they first ran. */
    LAP_ARRAY(lap_set_members) members;
    LAP_ARRAY(uint64_t) words;
    lap_index by_shader, by_words, by_pair;
    bool failed; /* It ran out of memory, and a set may lack shaders. */
} lap_shader_sets;

/* The set that holds only this shader. A new shader is added to `ids`. */
lap_shader_set lap_set_of_shader(lap_shader_sets *all, uint64_t id, lap_edit_mask edits);
lap_shader_set lap_unite_sets(lap_shader_sets *all, lap_shader_set first, lap_shader_set second);

bool lap_set_has_shader(const lap_shader_sets *all, lap_shader_set set, size_t index);
lap_edit_mask lap_edits_in_set(const lap_shader_sets *all, lap_shader_set set);

void lap_shader_sets_free(lap_shader_sets *all);

#endif
