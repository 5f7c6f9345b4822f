/* Buffered text, for a file or for a callback. The library takes no dependency for it. */
#ifndef LAP_BASE_OUTPUT_H
#define LAP_BASE_OUTPUT_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Start it zeroed, but for where the text goes. Flush it at the end. */
typedef struct lap_output {
    FILE *file;
    /* Takes the text, if there is no file. Returns 0 or an errno. */
    int (*write)(void *user, const char *bytes, size_t length);
    void *user;
    /* Of the terminal that shows the text: 0 if none does, SIZE_MAX if its width is unknown. */
    size_t terminal_columns;
    int failure; /* The errno of the first failed write. Nothing is written after one. */
    size_t used;
    char buffer[1 << 16];
} lap_output;

void lap_output_flush(lap_output *output);

void lap_put_across_flushes(lap_output *output, const char *bytes, size_t length);

static inline void lap_put_bytes(lap_output *output, const char *bytes, size_t length) {
    if (output->used + length > sizeof output->buffer) {
        lap_put_across_flushes(output, bytes, length);
        return;
    }
    memcpy(output->buffer + output->used, bytes, length);
    output->used += length;
}

static inline void lap_put(lap_output *output, const char *text) {
    lap_put_bytes(output, text, strlen(text));
}

/* As printf, so real numbers follow the locale. More than a bufferful fails with EOVERFLOW. */
LAP_PRINTF(2) void lap_put_format(lap_output *output, const char *format, ...);

/* Each of these puts `before`, then the value as JSON, whatever the locale. */
void lap_put_string(lap_output *output, const char *before, const char *utf8);
void lap_put_unsigned(lap_output *output, const char *before, uint64_t value);
void lap_put_microseconds(lap_output *output, const char *before, int64_t ns);
void lap_put_rounded(lap_output *output, const char *before, double finite, int digits);

static inline void lap_put_real(lap_output *output, const char *before, double finite) {
    lap_put_rounded(output, before, finite, 17);
}

#endif
