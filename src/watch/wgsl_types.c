#include "watch/wgsl_types.h"

#include "watch/wgsl.h"
#include "watch/wgsl_tokens.h"

enum {
    MAX_TYPES = 256,
    MAX_DEPTH = 16
};

typedef struct type {
    char layout[LAP_LAYOUT_BYTES];
    uint64_t bytes, alignment;
} type;

/* Once it is unsure, the types that it gives mean nothing. */
typedef struct reading {
    const lap_wgsl_module *module;
    unsigned types, depth; /* These bound its time and its stack. */
    bool unsure;
} reading;

static void add_text(reading *run, type *to, const char *text) {
    size_t used = strlen(to->layout), size = strlen(text) + 1;
    run->unsure |= used + size > sizeof to->layout;
    if (!run->unsure)
        memcpy(to->layout + used, text, size);
}

/* It does without printf, which a page would have to load. */
static void add_count(reading *run, type *to, uint64_t count) {
    char digits[24], *first = digits + sizeof digits - 1;
    for (*first = '\0'; count > 0; count /= 10)
        *--first = (char)('0' + count % 10);
    add_text(run, to, first);
}

static void pad_to(reading *run, type *to, uint64_t bytes) {
    if (bytes <= to->bytes)
        return;
    add_count(run, to, bytes - to->bytes);
    add_text(run, to, "?");
    to->bytes = bytes;
}

static uint64_t round_up(uint64_t bytes, uint64_t alignment) {
    return alignment ? (bytes + alignment - 1) / alignment * alignment : bytes;
}

/* A count of 0 has no end. */
static type array_of(reading *run, type element, uint64_t count) {
    pad_to(run, &element, round_up(element.bytes, element.alignment));
    type array = {.bytes = count * element.bytes, .alignment = element.alignment};
    bool single = strlen(element.layout) == 1;
    run->unsure |= element.bytes > UINT32_MAX;
    add_count(run, &array, count);
    add_text(run, &array, count ? "" : "*");
    add_text(run, &array, single ? "" : "(");
    add_text(run, &array, element.layout);
    add_text(run, &array, single ? "" : ")");
    return array;
}

static type vector_of(reading *run, type scalar, char digit) {
    run->unsure |= digit < '2' || digit > '4';
    type vector = array_of(run, scalar, (uint64_t)digit % '0');
    vector.alignment = scalar.bytes * (digit == '2' ? 2 : 4);
    return vector;
}

static type scalar_of(reading *run, char letter) {
    unsigned bytes = lap_bytes_of_letter(letter);
    run->unsure |= bytes == 0;
    return (type){{letter}, bytes, bytes};
}

static uint32_t value_of(reading *run, lap_label expression) {
    uint32_t value = 0;
    run->unsure =
        run->unsure || !lap_wgsl_whole_number(run->module->code, expression, &value) || value == 0;
    return value;
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static type take_type(reading *run, lap_label *text);

static type struct_of(reading *run, lap_label rest) {
    lap_label members = lap_take_wgsl_brackets(&rest, "{}");
    type whole = {.alignment = 1};
    for (skip_blanks_and_comments(&members); members.length > 0 && !run->unsure;) {
        uint64_t bytes = 0, alignment = 0;
        while (take(&members, "@")) {
            lap_label name = take_token(&members), within = lap_take_wgsl_brackets(&members, "()");
            if (equals(name, "size"))
                bytes = value_of(run, within);
            else if (equals(name, "align"))
                alignment = value_of(run, within);
        }
        take_token(&members);
        run->unsure |= !take(&members, ":");
        type member = take_type(run, &members);
        alignment = alignment ? alignment : member.alignment;
        pad_to(run, &member, bytes);
        pad_to(run, &whole, round_up(whole.bytes, alignment));
        add_text(run, &whole, member.layout);
        whole.bytes += member.bytes;
        whole.alignment = LAP_MAX(whole.alignment, alignment);
        take(&members, ",");
        skip_blanks_and_comments(&members);
    }
    if (!strchr(whole.layout, '*'))
        pad_to(run, &whole, round_up(whole.bytes, whole.alignment));
    return whole;
}

/* A vector's or a matrix's is in brackets, or is the last letter of its name, as in vec4f. */
static type component_of(reading *run, lap_label name, lap_label within) {
    return within.text ? take_type(run, &within) : scalar_of(run, name.text[name.length - 1]);
}

static type built_in_type(reading *run, lap_label name, lap_label within) {
    if (equals(name, "atomic"))
        return take_type(run, &within);
    if (equals(name, "array")) {
        type element = take_type(run, &within);
        take(&within, ",");
        skip_blanks_and_comments(&within);
        return array_of(run, element, within.length > 0 ? value_of(run, within) : 0);
    }
    if (starts_with(name, "vec") && name.length == strlen("vec4") + !within.text)
        return vector_of(run, component_of(run, name, within), name.text[3]);
    if (starts_with(name, "mat") && name.length == strlen("mat4x4") + !within.text) {
        type column = vector_of(run, component_of(run, name, within), name.text[5]);
        return array_of(run, column, (uint64_t)name.text[3] % '0');
    }
    char scalar[4] = {0};
    if (name.length == 3)
        memcpy(scalar, name.text, 3);
    return scalar_of(run, lap_letter_of_type(scalar));
}

static type take_type(reading *run, lap_label *text) {
    run->unsure |= ++run->types > MAX_TYPES || run->depth == MAX_DEPTH;
    if (run->unsure)
        return (type){0};
    lap_label name = take_token(text), within = lap_take_wgsl_brackets(text, "<>");
    const lap_wgsl_declaration *declared = lap_find_wgsl_declaration(run->module, name);
    lap_label rest = declared ? declared->rest : (lap_label){0};
    run->depth++;
    type found = declared && declared->kind == LAP_WGSL_STRUCT ? struct_of(run, rest)
                 : take(&rest, "=")                            ? take_type(run, &rest)
                                                               : built_in_type(run, name, within);
    run->depth--;
    return found;
}
/* NOLINTEND(misc-no-recursion) */

void lap_layout_of_wgsl_type(const lap_wgsl_module *module, lap_label text,
                             char layout[LAP_LAYOUT_BYTES]) {
    reading run = {.module = module};
    type found = take_type(&run, &text);
    memcpy(layout, found.layout, sizeof found.layout);
    if (run.unsure)
        *layout = '\0';
}
