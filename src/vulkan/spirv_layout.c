#include "vulkan/spirv_layout.h"

#include "vulkan/spirv_words.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_TYPES = 512, /* Each takes a search, and a type may be made to hold itself. */
    MOST_DEPTH = 16
};

#define ENDLESS UINT64_MAX
#define MOST_BYTES UINT32_MAX

/* A layout so far: a text, and after it a run of one letter that is not yet spelt. */
typedef struct part {
    char text[LAP_LAYOUT_BYTES];
    char letter;
    uint64_t run; /* Or ENDLESS. */
    uint64_t bytes;
    bool endless, too_long;
} part;

typedef struct reader {
    const lap_spirv *module;
    uint32_t types;
    bool failed;
} reader;

/* What a structure's member says of the matrices within it. */
typedef struct matrix_order {
    uint32_t stride;
    bool row_major;
} matrix_order;

static void spell(part *to, uint64_t count, const char *before, const char *item,
                  const char *after) {
    char times[24] = "";
    if (count != 1)
        snprintf(times, sizeof times, count == ENDLESS ? "*" : "%" PRIu64, count);
    size_t used = strlen(to->text), room = sizeof to->text - used;
    to->too_long |=
        (size_t)snprintf(to->text + used, room, "%s%s%s%s", times, before, item, after) >= room;
}

static void end_run(part *of) {
    if (of->run > 0)
        spell(of, of->run, "", (char[]){of->letter, '\0'}, "");
    of->run = 0;
}

static void append(reader *from, part *to, part item, uint64_t times) {
    bool endless = times == ENDLESS;
    from->failed |= to->endless || (item.endless && times != 1) ||
                    (!endless && times > (MOST_BYTES - to->bytes) / (item.bytes + !item.bytes));
    if (from->failed || times == 0)
        return;
    to->bytes += endless ? 0 : times * item.bytes;
    to->endless = endless || item.endless;
    to->too_long |= item.too_long;
    if (*item.text || item.letter != to->letter)
        end_run(to);
    if (*item.text) {
        end_run(&item);
        to->too_long |= item.too_long;
        spell(to, times, times == 1 ? "" : "(", item.text, times == 1 ? "" : ")");
    } else {
        to->letter = item.letter;
        to->run = to->endless ? ENDLESS : to->run + times * item.run;
    }
}

static part opaque(uint64_t bytes) {
    return (part){.letter = '?', .run = bytes, .bytes = bytes};
}

static void pad(reader *from, part *padded, uint64_t bytes) {
    from->failed |= bytes < padded->bytes;
    if (bytes > padded->bytes)
        append(from, padded, opaque(bytes - padded->bytes), 1);
}

static part repeat(reader *from, part item, uint64_t stride, uint64_t times) {
    part all = {0};
    pad(from, &item, stride);
    append(from, &all, item, times);
    return all;
}

/* A float with a further operand has another encoding, such as bfloat16. */
static part scalar(instruction type) {
    uint32_t bits = operand(type, 1);
    char letter = 0;
    if (type.op == SpvOpTypeFloat && type.words == 3)
        letter = (char)(bits == 16 ? 'h' : bits == 32 ? 'f' : bits == 64 ? 'd' : 0);
    else if (type.op == SpvOpTypeInt && bits >= 8 && bits <= 64 && !(bits & (bits - 1)))
        letter = (operand(type, 2) ? "bsil" : "BSuL")[__builtin_ctz(bits / 8)];
    return letter ? (part){.letter = letter, .run = 1, .bytes = bits / 8} : opaque(bits / 8);
}

static part part_of(reader *from, uint32_t id, matrix_order order, int depth);

static part vector(reader *from, instruction type, uint32_t count) {
    part item = scalar(type_of(from->module, operand(type, 1)));
    return repeat(from, item, item.bytes, count);
}

static part structure(reader *from, instruction type, int depth) {
    const lap_spirv *module = from->module;
    uint32_t id = operand(type, 0);
    part all = {0};
    for (size_t member = 0; member + 2 < type.words && !from->failed; member++) {
        matrix_order order = {
            operand(member_decoration_of(module, id, member, SpvDecorationMatrixStride), 3),
            member_decoration_of(module, id, member, SpvDecorationRowMajor).words > 0};
        pad(from, &all, operand(member_decoration_of(module, id, member, SpvDecorationOffset), 3));
        append(from, &all, part_of(from, operand(type, member + 1), order, depth + 1), 1);
    }
    return all;
}

static part array(reader *from, instruction type, matrix_order order, int depth) {
    const lap_spirv *module = from->module;
    uint32_t stride = operand(decoration_of(module, operand(type, 0), SpvDecorationArrayStride), 2);
    /* A length that a pipeline may specialize is as good as open. */
    instruction length = constant_of(module, operand(type, 2));
    bool fixed = type.op == SpvOpTypeArray && length.op == SpvOpConstant;
    return repeat(from, part_of(from, operand(type, 1), order, depth + 1), stride,
                  fixed ? operand(length, 2) : ENDLESS);
}

static part part_of(reader *from, uint32_t id, matrix_order order, int depth) {
    from->failed |= ++from->types > MOST_TYPES || depth > MOST_DEPTH;
    instruction type = from->failed ? (instruction){0} : type_of(from->module, id);
    switch (type.op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return scalar(type);
    case SpvOpTypePointer:
        return opaque(sizeof(uint64_t));
    case SpvOpTypeVector:
        return vector(from, type, operand(type, 2));
    case SpvOpTypeMatrix: {
        instruction column = type_of(from->module, operand(type, 1));
        uint32_t columns = operand(type, 2), rows = operand(column, 2);
        return repeat(from, vector(from, column, order.row_major ? columns : rows), order.stride,
                      order.row_major ? rows : columns);
    }
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return array(from, type, order, depth);
    case SpvOpTypeStruct:
        return structure(from, type, depth);
    default:
        from->failed = true;
        return (part){0};
    }
}

lap_spirv_layout lap_spirv_layout_of(const lap_spirv *module, uint32_t type) {
    reader from = {.module = module};
    part whole = part_of(&from, type, (matrix_order){0}, 0);
    end_run(&whole);
    lap_spirv_layout layout = {.bytes = from.failed ? 0 : whole.bytes};
    if (!from.failed && !whole.too_long)
        memcpy(layout.text, whole.text, sizeof layout.text);
    return layout;
}
