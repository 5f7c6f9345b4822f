/* A command's files, written as base/destination.h says. Each call complains if it fails. */
#ifndef LAP_CLI_OUTPUTS_H
#define LAP_CLI_OUTPUTS_H

#include "base/destination.h"

bool lap_prepare_output(lap_destination *to, const char *path, lap_destination_options options);

/* For refusing a path before long work. Changes nothing, but notes what is there: a file that
 * comes later is spared. The path must last until it is written. */
bool lap_check_output(const char *path, lap_file_kind kind);

/* Returns false, having complained, to give the output up. */
typedef bool (*lap_output_printer)(FILE *file, const void *what);

/* Returns the file's full path, which lasts until the next call, or NULL. */
const char *lap_write_output(const char *path, lap_file_kind kind, lap_output_printer print,
                             const void *what);

#endif
