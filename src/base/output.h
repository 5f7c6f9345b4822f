/* Buffered JSON text. The library takes no dependency for it, and ignores the program's locale. */
#ifndef LAP_OUTPUT_H
#define LAP_OUTPUT_H

#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct lap_output {
    FILE *file;
    /* Takes the text, if there is no file. Returns 0 or an errno. */
    int (*write)(void *user, const char *bytes, size_t length);
    void *user;
    int failure; /* The errno of the first failed write. Nothing is written after one. */
    size_t used;
    char buffer[1 << 16];
} lap_output;

void lap_output_flush(lap_output *output);

/* Short text, as it is. */
static inline void lap_put_bytes(lap_output *output, const char *bytes, size_t length) {
    if (output->used + length > sizeof output->buffer)
        lap_output_flush(output);
    memcpy(output->buffer + output->used, bytes, length);
    output->used += length;
}

static inline void lap_put(lap_output *output, const char *text) {
    lap_put_bytes(output, text, strlen(text));
}

/* Each of these puts `before`, then the value. */
void lap_put_string(lap_output *output, const char *before, const char *utf8);
void lap_put_unsigned(lap_output *output, const char *before, uint64_t value);
void lap_put_microseconds(lap_output *output, const char *before, int64_t ns);
void lap_put_rounded(lap_output *output, const char *before, double finite, int digits);

static inline void lap_put_real(lap_output *output, const char *before, double finite) {
    lap_put_rounded(output, before, finite, 17);
}

#endif
