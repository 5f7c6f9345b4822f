/* The user's rules for names, each given as PATTERN=NAME. */
#ifndef LAP_TIMELINE_RENAMES_H
#define LAP_TIMELINE_RENAMES_H

#include "base/names.h"

enum {
    LAP_RENAME_BYTES = 4096
};

/* Starts empty when zeroed. It holds no pointer, so it can be handed to another process. */
typedef struct lap_renames {
    uint32_t used;
    char text[LAP_RENAME_BYTES]; /* Each rule's pattern and then its name, each with a NUL. */
    bool was_used[LAP_RENAME_BYTES / 2]; /* By where the rule starts, halved: it has two NULs. */
} lap_renames;

typedef struct lap_rename {
    const char *pattern, *name;
    bool was_used;
} lap_rename;

/* Moves on to the next rule, or from a zeroed one to the first. False past the last. */
bool lap_next_rename(const lap_renames *renames, lap_rename *rule);

/* As it was given. */
typedef struct lap_rename_text {
    char text[LAP_RENAME_BYTES];
} lap_rename_text;
lap_rename_text lap_spell_rename(lap_rename rule);

/* False, with the cause in *error, if the rule is malformed or does not fit. */
bool lap_add_rename(lap_renames *renames, const char *rule, gpulap_error *error);

/* Has the names apply the rules, which may be NULL and must outlive them, to every label. Those
 * that are used are marked, so only one thread may intern labels. */
void lap_apply_renames(lap_names *names, lap_renames *renames);

/* The same for any threads, and names whose reader will apply the rules again. It leaves to that
 * reader each label that a second turn would change. */
void lap_apply_renames_early(lap_names *names, const lap_renames *renames);

#endif
