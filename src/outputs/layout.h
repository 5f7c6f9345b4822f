/* The types of a buffer's values, as a short text that any front end can write.
 *
 * A layout is a list of items. An item is a letter, or a list in parentheses, with an optional
 * count before it. A count of * repeats the item without end. The letters are f for f32, h for f16,
 * d for f64; i and u for i32 and u32; b and B, s and S, l and L for signed and unsigned integers of
 * 8, 16 and 64 bits; and ? for one byte of padding or of another type. So an array<f32> is "*f",
 * and a struct { count: u32, points: array<vec3f> } is "u12?*(3f4?)".
 *
 * The layout of a step may begin with LAP_MAY_HOLD_BITS, which says that the shader may store the
 * bits of integers in its floats. */
#ifndef LAP_OUTPUTS_LAYOUT_H
#define LAP_OUTPUTS_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    LAP_MAY_HOLD_BITS = '~',
    LAP_LAYOUT_BYTES = 256, /* With the NUL. A type that needs more counts as unknown. */
    LAP_LAYOUT_FIELDS = 64
};

typedef struct lap_layout_item {
    char letter;    /* Or an opening parenthesis. */
    uint8_t field;  /* Of its first value. */
    uint16_t end;   /* The item after this one and all that it holds. */
    uint64_t count; /* 0 for no end. */
    uint64_t bytes; /* Of one repeat. */
} lap_layout_item;

typedef struct lap_parsed_layout {
    lap_layout_item items[LAP_LAYOUT_BYTES];
    uint16_t count;
} lap_parsed_layout;

/* A text that is not a layout gives an empty one, in which every byte is a ?. */
void lap_parse_layout(lap_parsed_layout *layout, const char *text);

/* Values of one type that follow one another. */
typedef struct lap_value_run {
    char letter;
    /* Values that mean the same, such as the y of each vector in an array, share this number. It is
     * below LAP_LAYOUT_FIELDS, so a large struct uses some numbers twice. */
    unsigned field;
    uint64_t begin, end; /* In bytes from the start of the layout. */
} lap_value_run;

/* The run that holds the byte at this position. */
lap_value_run lap_value_run_at(const lap_parsed_layout *layout, uint64_t position);

/* 0 for a character that is no letter of a layout. */
unsigned lap_bytes_of_letter(char letter);
/* Such as "f32". Empty for a ?. */
const char *lap_type_of_letter(char letter);
/* The letter for such a name, or 0. */
char lap_letter_of_type(const char *type);

bool lap_layout_has_integers(const char *text);

#endif
