/* Text for a command's streams, which may be terminals. */
#ifndef LAP_CONSOLE_TERMINAL_H
#define LAP_CONSOLE_TERMINAL_H

#include "base/output.h"

/* 0 if the file is not a terminal, and SIZE_MAX if its width is unknown. */
size_t lap_terminal_columns(FILE *file);

/* Initialises a lap_output. Write errors are left on the file too. */
#define LAP_OUTPUT_TO(stream)                                                                      \
    { .file = (stream), .terminal_columns = lap_terminal_columns(stream) }

/* Prints it as text/escapes.h does, and returns the columns taken. */
size_t lap_print_text(FILE *file, const char *text);

#endif
