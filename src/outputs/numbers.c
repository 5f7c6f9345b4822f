#include "outputs/numbers.h"

#include "base/memory.h"
#include "outputs/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Four steps of an f16, which is too coarse for the tolerance of an f32. */
static const double half_tolerance = 1.0 / 256;

lap_number_type lap_number_type_of_letter(char letter) {
    char first = *lap_type_of_letter(letter);
    return (lap_number_type){first == 'f'   ? LAP_FLOAT
                             : first == 'i' ? LAP_SIGNED
                                            : LAP_UNSIGNED,
                             8 * lap_bytes_of_letter(letter)};
}

/* Such as "rgba16float": a letter for each channel, their size, and their kind. */
static lap_texel_channels channels_of_plain_format(const char *format) {
    static const struct {
        const char *name;
        lap_number_kind kind;
    } kinds[] = {{"uint", LAP_UNSIGNED},      {"sint", LAP_SIGNED},
                 {"float", LAP_FLOAT},        {"unorm", LAP_UNSIGNED_STEPS},
                 {"snorm", LAP_SIGNED_STEPS}, {"unorm-srgb", LAP_UNSIGNED_STEPS}};
    bool depth = strncmp(format, "depth", strlen("depth")) == 0;
    size_t letters = depth ? strlen("depth") : strspn(format, "rgba");
    char *ending;
    unsigned long bits = strtoul(format + letters, &ending, 10);
    lap_texel_channels channels = {0};
    for (size_t index = 0; index < LAP_COUNT(kinds); index++)
        if (strcmp(ending, kinds[index].name) == 0 && (depth || letters <= 4) &&
            (bits == 16 || bits == 32 || (bits == 8 && kinds[index].kind != LAP_FLOAT)))
            while (channels.count < (depth ? 1 : letters))
                channels.types[channels.count++] =
                    (lap_number_type){kinds[index].kind, (unsigned)bits};
    return channels;
}

lap_texel_channels lap_channels_of_format(const char *format, uint32_t texel_bytes) {
    const lap_number_type ten = {LAP_UNSIGNED_STEPS, 10}, eleven = {LAP_UNSIGNED_STEPS, 11};
    /* The small floats of the second have no sign, so they rise with their bits as steps do. */
    lap_texel_channels channels = strcmp(format, "rgb10a2unorm") == 0
                                      ? (lap_texel_channels){{ten, ten, ten, {LAP_UNSIGNED, 2}}, 4}
                                  : strcmp(format, "rg11b10ufloat") == 0
                                      ? (lap_texel_channels){{eleven, eleven, ten}, 3}
                                      : channels_of_plain_format(format);
    uint64_t bits = 0;
    for (unsigned index = 0; index < channels.count; index++)
        bits += channels.types[index].bits;
    return bits == 8 * (uint64_t)texel_bytes ? channels : (lap_texel_channels){0};
}

uint64_t lap_read_number(const unsigned char *bytes, unsigned first_bit, lap_number_type type) {
    uint64_t bits = 0;
    for (unsigned byte = (first_bit + type.bits + 7) / 8; byte-- > first_bit / 8;)
        bits = bits << 8 | bytes[byte];
    return bits >> first_bit % 8 & UINT64_MAX >> (64 - type.bits);
}

static unsigned fraction_bits(lap_number_type type) {
    return type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52;
}

static uint64_t without_sign(uint64_t bits, lap_number_type type) {
    return bits & UINT64_MAX >> (65 - type.bits);
}

static double value_of_float(uint64_t bits, lap_number_type type) {
    unsigned fraction_size = fraction_bits(type);
    int top = (1 << (type.bits - 1 - fraction_size)) - 1;
    int exponent = (int)(without_sign(bits, type) >> fraction_size);
    uint64_t one = UINT64_C(1) << fraction_size, fraction = bits & (one - 1);
    double size = exponent == top ? (fraction ? NAN : INFINITY)
                                  : ldexp((double)(exponent ? one + fraction : 2 * fraction),
                                          exponent - top / 2 - (int)fraction_size);
    return bits >> (type.bits - 1) ? -size : size;
}

double lap_value_of_number(uint64_t bits, lap_number_type type) {
    if (type.kind == LAP_FLOAT)
        return value_of_float(bits, type);
    bool negative =
        (type.kind == LAP_SIGNED || type.kind == LAP_SIGNED_STEPS) && bits >> (type.bits - 1);
    return negative ? -(double)without_sign(~bits, type) - 1 : (double)bits;
}

bool lap_is_exact_integer(double value, lap_number_type type) {
    return value == floor(value) && fabs(value) <= ldexp(2, (int)fraction_bits(type));
}

/* One that arithmetic gives. Any other NaN may be a negative integer that is kept as a float. */
static bool is_usual_nan(uint64_t bits, lap_number_type type) {
    uint64_t all = without_sign(UINT64_MAX, type);
    uint64_t quiet = all >> (fraction_bits(type) - 1) << (fraction_bits(type) - 1);
    return without_sign(bits, type) == quiet || bits == all;
}

/* GPUs seldom make a subnormal f32, and every small integer that is kept as a float is one. */
static bool may_be_integer(uint64_t bits, lap_number_type type) {
    uint64_t size = without_sign(bits, type);
    return type.bits > 16 && size > 0 && size >> fraction_bits(type) == 0;
}

bool lap_numbers_are_close(uint64_t first, uint64_t second, lap_number_type type, double tolerance,
                           double typical) {
    if (tolerance == 0 || type.kind == LAP_UNSIGNED || type.kind == LAP_SIGNED)
        return false;
    double a = lap_value_of_number(first, type), b = lap_value_of_number(second, type);
    if (type.kind != LAP_FLOAT)
        return fabs(a - b) <= fmax(1, tolerance * (ldexp(1, (int)type.bits) - 1));
    if (!isfinite(a) || !isfinite(b))
        return is_usual_nan(first, type) && is_usual_nan(second, type);
    if (may_be_integer(first, type) || may_be_integer(second, type))
        return false;
    if (type.bits == 16) {
        tolerance = fmax(tolerance, half_tolerance);
        typical = fmax(typical, 0x1p-14); /* Its steps get no smaller below this. */
    }
    return fabs(a - b) <= tolerance * fmax(typical, fmax(fabs(a), fabs(b)));
}
