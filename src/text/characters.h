/* UTF-8, as a terminal shows it. */
#ifndef LAP_TEXT_CHARACTERS_H
#define LAP_TEXT_CHARACTERS_H

#include <stddef.h>
#include <stdint.h>

typedef struct lap_character {
    size_t bytes; /* 0 if it is not UTF-8. */
    uint32_t code;
    int columns; /* Below 0 if it cannot be printed. */
} lap_character;

/* The first of a text that is not empty. */
lap_character lap_read_character(const char *text, size_t length);

#endif
