/* The programs and libraries that are built with the command, and lie beside it. */
#ifndef LAP_CLI_HELPERS_H
#define LAP_CLI_HELPERS_H

#include <limits.h>
#include <stdbool.h>

#define LAP_DOCTOR_HELPER "libexec/gpulap/gpulap-doctor"

/* `relative` starts at the folder above the command's own. Complains if it is not there. */
bool lap_find_helper(const char *relative, char path[PATH_MAX]);

/* Complains of a failed exec, with the likely slip if one can be told. Returns `status`. */
int lap_cannot_run(int status, const char *program, int cause);

#endif
