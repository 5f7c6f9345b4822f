#include "vulkan/spirv.h"

#include "base/hash.h"
#include "vulkan/spirv_words.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_TYPES_DESCRIBED = 64 /* Each takes a search, and a type may be made to hold itself. */
};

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
    module->file = string_of(module, file);
    return true;
}

static lap_spirv_number number_of(const lap_spirv *module, uint32_t id) {
    instruction constant = constant_of(module, id);
    if (constant.op != SpvOpConstant && constant.op != SpvOpSpecConstant)
        return (lap_spirv_number){0};
    instruction decoration = decoration_of(module, id, SpvDecorationSpecId);
    return (lap_spirv_number){operand(constant, 2), decoration.words > 0, operand(decoration, 2)};
}

static instruction mode_of(const lap_spirv *module, uint32_t id, SpvOp op, SpvExecutionMode which) {
    instruction mode = {0};
    do
        mode = find(module, mode.next, op, op, 0, id);
    while (mode.words && operand(mode, 1) != which);
    return mode;
}

/* The constant that is the WorkgroupSize built-in. A variable that is only reads the size. */
static instruction built_in_size(const lap_spirv *module) {
    instruction each = {0};
    do
        each = find(module, each.next, SpvOpDecorate, SpvOpDecorate, 1, SpvDecorationBuiltIn);
    while (each.words && operand(each, 2) != SpvBuiltInWorkgroupSize);
    return each.words ? constant_of(module, operand(each, 0)) : each;
}

/* All three ways to give it have its axes from operand 2 on. The built-in overrides the others. */
static void read_workgroup_size(const lap_spirv *module, lap_spirv_entry_point *entry) {
    instruction plain = mode_of(module, entry->id, SpvOpExecutionMode, SpvExecutionModeLocalSize);
    instruction by_ids = built_in_size(module);
    if (!by_ids.words)
        by_ids = mode_of(module, entry->id, SpvOpExecutionModeId, SpvExecutionModeLocalSizeId);
    for (size_t axis = 0; axis < 3 && by_ids.op != SpvOpSpecConstantOp; axis++)
        entry->workgroup_size[axis] = by_ids.words
                                          ? number_of(module, operand(by_ids, 2 + axis))
                                          : (lap_spirv_number){.value = operand(plain, 2 + axis)};
}

bool lap_next_spirv_entry_point(const lap_spirv *module, lap_spirv_entry_point *entry) {
    instruction found = in_preamble(module, entry->next);
    while (found.words && found.op != SpvOpEntryPoint)
        found = in_preamble(module, found.next);
    if (!found.words)
        return false;
    uint32_t id = operand(found, 1);
    *entry = (lap_spirv_entry_point){.model = (SpvExecutionModel)operand(found, 0),
                                     .name = text_operand(found, 2),
                                     .function = name_of(module, id),
                                     .id = id,
                                     .next = found.next};
    read_workgroup_size(module, entry);
    return true;
}

bool lap_next_spirv_constant(const lap_spirv *module, lap_spirv_constant *constant) {
    instruction found =
        find(module, constant->next, SpvOpDecorate, SpvOpDecorate, 1, SpvDecorationSpecId);
    if (!found.words)
        return false;
    instruction type = type_of(module, operand(constant_of(module, operand(found, 0)), 0));
    *constant = (lap_spirv_constant){.id = operand(found, 2),
                                     .name = name_of(module, operand(found, 0)),
                                     .type = type.op == SpvOpTypeBool    ? LAP_SPIRV_BOOL
                                             : type.op == SpvOpTypeFloat ? LAP_SPIRV_FLOAT
                                             : operand(type, 2)          ? LAP_SPIRV_SIGNED
                                                                         : LAP_SPIRV_UNSIGNED,
                                     .next = found.next};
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
    instruction type = type_of(to->module, id);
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
