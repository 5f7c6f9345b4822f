#include "vulkan/spirv_needs.h"

#include "vulkan/spirv_uses.h"
#include "vulkan/spirv_words.h"

#include <stdlib.h>

enum {
    STORAGE_IMAGE = 2, /* As an image type's Sampled operand. */
    MOST_ARRAY_DEPTH = 8
};

/* Opcodes that the headers may be too old to have. */
enum {
    MATRIX_STORE = 4458,         /* OpCooperativeMatrixStoreKHR */
    VECTOR_OUTER_PRODUCT = 5290, /* OpCooperativeVectorOuterProductAccumulateNV */
    VECTOR_REDUCE_SUM = 5291,    /* OpCooperativeVectorReduceSumAccumulateNV */
    VECTOR_STORE = 5303,         /* OpCooperativeVectorStoreNV */
    MATRIX_STORE_TENSOR = 5368   /* OpCooperativeMatrixStoreTensorNV */
};

static lap_spirv_descriptor kind_of(const lap_spirv *module, instruction type, uint32_t storage) {
    if (type.op == SpvOpTypeStruct)
        return storage == SpvStorageClassStorageBuffer ||
                       decoration_of(module, operand(type, 0), SpvDecorationBufferBlock).words
                   ? LAP_SPIRV_STORAGE_BUFFER
                   : LAP_SPIRV_UNIFORM_BUFFER;
    if (type.op == SpvOpTypeSampler)
        return LAP_SPIRV_SAMPLER;
    bool combined = type.op == SpvOpTypeSampledImage;
    instruction image = combined ? type_of(module, operand(type, 1)) : type;
    if (image.op != SpvOpTypeImage)
        return LAP_SPIRV_OTHER_DESCRIPTOR;
    bool stores = operand(image, 6) == STORAGE_IMAGE;
    if (operand(image, 2) == SpvDimSubpassData)
        return LAP_SPIRV_INPUT_ATTACHMENT;
    if (operand(image, 2) == SpvDimBuffer)
        return stores ? LAP_SPIRV_STORAGE_TEXEL_BUFFER : LAP_SPIRV_UNIFORM_TEXEL_BUFFER;
    return combined ? LAP_SPIRV_COMBINED_IMAGE_SAMPLER
           : stores ? LAP_SPIRV_STORAGE_IMAGE
                    : LAP_SPIRV_SAMPLED_IMAGE;
}

/* Compilers mark either the variable or all members of its type. */
static bool is_read_only(const lap_spirv *module, uint32_t variable, instruction type) {
    bool all_members = type.op == SpvOpTypeStruct;
    for (size_t member = 0; all_members && member + 2 < type.words; member++)
        all_members =
            member_decoration_of(module, operand(type, 0), member, SpvDecorationNonWritable).words;
    return all_members || decoration_of(module, variable, SpvDecorationNonWritable).words;
}

static instruction pointee_of(const lap_spirv *module, instruction variable) {
    return type_of(module, operand(type_of(module, operand(variable, 0)), 2));
}

static void add_binding(lap_spirv_needs *needs, const lap_spirv *module, instruction variable) {
    uint32_t id = operand(variable, 1);
    lap_spirv_binding added = {
        .set = operand(decoration_of(module, id, SpvDecorationDescriptorSet), 2),
        .binding = operand(decoration_of(module, id, SpvDecorationBinding), 2),
        .count = 1};
    instruction type = pointee_of(module, variable);
    for (int depth = 0; depth < MOST_ARRAY_DEPTH &&
                        (type.op == SpvOpTypeArray || type.op == SpvOpTypeRuntimeArray);
         depth++) {
        instruction length = constant_of(module, operand(type, 2));
        added.count = depth == 0 && length.op == SpvOpConstant ? operand(length, 2) : 0;
        type = type_of(module, operand(type, 1));
    }
    added.kind = kind_of(module, type, operand(variable, 2));
    added.writable =
        (added.kind == LAP_SPIRV_STORAGE_BUFFER || added.kind == LAP_SPIRV_STORAGE_IMAGE ||
         added.kind == LAP_SPIRV_STORAGE_TEXEL_BUFFER) &&
        !is_read_only(module, id, type);
    if (added.writable && added.kind == LAP_SPIRV_STORAGE_BUFFER)
        added.layout = lap_spirv_layout_of(module, operand(type, 0));
    for (size_t index = 0; added.writable && index < needs->bindings.count; index++) {
        lap_spirv_binding *other = &needs->bindings.items[index];
        if (other->writable && other->set == added.set && other->binding == added.binding &&
            strcmp(other->layout.text, added.layout.text) != 0)
            *other->layout.text = *added.layout.text = '\0';
    }
    needs->reads_elsewhere |= added.kind == LAP_SPIRV_OTHER_DESCRIPTOR;
    lap_spirv_binding *kept = LAP_PUSH(&(gpulap_allocator){0}, needs->bindings);
    if (kept)
        *kept = added;
    needs->incomplete |= !kept;
}

static void add_variable(lap_spirv_needs *needs, const lap_spirv *module, instruction variable) {
    uint32_t storage = operand(variable, 2);
    if (is_descriptor(variable)) {
        add_binding(needs, module, variable);
    } else if (storage == SpvStorageClassPushConstant) {
        uint64_t bytes =
            lap_spirv_layout_of(module, operand(pointee_of(module, variable), 0)).bytes;
        needs->push_bytes = LAP_MAX(bytes, 1);
    } else if (storage == SpvStorageClassInput) {
        instruction place = decoration_of(module, operand(variable, 1), SpvDecorationLocation);
        if (place.words && operand(place, 2) < 64)
            needs->input_places |= UINT64_C(1) << operand(place, 2);
    }
}

/* The pointer through which the instruction writes, or 0. */
static uint32_t target_of(instruction each) {
    switch ((int)each.op) {
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpAtomicStore:
    case SpvOpCooperativeMatrixStoreNV:
    case MATRIX_STORE:
    case MATRIX_STORE_TENSOR:
    case VECTOR_OUTER_PRODUCT:
    case VECTOR_REDUCE_SUM:
    case VECTOR_STORE:
        return operand(each, 0);
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        return operand(each, 2);
    default:
        return each.op >= SpvOpAtomicExchange && each.op <= SpvOpAtomicXor ? operand(each, 2) : 0;
    }
}

typedef enum role {
    NO_ROLE,
    ADDRESS_TYPE,
    BUFFER_POINTER_TYPE,
    FLOAT_TYPE, /* Or a vector of them. */
    ADDRESS,
    BUFFER_POINTER,
    CAST_FLOAT /* It has the bits of another type. */
} role;

static role role_of_type(instruction each, role component) {
    uint32_t storage = each.op == SpvOpTypePointer ? operand(each, 1) : SpvStorageClassMax;
    if (storage == SpvStorageClassPhysicalStorageBuffer)
        return ADDRESS_TYPE;
    if (storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassUniform)
        return BUFFER_POINTER_TYPE;
    return each.op == SpvOpTypeFloat || (each.op == SpvOpTypeVector && component == FLOAT_TYPE)
               ? FLOAT_TYPE
               : NO_ROLE;
}

typedef struct stores {
    bool by_address;
    bool of_cast_floats; /* Some float in a buffer may really be an integer. */
} stores;

/* An instruction that gives a value names its type first, and a value comes before its uses. */
static stores stores_of(const lap_spirv *module, uint32_t id_count) {
    uint8_t *roles = calloc((size_t)id_count + 1, 1);
    stores found = {!roles, !roles};
    for (instruction each = instruction_at(module, HEADER_WORDS, module->words);
         each.words && roles; each = instruction_at(module, each.next, module->words)) {
        uint8_t *first = &roles[LAP_MIN(operand(each, 0), id_count)];
        uint8_t *second = &roles[LAP_MIN(operand(each, 1), id_count)];
        if (each.op >= SpvOpTypeVoid && each.op <= SpvOpTypePointer)
            *first = (uint8_t)role_of_type(each, *second);
        else if (*first == ADDRESS_TYPE && !*second)
            *second = ADDRESS;
        else if (*first == BUFFER_POINTER_TYPE && !*second)
            *second = BUFFER_POINTER;
        else if (*first == FLOAT_TYPE && each.op == SpvOpBitcast)
            *second = CAST_FLOAT;
        found.by_address |= target_of(each) && roles[LAP_MIN(target_of(each), id_count)] == ADDRESS;
        found.of_cast_floats |=
            each.op == SpvOpStore && *first == BUFFER_POINTER && *second == CAST_FLOAT;
    }
    free(roles);
    return found;
}

lap_spirv_needs lap_spirv_needs_of(const lap_spirv *module, const lap_spirv_entry_point *entry) {
    lap_spirv_reach reach = lap_spirv_reach_of(module, entry);
    lap_spirv_needs needs = {.incomplete = reach.incomplete};
    for (instruction each = in_preamble(module, 0); each.words;
         each = in_preamble(module, each.next)) {
        if (each.op == SpvOpVariable && lap_spirv_reaches(reach, operand(each, 1)))
            add_variable(&needs, module, each);
        needs.reads_elsewhere |=
            each.op == SpvOpTypePointer && operand(each, 1) == SpvStorageClassPhysicalStorageBuffer;
        needs.incomplete |= (int)each.op == UNTYPED_POINTER;
    }
    stores found = stores_of(module, reach.count);
    needs.writes_by_address = found.by_address;
    for (size_t index = 0; found.of_cast_floats && index < needs.bindings.count; index++)
        *needs.bindings.items[index].layout.text = '\0';
    free(reach.states);
    return needs;
}

void lap_free_spirv_needs(lap_spirv_needs *needs) {
    free(needs->bindings.items);
}
