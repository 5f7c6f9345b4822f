#include "vulkan/overrides.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    VALUE_BYTES = 32,
    OVERRIDE_BYTES = sizeof(lap_vk_constant) + VALUE_BYTES
};

typedef struct value {
    size_t bytes; /* 0 if it is not given. */
    union {
        uint64_t bits;
        uint32_t word;
        float single;
        double wide;
    };
} value;

static value value_of(const VkSpecializationInfo *given, uint32_t id) {
    value found = {0};
    for (uint32_t index = 0; given && index < given->mapEntryCount; index++) {
        VkSpecializationMapEntry entry = given->pMapEntries[index];
        if (entry.constantID == id && entry.size > 0 && entry.size <= sizeof found.bits &&
            lap_vk_is_within_data(given, entry)) {
            found.bytes = entry.size;
            memcpy(&found.bits, (const char *)given->pData + entry.offset, entry.size);
        }
    }
    return found;
}

uint32_t lap_vk_specialize(const VkSpecializationInfo *given, lap_spirv_number number) {
    value replaced = value_of(number.specialized ? given : NULL, number.constant);
    return replaced.bytes ? replaced.word : number.value;
}

/* In the fewest digits that give it back, and with a point whatever the program's locale. */
static void spell_real(char *text, value real) {
    bool single = real.bytes == sizeof(float);
    double number = single ? real.single : real.wide;
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, VALUE_BYTES, "%.*g", digits, number);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == number)
            break;
    }
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
}

static void spell_value(char *text, lap_spirv_scalar type, value given) {
    uint64_t sign = UINT64_C(1) << (8 * given.bytes - 1);
    if (type == LAP_SPIRV_BOOL)
        snprintf(text, VALUE_BYTES, "%s", given.bits ? "true" : "false");
    else if (type == LAP_SPIRV_SIGNED)
        snprintf(text, VALUE_BYTES, "%" PRId64, (int64_t)((given.bits ^ sign) - sign));
    else if (type == LAP_SPIRV_UNSIGNED)
        snprintf(text, VALUE_BYTES, "%" PRIu64, given.bits);
    else if (given.bytes >= sizeof(float))
        spell_real(text, given);
    else
        snprintf(text, VALUE_BYTES, "0x%" PRIx64, given.bits);
}

char *lap_vk_spell_overrides(const VkSpecializationInfo *given, const lap_vk_module *module) {
    bool declared = module && module->is_spirv;
    size_t count = !given ? 0 : declared ? module->constants.count : given->mapEntryCount;
    size_t size = count * OVERRIDE_BYTES + 1, length = 0;
    char *text = calloc(size, 1);
    for (size_t index = 0; text && index < count; index++) {
        lap_vk_constant constant =
            declared ? module->constants.items[index]
                     : (lap_vk_constant){.id = given->pMapEntries[index].constantID};
        value its = value_of(given, constant.id);
        if (!its.bytes)
            continue;
        if (!*constant.name)
            snprintf(constant.name, sizeof constant.name, "%" PRIu32, constant.id);
        char spelt[VALUE_BYTES];
        spell_value(spelt, constant.type, its);
        length += (size_t)snprintf(text + length, size - length, "%s%s=%s", length ? ", " : "",
                                   constant.name, spelt);
    }
    return text;
}
