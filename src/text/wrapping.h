/* Sentences, broken into lines that fit the terminal, if there is one. */
#ifndef LAP_TEXT_WRAPPING_H
#define LAP_TEXT_WRAPPING_H

#include "base/output.h"

/* The bytes that go on its first line. A word that is too long goes whole. */
size_t lap_line_length(const char *text, size_t columns);

/* What a terminal has left after `taken` columns, though never very few, nor over `most`. Without a
 * terminal it is `most`. */
size_t lap_columns_left(const lap_output *output, size_t taken, size_t most);

/* Escapes the text. Its first line follows `lead`, and the rest line up below it. The text takes at
 * most `most` columns of a line. A longer word is broken only if the terminal is too narrow. */
void lap_put_wrapped(lap_output *output, const char *lead, const char *text, size_t most);

/* These escape the text too, and break it only where a terminal needs that. */
void lap_put_indented(lap_output *output, size_t indent, const char *text);
LAP_PRINTF(2) void lap_put_sentence(lap_output *output, const char *format, ...);

enum {
    LAP_NOTE_COLUMNS = 96
};

static inline void lap_put_note(lap_output *output, const char *text) {
    lap_put_wrapped(output, "* ", text, LAP_NOTE_COLUMNS);
}

#endif
