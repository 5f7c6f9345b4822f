/* Steps through a module's instructions, for the files that read SPIR-V. No step leaves its bounds.
 */
#ifndef LAP_SPIRV_WORDS_H
#define LAP_SPIRV_WORDS_H

#include "vulkan/spirv.h"

#include <string.h>

enum {
    WORD_BYTES = 4,
    HEADER_WORDS = 5,
    UNTYPED_POINTER = 4417 /* OpTypeUntypedPointerKHR, which the headers may be too old to have. */
};

/* One of no words stands for none. */
typedef struct instruction {
    const unsigned char *bytes;
    SpvOp op;
    size_t words, next;
} instruction;

static inline uint32_t word_at(const unsigned char *bytes, size_t index) {
    uint32_t word;
    memcpy(&word, bytes + WORD_BYTES * index, sizeof word);
    return word;
}

static inline instruction instruction_at(const lap_spirv *module, size_t at, size_t end) {
    uint32_t first = at < end ? word_at(module->code, at) : 0;
    size_t words = first >> SpvWordCountShift;
    if (words == 0 || words > end - at)
        return (instruction){0};
    return (instruction){module->code + WORD_BYTES * at, (SpvOp)(first & SpvOpCodeMask), words,
                         at + words};
}

/* All that describes a module comes before its first function. */
static inline instruction in_preamble(const lap_spirv *module, size_t at) {
    return instruction_at(module, at < HEADER_WORDS ? HEADER_WORDS : at, module->preamble_words);
}

/* Operands count from 0. A missing one is 0, which is no id. */
static inline uint32_t operand(instruction of, size_t index) {
    return index + 1 < of.words ? word_at(of.bytes, index + 1) : 0;
}

static inline lap_label text_operand(instruction of, size_t index) {
    if (index + 1 >= of.words)
        return (lap_label){"", 0};
    const char *text = (const char *)of.bytes + WORD_BYTES * (index + 1);
    size_t room = WORD_BYTES * (of.words - index - 1);
    const char *end = memchr(text, '\0', room);
    return (lap_label){text, end ? (size_t)(end - text) : room};
}

/* The first from `at` on with an opcode in the range, and with that operand. */
static inline instruction find(const lap_spirv *module, size_t at, SpvOp first, SpvOp last,
                               size_t index, uint32_t value) {
    instruction each = in_preamble(module, at);
    while (each.words && (each.op < first || each.op > last || operand(each, index) != value))
        each = in_preamble(module, each.next);
    return each;
}

/* Empty if the id has none. */
static inline lap_label name_of(const lap_spirv *module, uint32_t id) {
    return text_operand(find(module, 0, SpvOpName, SpvOpName, 0, id), 1);
}

static inline lap_label string_of(const lap_spirv *module, uint32_t id) {
    return text_operand(find(module, 0, SpvOpString, SpvOpString, 0, id), 1);
}

/* The instruction that gives the id this decoration. Its value is operand 2. */
static inline instruction decoration_of(const lap_spirv *module, uint32_t id, SpvDecoration which) {
    instruction each = {0};
    do
        each = find(module, each.next, SpvOpDecorate, SpvOpDecorate, 0, id);
    while (each.words && operand(each, 1) != which);
    return each;
}

static inline instruction type_of(const lap_spirv *module, uint32_t id) {
    return find(module, 0, SpvOpTypeVoid, SpvOpTypePointer, 0, id);
}

static inline instruction constant_of(const lap_spirv *module, uint32_t id) {
    return find(module, 0, SpvOpConstantTrue, SpvOpSpecConstantOp, 1, id);
}

static inline bool is_descriptor(instruction each) {
    uint32_t storage = operand(each, 2);
    return each.op == SpvOpVariable &&
           (storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
            storage == SpvStorageClassStorageBuffer);
}

/* The instruction that gives a structure's member this decoration. Its value is operand 3. */
static inline instruction member_decoration_of(const lap_spirv *module, uint32_t id, size_t member,
                                               SpvDecoration which) {
    instruction each = {0};
    do
        each = find(module, each.next, SpvOpMemberDecorate, SpvOpMemberDecorate, 0, id);
    while (each.words && (operand(each, 1) != member || operand(each, 2) != which));
    return each;
}

#endif
