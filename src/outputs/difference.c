#include "outputs/difference.h"

#include "base/names.h"
#include "outputs/numbers.h"

#include <math.h>
#include <string.h>

enum {
    EXPONENTS = 256 /* A size's power of two is kept within the range of an f32. */
};

/* What is known of the floats of one field that differ. Those that do not differ say nothing about
 * rounding, and may be markers such as 1e30, beside which any error would look small. */
typedef struct field {
    uint32_t count, by_exponent[EXPONENTS];
    bool has_fractions;
    double typical; /* The median size, rounded down to a power of two. */
} field;

/* Two numbers in the same place, whose bits differ. */
typedef struct number_pair {
    uint64_t old_bits, new_bits;
    lap_number_type type;
    char letter;     /* In a buffer. */
    bool is_channel; /* One of several in a texel. */
    unsigned field;
    uint64_t at; /* Of the value or its texel, in bytes from the start of the part. */
} number_pair;

/* The values or pixels that differ in some way, and the largest of their differences. */
typedef struct tally {
    uint64_t count, latest_at;
    double largest;
    number_pair pair;
    lap_exactness exactness;
} tally;

typedef struct part_comparison {
    const lap_output_part *part;
    const unsigned char *old_bytes, *new_bytes;
    lap_output_rules rules;
    lap_parsed_layout layout;
    uint64_t values;
    field fields[LAP_LAYOUT_FIELDS];
    tally close, apart;
} part_comparison;

typedef void visitor(part_comparison *comparison, const number_pair *pair);

static void visit_number(part_comparison *comparison, visitor *visit, number_pair pair,
                         unsigned first_bit) {
    pair.old_bits = lap_read_number(comparison->old_bytes + pair.at, first_bit, pair.type);
    pair.new_bits = lap_read_number(comparison->new_bytes + pair.at, first_bit, pair.type);
    if (pair.old_bits != pair.new_bits)
        visit(comparison, &pair);
}

/* The bytes of a value that the part holds only some of are compared as bytes. */
static void visit_values(part_comparison *comparison, visitor *visit) {
    const lap_output_part *part = comparison->part;
    for (uint64_t at = 0; at < part->size;) {
        uint64_t position = part->origin + at;
        lap_value_run run = lap_value_run_at(&comparison->layout, position);
        uint64_t size = lap_bytes_of_letter(run.letter);
        uint64_t left = LAP_MIN(run.end - position, part->size - at);
        if ((position - run.begin) % size != 0 || left < size) {
            run.letter = '?';
            size = left = 1;
        }
        /* Padding is not counted among a struct's values. */
        comparison->values += run.letter != '?' || !comparison->layout.count ? left / size : 0;
        number_pair pair = {.type = lap_number_type_of_letter(run.letter),
                            .letter = run.letter,
                            .field = run.field};
        for (pair.at = at, at += left / size * size; pair.at < at; pair.at += size)
            visit_number(comparison, visit, pair, 0);
    }
}

/* So are those of such a texel, and of any texel of an unknown format. */
static void visit_texels(part_comparison *comparison, visitor *visit) {
    const lap_output_part *part = comparison->part;
    lap_texel_channels channels = lap_channels_of_format(part->type, part->texel_bytes);
    for (uint64_t at = 0, size; at < part->size; at += size) {
        size =
            LAP_MIN(part->texel_bytes - (part->origin + at) % part->texel_bytes, part->size - at);
        comparison->values++;
        if (memcmp(comparison->old_bytes + at, comparison->new_bytes + at, (size_t)size) == 0)
            continue;
        bool typed = channels.count > 0 && size == part->texel_bytes;
        for (unsigned index = 0, bit = 0; index < (typed ? channels.count : size); index++) {
            number_pair pair = {.type = typed ? channels.types[index]
                                              : (lap_number_type){LAP_UNSIGNED, 8},
                                .is_channel = typed && channels.count > 1,
                                .field = typed ? index : 0,
                                .at = at};
            visit_number(comparison, visit, pair, bit);
            bit += pair.type.bits;
        }
    }
}

static bool is_picture(const lap_output_part *part) {
    return part->width > 0 && part->texel_bytes > 0 && part->texel_bytes <= 32;
}

static void visit_all(part_comparison *comparison, visitor *visit) {
    comparison->values = 0;
    (is_picture(comparison->part) ? visit_texels : visit_values)(comparison, visit);
}

static void survey(part_comparison *comparison, const number_pair *pair) {
    if (pair->type.kind != LAP_FLOAT)
        return;
    field *of = &comparison->fields[pair->field];
    double old = lap_value_of_number(pair->old_bits, pair->type);
    double new = lap_value_of_number(pair->new_bits, pair->type);
    if (!isfinite(old) || !isfinite(new) || old == new)
        return;
    of->has_fractions |=
        !lap_is_exact_integer(old, pair->type) || !lap_is_exact_integer(new, pair->type);
    int exponent = old == 0 ? 0 : ilogb(old) + EXPONENTS / 2;
    of->by_exponent[LAP_MAX(0, LAP_MIN(exponent, EXPONENTS - 1))]++;
    of->count++;
}

static void find_typical_size(field *of) {
    int exponent = 0;
    for (uint32_t seen = 0; 2 * (uint64_t)(seen += of->by_exponent[exponent]) < of->count;)
        exponent++;
    of->typical = exponent ? ldexp(1, exponent - EXPONENTS / 2) : 0;
}

static void count_pair(tally *into, const number_pair *pair, double by, lap_exactness exactness) {
    bool first = into->count == 0;
    into->count += first || into->latest_at != pair->at;
    into->latest_at = pair->at;
    if (first || by > into->largest) {
        into->largest = by;
        into->pair = *pair;
        into->exactness = exactness;
    }
}

static void judge(part_comparison *comparison, const number_pair *pair) {
    const field *of = &comparison->fields[pair->field];
    double old = lap_value_of_number(pair->old_bits, pair->type);
    double new = lap_value_of_number(pair->new_bits, pair->type);
    bool close = lap_numbers_are_close(pair->old_bits, pair->new_bits, pair->type,
                                       comparison->rules.tolerance, of->typical);
    double by = isfinite(old) && isfinite(new) ? fabs(new - old) : close ? 0 : INFINITY;
    /* Counts and indices are often kept as floats, and no rounding changes those. */
    if (close && by > 0 && pair->type.kind == LAP_FLOAT && !of->has_fractions &&
        comparison->rules.tolerance <= LAP_USUAL_TOLERANCE)
        count_pair(&comparison->apart, pair, by, LAP_EXACT_WHOLE_NUMBERS);
    else
        count_pair(close ? &comparison->close : &comparison->apart, pair, by,
                   pair->letter == '?' ? LAP_EXACT_UNTYPED : LAP_AS_TYPE_SAYS);
}

/* Rounding moves some pixels by a step. A change of brightness moves most of them. */
static bool moves_most_pixels(const part_comparison *comparison) {
    lap_number_type type = comparison->close.pair.type;
    return type.kind >= LAP_UNSIGNED_STEPS && 2 * comparison->close.count > comparison->values &&
           comparison->rules.tolerance * (ldexp(1, (int)type.bits) - 1) < 1;
}

static const char *name_of_channel(const char *format, unsigned index) {
    static const char *const rgba[] = {"red", "green", "blue", "alpha"};
    static const char *const bgra[] = {"blue", "green", "red", "alpha"};
    return (*format == 'b' ? bgra : rgba)[index];
}

static void describe(const part_comparison *comparison, const tally *found,
                     lap_output_difference *difference) {
    const lap_output_part *part = comparison->part;
    const number_pair *pair = &found->pair;
    bool picture = is_picture(part);
    const char *type = picture ? part->type : lap_type_of_letter(pair->letter);
    lap_fit_name(difference->type, sizeof difference->type, type, strlen(type));
    uint64_t texel = picture ? (part->origin + pair->at) / part->texel_bytes : 0;
    uint64_t value_bytes = pair->type.bits / 8;
    difference->width = picture ? part->width : 0;
    difference->height = picture ? part->height : 0;
    difference->x = picture ? (uint32_t)(texel % part->width) : 0;
    difference->y = picture ? (uint32_t)(texel / part->width) : 0;
    difference->channel = pair->is_channel ? name_of_channel(part->type, pair->field) : NULL;
    difference->offset = part->offset + (picture ? 0 : pair->at);
    char uniform[] = "0123456789*()f";
    uniform[sizeof uniform - 2] = pair->letter;
    difference->index = !picture && *type && !part->type[strspn(part->type, uniform)]
                            ? (int64_t)(difference->offset / value_bytes)
                            : -1;
    difference->values = LAP_MAX(comparison->values, found->count);
    difference->differing = found->count;
    difference->exactness = found->exactness;
    difference->largest = found->largest;
    difference->old_value = lap_value_of_number(pair->old_bits, pair->type);
    difference->new_value = lap_value_of_number(pair->new_bits, pair->type);
}

static lap_likeness compare_part(part_comparison *comparison, lap_output_difference *difference) {
    const lap_output_part *part = comparison->part;
    char given[] = {'*', comparison->rules.letter, '\0'};
    lap_parse_layout(&comparison->layout, *part->type ? part->type : given);
    visit_all(comparison, survey);
    for (size_t index = 0; index < LAP_LAYOUT_FIELDS; index++)
        find_typical_size(&comparison->fields[index]);
    visit_all(comparison, judge);
    if (comparison->apart.count == 0 && moves_most_pixels(comparison)) {
        comparison->apart = comparison->close;
        comparison->apart.exactness = LAP_EXACT_MOST_PIXELS;
    }
    bool apart = comparison->apart.count > 0;
    describe(comparison, apart ? &comparison->apart : &comparison->close, difference);
    bool given_floats = lap_number_type_of_letter(comparison->rules.letter).kind == LAP_FLOAT;
    return apart                              ? LAP_APART_IN_VALUES
           : part->contested && !given_floats ? LAP_CLOSE_IF_FLOATS
                                              : LAP_CLOSE;
}

lap_likeness lap_compare_output(const lap_loaded_output *old, const unsigned char *new_bytes,
                                lap_output_rules rules, lap_output_difference *difference) {
    lap_likeness worst = LAP_IDENTICAL;
    size_t at = 0;
    for (uint32_t index = 0; index < old->record.part_count; at += old->parts[index++].size) {
        const lap_output_part *part = &old->parts[index];
        if (memcmp(old->bytes + at, new_bytes + at, (size_t)part->size) == 0)
            continue;
        part_comparison comparison = {.part = part,
                                      .old_bytes = old->bytes + at,
                                      .new_bytes = new_bytes + at,
                                      .rules = rules};
        lap_output_difference found = *difference;
        lap_likeness likeness = compare_part(&comparison, &found);
        if (likeness > worst || (likeness == worst && found.largest > difference->largest)) {
            worst = likeness;
            *difference = found;
        }
    }
    return worst;
}
