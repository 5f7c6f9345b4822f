/* Writes a recording's shaders to a folder, and spares every edit that is there. */
#ifndef LAP_CLI_SHADERS_EXPORT_H
#define LAP_CLI_SHADERS_EXPORT_H

#include "cli/shaders/costs.h"
#include "cli/shaders/files.h"
#include "wording/words.h"

typedef struct lap_exported_file {
    lap_listed_shader listed;
    const lap_shader_cost *cost; /* NULL for an edit of a shader that the recording lacks. */
    bool edited;
    lap_content content; /* What to write; NULL bytes for a file that is there already. */
} lap_exported_file;

/* Starts zeroed. */
typedef struct lap_export {
    LAP_ARRAY(lap_exported_file) files; /* Costliest first. */
    size_t left_out;                    /* Shaders that have no source to edit. */
    size_t removed;                     /* Unedited files of shaders that the recording lacks. */
    lap_words note; /* Why some SPIR-V is in a form that is harder to edit; or empty. */
} lap_export;

/* Makes the folder if need be. Blocks on the disk, and complains on failure. Free *done in either
 * case. It points into the costs. */
bool lap_export_shaders(lap_export *done, const char *folder, const lap_shader_costs *costs,
                        bool had_errors);
void lap_export_free(lap_export *done);

#endif
