#include "vulkan/spirv.h"

#include "base/hash.h"

#include <inttypes.h>
#include <string.h>

enum {
    WORD_BYTES = 4,
    HEADER_WORDS = 5,
    MOST_TYPES_DESCRIBED = 64 /* Each takes a search, and a type may be made to hold itself. */
};

/* One of no words stands for none. */
typedef struct instruction {
    const unsigned char *bytes;
    SpvOp op;
    size_t words, next;
} instruction;

static uint32_t word_at(const unsigned char *bytes, size_t index) {
    uint32_t word;
    memcpy(&word, bytes + WORD_BYTES * index, sizeof word);
    return word;
}

static instruction instruction_at(const lap_spirv *module, size_t at, size_t end) {
    uint32_t first = at < end ? word_at(module->code, at) : 0;
    size_t words = first >> SpvWordCountShift;
    if (words == 0 || words > end - at)
        return (instruction){0};
    return (instruction){module->code + WORD_BYTES * at, (SpvOp)(first & SpvOpCodeMask), words,
                         at + words};
}

/* All that describes a module comes before its first function. */
static instruction in_preamble(const lap_spirv *module, size_t at) {
    return instruction_at(module, at < HEADER_WORDS ? HEADER_WORDS : at, module->preamble_words);
}

/* Operands count from 0. A missing one is 0, which is no id. */
static uint32_t operand(instruction of, size_t index) {
    return index + 1 < of.words ? word_at(of.bytes, index + 1) : 0;
}

static lap_label text_operand(instruction of, size_t index) {
    if (index + 1 >= of.words)
        return (lap_label){"", 0};
    const char *text = (const char *)of.bytes + WORD_BYTES * (index + 1);
    size_t room = WORD_BYTES * (of.words - index - 1);
    const char *end = memchr(text, '\0', room);
    return (lap_label){text, end ? (size_t)(end - text) : room};
}

/* The first from `at` on with an opcode in the range, and with that operand. */
static instruction find(const lap_spirv *module, size_t at, SpvOp first, SpvOp last, size_t index,
                        uint32_t value) {
    instruction each = in_preamble(module, at);
    while (each.words && (each.op < first || each.op > last || operand(each, index) != value))
        each = in_preamble(module, each.next);
    return each;
}

static bool is_for_debugging(SpvOp op) {
    return (op >= SpvOpSourceContinued && op <= SpvOpLine) || op == SpvOpNoLine ||
           op == SpvOpModuleProcessed;
}

bool lap_read_spirv(const void *code, size_t bytes, lap_spirv *module) {
    *module = (lap_spirv){.code = code, .hash = LAP_EMPTY_HASH, .file = {"", 0}};
    size_t words = bytes / WORD_BYTES;
    if (!code || words < HEADER_WORDS || word_at(code, 0) != SpvMagicNumber)
        return false;
    size_t preamble_words = words;
    uint32_t file = 0;
    for (size_t at = HEADER_WORDS; at < words;) {
        instruction each = instruction_at(module, at, words);
        if (!each.words)
            return false;
        if (each.op == SpvOpFunction && at < preamble_words)
            preamble_words = at;
        if (each.op == SpvOpSource && !file)
            file = operand(each, 2);
        module->branches += each.op == SpvOpSelectionMerge || each.op == SpvOpLoopMerge;
        if (!is_for_debugging(each.op))
            module->hash = lap_hash_more(module->hash, each.bytes, WORD_BYTES * each.words);
        at = each.next;
    }
    module->words = words;
    module->preamble_words = preamble_words;
    module->file = text_operand(find(module, 0, SpvOpString, SpvOpString, 0, file), 1);
    return true;
}

bool lap_next_spirv_entry_point(const lap_spirv *module, lap_spirv_entry_point *entry) {
    instruction found = in_preamble(module, entry->next);
    while (found.words && found.op != SpvOpEntryPoint)
        found = in_preamble(module, found.next);
    if (!found.words)
        return false;
    uint32_t id = operand(found, 1);
    *entry = (lap_spirv_entry_point){
        .model = (SpvExecutionModel)operand(found, 0),
        .name = text_operand(found, 2),
        .function = text_operand(find(module, 0, SpvOpName, SpvOpName, 0, id), 1),
        .next = found.next};
    instruction mode = found;
    do
        mode = find(module, mode.next, SpvOpExecutionMode, SpvOpExecutionMode, 0, id);
    while (mode.words && operand(mode, 1) != SpvExecutionModeLocalSize);
    for (size_t axis = 0; axis < 3; axis++)
        entry->workgroup_size[axis] = operand(mode, 2 + axis);
    return true;
}

typedef struct description {
    const lap_spirv *module;
    lap_spirv_interface interface;
    size_t length, types;
    bool too_long;
} description;

static void put(description *to, const char *text) {
    size_t length = strlen(text);
    to->too_long |= to->length + length >= sizeof to->interface.text;
    if (to->too_long)
        return;
    memcpy(to->interface.text + to->length, text, length + 1);
    to->length += length;
}

static void put_number(description *to, const char *before, uint32_t number, const char *after) {
    char text[24];
    snprintf(text, sizeof text, "%s%" PRIu32 "%s", before, number, after);
    put(to, text);
}

static void put_type(description *to, uint32_t id) {
    if ((to->too_long |= ++to->types > MOST_TYPES_DESCRIBED))
        return;
    instruction type = find(to->module, 0, SpvOpTypeVoid, SpvOpTypePointer, 0, id);
    size_t members = type.words > 2 ? type.words - 2 : 0;
    if (type.op == SpvOpTypeInt) {
        put(to, operand(type, 2) ? "i" : "u");
    } else if (type.op == SpvOpTypeFloat) {
        put(to, "f");
    } else if (type.op == SpvOpTypePointer) {
        put_type(to, operand(type, 2));
    } else if (type.op == SpvOpTypeVector || type.op == SpvOpTypeMatrix) {
        put_type(to, operand(type, 1));
        put_number(to, "x", operand(type, 2), "");
    } else if (type.op == SpvOpTypeArray) {
        put_type(to, operand(type, 1));
        instruction count = find(to->module, 0, SpvOpConstant, SpvOpConstant, 1, operand(type, 2));
        put_number(to, "[", operand(count, 2), "]");
    } else if (type.op == SpvOpTypeRuntimeArray) {
        put_type(to, operand(type, 1));
        put(to, "[]");
    } else if (type.op == SpvOpTypeStruct) {
        for (size_t member = 0; member < members && !to->too_long; member++) {
            put(to, member > 0 ? "," : members > 1 ? "{" : "");
            put_type(to, operand(type, member + 1));
        }
        put(to, members > 1 ? "}" : "");
    } else {
        put(to, "?");
    }
}

lap_spirv_interface lap_spirv_interface_of(const lap_spirv *module) {
    description all = {.module = module};
    for (instruction each = in_preamble(module, 0); each.words && !all.too_long;
         each = in_preamble(module, each.next)) {
        uint32_t storage = operand(each, 2);
        bool pushed = storage == SpvStorageClassPushConstant;
        if (each.op != SpvOpVariable || !(pushed || storage == SpvStorageClassUniform ||
                                          storage == SpvStorageClassStorageBuffer))
            continue;
        put(&all, all.length ? " " : "");
        put(&all, pushed ? "push:" : "");
        put_type(&all, operand(each, 0));
    }
    return all.too_long ? (lap_spirv_interface){""} : all.interface;
}
