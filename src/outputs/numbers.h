/* The numbers in a buffer or a texel, and when two of them count as the same. */
#ifndef LAP_OUTPUTS_NUMBERS_H
#define LAP_OUTPUTS_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum lap_number_kind {
    LAP_UNSIGNED,
    LAP_SIGNED,
    LAP_FLOAT,
    /* These two stand for real numbers that were rounded to a step, as in an 8-bit picture. */
    LAP_UNSIGNED_STEPS,
    LAP_SIGNED_STEPS
} lap_number_kind;

typedef struct lap_number_type {
    lap_number_kind kind;
    unsigned bits;
} lap_number_type;

lap_number_type lap_number_type_of_letter(char letter);

/* From the lowest bit of a texel up. */
typedef struct lap_texel_channels {
    lap_number_type types[4];
    unsigned count; /* 0 for a format that is not known, or does not have that size. */
} lap_texel_channels;

lap_texel_channels lap_channels_of_format(const char *format, uint32_t texel_bytes);

/* The bits of the number that starts at this bit of the bytes. */
uint64_t lap_read_number(const unsigned char *bytes, unsigned first_bit, lap_number_type type);

double lap_value_of_number(uint64_t bits, lap_number_type type);

/* Whether a float is a whole number, and small enough that the next one has a float of its own. */
bool lap_is_exact_integer(double value, lap_number_type type);

/* For two numbers whose bits differ. A float's error is relative to its size, or to `typical` if
 * that is larger: the error of a sum depends on the size of its terms, however small the sum. */
bool lap_numbers_are_close(uint64_t first, uint64_t second, lap_number_type type, double tolerance,
                           double typical);

#endif
