#include "base/label_fields.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

static bool is_digit(char character) {
    return (character >= '0' && character <= '9') || character == LAP_COUNTER_MARK;
}

static bool is_letter_to(char character, char last) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= last;
}

static bool is_hex(char character) {
    return is_digit(character) || is_letter_to(character, 'f');
}

static bool is_in_word(char character) {
    return is_digit(character) || is_letter_to(character, 'z');
}

static size_t skip(const char *label, size_t at, bool (*belongs)(char character)) {
    while (belongs(label[at]))
        at++;
    return at;
}

/* The length of the UUID, or the date with its hour, that starts the text; or 0. */
static size_t dashed_length(const char *text) {
    static const char *const shapes[] = {"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "xxxx-xx-xxTxx",
                                         "xxxx-xx-xx xx"};
    for (size_t index = 0; index < LAP_COUNT(shapes); index++) {
        const char *shape = shapes[index];
        size_t at = 0;
        while (shape[at] && (shape[at] == 'x' ? is_hex(text[at]) : shape[at] == text[at]))
            at++;
        if (!shape[at] && (index == 0 || text[at] == ':'))
            return at;
    }
    return 0;
}

/* A word such as "add" is made of hex digits, but no part of the number beside it. */
static bool may_be_joined(const char *label, lap_label_field field) {
    size_t at = field.begin;
    while (at < field.end && !is_digit(label[at]))
        at++;
    return at < field.end || field.end - field.begin <= 2;
}

static void add_field(lap_label_fields *fields, const char *label, size_t begin, size_t end) {
    bool in_size = (begin > 1 && label[begin - 1] == 'x' && is_digit(label[begin - 2])) ||
                   (label[end] == 'x' && is_digit(label[end + 1]));
    lap_label_field field = {(uint8_t)begin, (uint8_t)end,
                             in_size || (begin > 1 && strncmp(label + begin - 2, " @", 2) == 0)};
    lap_label_field *last = fields->count ? &fields->items[fields->count - 1] : NULL;
    if (last && last->end + 1 == field.begin && strchr(".:|", label[last->end]) &&
        may_be_joined(label, *last) && may_be_joined(label, field))
        last->end = field.end;
    else if (fields->count < LAP_MAX_FIELDS)
        fields->items[fields->count++] = field;
}

/* Returns where the word ends. */
static size_t split_word(lap_label_fields *fields, const char *label, size_t at) {
    size_t end = skip(label, at, is_in_word), hex = skip(label, at, is_hex);
    size_t dashed = label[hex] == '-' ? dashed_length(label + at) : 0;
    bool prefixed = label[at] == '0' && label[at + 1] == 'x' && skip(label, at + 2, is_hex) == end;
    if (dashed || prefixed || hex == end) {
        end = dashed ? at + dashed : end;
        add_field(fields, label, at, end);
        return end;
    }
    for (size_t next; at < end; at = next) {
        next = at + 1;
        if (!is_digit(label[at]))
            continue;
        /* Letters belong to a number only at the end of its word, as in "frame1f". */
        next = skip(label, at, is_hex) == end ? end : skip(label, at, is_digit);
        add_field(fields, label, at, next);
    }
    return end;
}

lap_label_fields lap_split_label(const char *label) {
    lap_label_fields fields = {.family = LAP_EMPTY_HASH};
    size_t length = 0, from = 0;
    while (label[length])
        length = is_in_word(label[length]) ? split_word(&fields, label, length) : length + 1;
    for (size_t index = 0; index < fields.count; from = fields.items[index++].end)
        fields.family = lap_hash_word(
            lap_hash_more(fields.family, label + from, fields.items[index].begin - from), 0);
    fields.family = lap_hash_more(fields.family, label + from, length - from);
    return fields;
}

bool lap_label_fits_name(const char *label, const char *name) {
    lap_label_fields given = lap_split_label(label), wanted = lap_split_label(name);
    bool fits = given.family == wanted.family && given.count == wanted.count;
    for (size_t index = 0; fits && index < given.count; index++) {
        lap_label_field one = given.items[index], other = wanted.items[index];
        size_t length = (size_t)(one.end - one.begin);
        fits = lap_is_counter_mark(name, other) ||
               (other.begin + length == other.end &&
                memcmp(label + one.begin, name + other.begin, length) == 0);
    }
    return fits;
}
