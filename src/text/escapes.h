/* Labels and file names come from outside, and must stay text. Here, whatever is not UTF-8, or
 * would steer a terminal, is shown as an escape such as \x1b. */
#ifndef LAP_TEXT_ESCAPES_H
#define LAP_TEXT_ESCAPES_H

#include "base/output.h"

/* Returns the columns taken. A NULL output only measures. */
size_t lap_put_escaped_bytes(lap_output *output, const char *text, size_t length);

/* How many of the bytes fit in so many columns: whole characters, and at least one. */
size_t lap_bytes_that_fit(const char *text, size_t length, size_t columns);

static inline size_t lap_put_escaped(lap_output *output, const char *text) {
    return lap_put_escaped_bytes(output, text, strlen(text));
}

static inline size_t lap_text_columns(const char *text) {
    return lap_put_escaped(NULL, text);
}

#endif
