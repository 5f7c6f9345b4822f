/* The parts of a label that may be a counter: numbers in any form. */
#ifndef LAP_BASE_LABEL_FIELDS_H
#define LAP_BASE_LABEL_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    LAP_MAX_FIELDS = 16 /* Further ones count as text. */
};

/* Stands in a name for a counter. It is a field too, so that the name splits as its labels do. */
#define LAP_COUNTER_MARK '#'

typedef struct lap_label_field {
    uint8_t begin, end;
    /* It is part of a size, a grid or a shader's tag, and so says what kind of work this is. */
    bool describes_work;
} lap_label_field;

typedef struct lap_label_fields {
    uint64_t family; /* A hash of the text around the fields. */
    size_t count;
    lap_label_field items[LAP_MAX_FIELDS];
} lap_label_fields;

/* The label has at most 255 bytes. A field is a run of digits, a word of hex digits, a UUID, a date
 * with its time, or several numbers with one of . : | between them. */
lap_label_fields lap_split_label(const char *label);

static inline bool lap_is_counter_mark(const char *label, lap_label_field field) {
    return field.end == field.begin + 1 && label[field.begin] == LAP_COUNTER_MARK;
}

/* Whether the label is the name, but for a number in place of any of its marks. */
bool lap_label_fits_name(const char *label, const char *name);

#endif
