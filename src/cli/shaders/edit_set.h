/* The edits for one run: a folder's edited files, with a sweep's values filled in, as a program
 * takes them. One thread. */
#ifndef LAP_CLI_SHADERS_EDIT_SET_H
#define LAP_CLI_SHADERS_EDIT_SET_H

#include "cli/shaders/folder.h"
#include "watch/edits.h"

typedef struct lap_edit_set {
    const lap_shader_folder *folder;
    lap_edits edits; /* The nth is made from the folder's nth edited file. */
    /* Empty, unless a file could not be made into code. There are then no edits, and any run with
     * this set fails at once. */
    lap_words failure;
} lap_edit_set;

/* Returns a copy of the text with its placeholders filled in, or NULL when out of memory. */
typedef char *lap_text_filler(const void *user, const char *text);

/* Runs the tools that build SPIR-V, and so may block. The filler may be NULL. The folder must
 * outlast the set. NULL when out of memory. */
lap_edit_set *lap_make_edit_set(const lap_shader_folder *folder, lap_text_filler *fill,
                                const void *user);
void lap_edit_set_free(lap_edit_set *set);

/* For gpulap record: reads the folder, and makes a set that lasts as long as the process. NULL,
 * having complained, if the folder or one of its edits cannot be used. */
const lap_edit_set *lap_load_edits(const char *path);

#endif
