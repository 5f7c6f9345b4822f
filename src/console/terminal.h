/* Text for a terminal. Labels and file names come from outside, and must stay text. */
#ifndef LAP_TERMINAL_H
#define LAP_TERMINAL_H

#include <stdio.h>

/* Prints UTF-8, with what is invalid, or would steer the terminal, shown as an escape. Returns the
 * columns taken. A NULL file only measures. */
size_t lap_print_text(FILE *file, const char *text);

/* The bytes that go on its first line. A word that is too long goes whole. */
size_t lap_line_length(const char *text, size_t columns);

/* What a terminal has left after `taken`, within reason. For any other file it is `most`. */
size_t lap_columns_left(FILE *file, size_t taken, size_t most);

/* The room for names in a table whose other cells take so much. A longer one gets its own line. */
size_t lap_name_columns(FILE *file, size_t taken);

/* Ends a row of `width` columns, of which the last `owed` are spaces not yet printed. The remark
 * may be empty, and goes on the next line if a terminal is too narrow. */
void lap_end_row(FILE *file, size_t width, size_t owed, const char *remark);

/* As lap_print_text, in a bullet that wraps. */
void lap_print_note(FILE *file, const char *text);

#endif
