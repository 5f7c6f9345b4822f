#include "vulkan/spirv_uses.h"

#include "vulkan/spirv_words.h"

#include <stdlib.h>

enum {
    BOUND_WORD = 3,
    MOST_IDS = 1 << 22, /* SPIR-V's own limit. */
    MOST_CALL_DEPTH = 64,
    MOST_ARRAY_DEPTH = 8
};

/* Opcodes that the headers may be too old to have. */
enum {
    MATRIX_REDUCE = 5366,      /* OpCooperativeMatrixReduceNV */
    MATRIX_LOAD_TENSOR = 5367, /* OpCooperativeMatrixLoadTensorNV */
    MATRIX_PER_ELEMENT = 5369, /* OpCooperativeMatrixPerElementOpNV */
    RAW_ACCESS_CHAIN = 5398    /* OpRawAccessChainNV */
};

enum {
    UNSEEN,
    REFERRED_TO,
    SEARCHED /* A function, for what it refers to in turn. */
};

static uint8_t state_of(lap_spirv_reach all, uint32_t id) {
    return id < all.count ? all.states[id] : UNSEEN;
}

static void refer_to(lap_spirv_reach all, uint32_t id) {
    if (id < all.count && all.states[id] == UNSEEN)
        all.states[id] = REFERRED_TO;
}

static void refer_to_rest(lap_spirv_reach all, instruction each, size_t first) {
    for (size_t index = first; index + 1 < each.words; index++)
        refer_to(all, operand(each, index));
}

/* Where a load of a tensor has its view and its decoding function. Two masks come before them, and
 * the first has an operand for each of its bits but these. */
static size_t tensor_ids_of(instruction load) {
    const uint32_t bare = SpvMemoryAccessVolatileMask | SpvMemoryAccessNontemporalMask |
                          SpvMemoryAccessNonPrivatePointerMask;
    return 7 + (size_t)__builtin_popcount(operand(load, 5) & ~bare);
}

/* Those operands that can be a variable or a function. */
static void refer_to_operands(lap_spirv_reach all, instruction each) {
    switch ((int)each.op) {
    case SpvOpReturnValue:
    case SpvOpStore:
    case SpvOpAtomicStore:
    case SpvOpCopyMemory:
        refer_to(all, operand(each, 0));
        refer_to(all, operand(each, 1));
        break;
    case SpvOpFunctionCall:
    case SpvOpSelect:
    case SpvOpPhi:
    case MATRIX_PER_ELEMENT:
        refer_to_rest(all, each, 2);
        break;
    case MATRIX_REDUCE:
        refer_to(all, operand(each, 4));
        break;
    case MATRIX_LOAD_TENSOR:
        refer_to_rest(all, each, tensor_ids_of(each));
        break;
    case SpvOpLoad:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case RAW_ACCESS_CHAIN:
    case SpvOpArrayLength:
    case SpvOpImageTexelPointer:
    case SpvOpCopyObject:
        refer_to(all, operand(each, 2));
        break;
    default:
        break;
    }
}

/* Returns whether there was any that is referred to, and was not yet searched. */
static bool search_functions(const lap_spirv *module, lap_spirv_reach all) {
    bool any = false, searching = false;
    for (instruction each = instruction_at(module, module->preamble_words, module->words);
         each.words; each = instruction_at(module, each.next, module->words)) {
        if (each.op == SpvOpFunction) {
            searching = state_of(all, operand(each, 1)) == REFERRED_TO;
            any |= searching;
            if (searching)
                all.states[operand(each, 1)] = SEARCHED;
        } else if (searching) {
            refer_to_operands(all, each);
        }
    }
    return any;
}

/* Shaders often declare one binding under several types. */
static void add_use(lap_spirv_uses *uses, lap_spirv_use added) {
    for (lap_spirv_use *use = uses->list.items; use && use < uses->list.items + uses->list.count;
         use++)
        if (use->set == added.set && use->binding == added.binding) {
            use->count = use->count && added.count ? LAP_MAX(use->count, added.count) : 0;
            return;
        }
    lap_spirv_use *use = LAP_PUSH(&(gpulap_allocator){0}, uses->list);
    if (use)
        *use = added;
    else
        uses->more_buffers = uses->more_textures = true;
}

static void add_variable(lap_spirv_uses *uses, const lap_spirv *module, instruction variable) {
    uint32_t id = operand(variable, 1), count = 1;
    instruction type = type_of(module, operand(type_of(module, operand(variable, 0)), 2));
    for (int depth = 0; depth < MOST_ARRAY_DEPTH &&
                        (type.op == SpvOpTypeArray || type.op == SpvOpTypeRuntimeArray);
         depth++) {
        instruction length = constant_of(module, operand(type, 2));
        count = depth == 0 && length.op == SpvOpConstant ? operand(length, 2) : 0;
        type = type_of(module, operand(type, 1));
    }
    if (type.op == SpvOpTypeSampledImage)
        type = type_of(module, operand(type, 1));
    bool image = type.op == SpvOpTypeImage;
    if (type.op == SpvOpTypeSampler || (image && operand(type, 2) == SpvDimSubpassData))
        return;
    bool texture = image && operand(type, 2) != SpvDimBuffer;
    instruction set = decoration_of(module, id, SpvDecorationDescriptorSet);
    instruction binding = decoration_of(module, id, SpvDecorationBinding);
    /* The rest are acceleration structures and the like. */
    if (set.words && binding.words && (image || type.op == SpvOpTypeStruct))
        add_use(uses, (lap_spirv_use){operand(set, 2), operand(binding, 2), count, texture});
    else
        *(texture ? &uses->more_textures : &uses->more_buffers) = true;
}

lap_spirv_reach lap_spirv_reach_of(const lap_spirv *module, const lap_spirv_entry_point *entry) {
    uint32_t bound = word_at(module->code, BOUND_WORD);
    uint8_t *states = bound > 0 && bound <= MOST_IDS ? calloc(bound, 1) : NULL;
    lap_spirv_reach all = {.states = states, .count = states ? bound : 0};
    refer_to(all, entry->id);
    int depth = 0;
    while (depth < MOST_CALL_DEPTH && search_functions(module, all))
        depth++;
    all.incomplete = !states || depth == MOST_CALL_DEPTH;
    return all;
}

lap_spirv_uses lap_spirv_uses_of(const lap_spirv *module, const lap_spirv_entry_point *entry) {
    lap_spirv_reach all = lap_spirv_reach_of(module, entry);
    lap_spirv_uses uses = {.more_buffers = all.incomplete, .more_textures = all.incomplete};
    for (instruction each = in_preamble(module, 0); each.words;
         each = in_preamble(module, each.next)) {
        if (is_descriptor(each) && lap_spirv_reaches(all, operand(each, 1)))
            add_variable(&uses, module, each);
        else if (each.op == SpvOpTypePointer &&
                 operand(each, 1) == SpvStorageClassPhysicalStorageBuffer)
            uses.more_buffers = true;
        else if ((int)each.op == UNTYPED_POINTER)
            uses.more_buffers = uses.more_textures = true;
    }
    free(all.states);
    return uses;
}
