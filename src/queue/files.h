/* Paths, small files and the wall clock. A function that returns false leaves the cause in errno.
 */
#ifndef LAP_QUEUE_FILES_H
#define LAP_QUEUE_FILES_H

#include "base/error.h"

#include <limits.h>
#include <sys/stat.h>

LAP_PRINTF(2) bool lap_path(char path[PATH_MAX], const char *format, ...);

/* `tail` under the folder that the variable names, or else under `usual` in the home folder. */
bool lap_user_path(char path[PATH_MAX], const char *variable, const char *usual, const char *tail);

/* As much as fits, and a NUL. Empty on failure. */
bool lap_read_text(const char *folder, const char *name, char *text, size_t size);
bool lap_write_text(const char *folder, const char *name, const char *text);

/* What follows the key and any blanks, on the first line that starts with it; or NULL. */
const char *lap_line_value(const char *text, const char *key);

/* The whole number there, or -1. */
int64_t lap_line_number(const char *text, const char *key);

/* Moves a descriptor that a job is to inherit past those that shell scripts take for their own, if
 * it can. Returns its number. */
int lap_move_past_scripts(int file);

/* The same for each process that has that file open. */
uint32_t lap_hash_inode(const struct stat *about);

int64_t lap_unix_ms(void);

/* Fails with "cannot VERB PATH" and errno's text. Returns false. */
bool lap_fail_on(gpulap_error *error, const char *verb, const char *path);

#endif
