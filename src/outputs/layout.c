#include "outputs/layout.h"

#include "base/memory.h"

#include <string.h>

enum {
    LONGEST_VECTOR = 16 /* In a longer run, all values are one field. */
};
static const uint64_t endless = UINT64_C(1) << 48;

static const struct {
    char letter;
    uint8_t bytes;
    const char *name;
} types[] = {{'f', 4, "f32"}, {'u', 4, "u32"}, {'i', 4, "i32"}, {'h', 2, "f16"},
             {'d', 8, "f64"}, {'b', 1, "i8"},  {'B', 1, "u8"},  {'s', 2, "i16"},
             {'S', 2, "u16"}, {'l', 8, "i64"}, {'L', 8, "u64"}, {'?', 1, ""}};

unsigned lap_bytes_of_letter(char letter) {
    for (size_t index = 0; index < LAP_COUNT(types); index++)
        if (types[index].letter == letter)
            return types[index].bytes;
    return 0;
}

const char *lap_type_of_letter(char letter) {
    for (size_t index = 0; index < LAP_COUNT(types); index++)
        if (types[index].letter == letter)
            return types[index].name;
    return "";
}

char lap_letter_of_type(const char *type) {
    for (size_t index = 0; *type && index < LAP_COUNT(types); index++)
        if (strcmp(types[index].name, type) == 0)
            return types[index].letter;
    return 0;
}

bool lap_layout_has_integers(const char *text) {
    return strpbrk(text, "uibBsSlL") != NULL;
}

static uint64_t total_bytes(const lap_layout_item *item) {
    return item->count == 0 || item->count > endless / item->bytes ? endless
                                                                   : item->count * item->bytes;
}

static bool is_vector(const lap_layout_item *item) {
    return item->letter != '?' && item->count > 0 && item->count <= LONGEST_VECTOR;
}

static uint64_t take_count(const char **text) {
    if (**text == '*') {
        ++*text;
        return 0;
    }
    uint64_t count = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        count = LAP_MIN(count * 10 + (uint64_t)(**text - '0'), endless);
    return count ? count : 1;
}

/* Reads items up to a closing parenthesis or the end. Returns their size, or 0 on an error. */
/* NOLINTNEXTLINE(misc-no-recursion): each level takes one of the layout's items. */
static uint64_t take_items(lap_parsed_layout *layout, const char **text, unsigned *fields) {
    uint64_t bytes = 0;
    while (**text && **text != ')') {
        if (layout->count == LAP_COUNT(layout->items))
            return 0;
        lap_layout_item *item = &layout->items[layout->count++];
        item->count = take_count(text);
        item->letter = **text;
        item->field = (uint8_t)(*fields % LAP_LAYOUT_FIELDS);
        *text += item->letter != '\0';
        if (item->letter == '(') {
            item->bytes = take_items(layout, text, fields);
            if (**text != ')')
                return 0;
            ++*text;
        } else {
            item->bytes = lap_bytes_of_letter(item->letter);
            *fields += is_vector(item) ? (unsigned)item->count : item->letter != '?';
        }
        if (item->bytes == 0)
            return 0;
        item->end = layout->count;
        bytes = LAP_MIN(bytes + total_bytes(item), endless);
    }
    return bytes;
}

void lap_parse_layout(lap_parsed_layout *layout, const char *text) {
    unsigned fields = 0;
    layout->count = 0;
    if (take_items(layout, &text, &fields) == 0 || *text)
        layout->count = 0;
}

lap_value_run lap_value_run_at(const lap_parsed_layout *layout, uint64_t position) {
    uint64_t begin = 0;
    for (size_t index = 0; index < layout->count && position < endless;) {
        const lap_layout_item *item = &layout->items[index];
        uint64_t end = begin + total_bytes(item);
        if (position >= end) {
            begin = end;
            index = item->end;
            continue;
        }
        uint64_t repeat = (position - begin) / item->bytes;
        if (item->letter != '(' && !is_vector(item))
            return (lap_value_run){item->letter, item->field, begin, end};
        begin += repeat * item->bytes;
        if (item->letter != '(')
            return (lap_value_run){item->letter,
                                   (item->field + (unsigned)repeat) % LAP_LAYOUT_FIELDS, begin,
                                   begin + item->bytes};
        index++;
    }
    return (lap_value_run){'?', 0, position, UINT64_MAX};
}
