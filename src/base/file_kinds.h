/* Telling an earlier output, which a new one may replace, from a file named by mistake. */
#ifndef LAP_BASE_FILE_KINDS_H
#define LAP_BASE_FILE_KINDS_H

#include <gpulap/base.h>

typedef enum lap_file_kind {
    LAP_RECORDING_FILE,
    LAP_BASELINE_FILE,
    LAP_PAGE_FILE,
    LAP_PICTURE_FILE,
    LAP_FILE_KINDS
} lap_file_kind;

/* Whether the regular file at `path` is of that kind, or empty. So is one with the kind's ending
 * that holds bare words or zeros in place of a document, unless it is among `inputs`: paths, ended
 * by NULL. `inputs` and `error` may be NULL. */
bool lap_is_replaceable(const char *path, lap_file_kind kind, char *const *inputs,
                        gpulap_error *error);

#endif
