#include "base/label_counters.h"

#include <string.h>

enum {
    /* Frames that bring a new value, before a counter is presumed. Fewer do if the value goes up
     * with the frame's number. */
    PRESUMING_FRAMES = 9,
    PRESUMING_FRAMES_IN_STEP = 3,
    FRESH_FOR_EACH_RETURN = 8,
    /* With so many late labels, fewer frames must do, or the names would run out first. */
    MANY_LABELS = 4096,
    FRAMES_FOR_MANY = 16,
    TOO_MANY_LABELS = 8192,
    FRAMES_FOR_TOO_MANY = 2
};

typedef enum field_verdict {
    NO_COUNTER,
    PRESUMED,
    CERTAIN
} field_verdict;

typedef struct lap_label_family {
    uint64_t frames, latest_frame; /* Those that had it. */
    uint32_t first_habits, field_count;
} lap_label_family;

typedef struct lap_field_habits {
    field_verdict verdict;
    bool describes_work;
    uint64_t values, stays;       /* A stay is a value that the family's previous frame had too. */
    uint64_t fresh, returns;      /* Frames with a new value, and with one that had been away. */
    uint64_t fresh_in, return_in; /* The latest of each. */
    uint64_t lead, in_step; /* Of the value over the frame's number, and how long that has held. */
} lap_field_habits;

static bool is_fleeting(const lap_field_habits *field) {
    return !field->describes_work && field->stays <= field->values &&
           field->returns * FRESH_FOR_EACH_RETURN <= field->fresh;
}

static bool seems_to_count(const lap_field_habits *field) {
    return is_fleeting(field) &&
           (field->fresh >= PRESUMING_FRAMES || field->in_step >= PRESUMING_FRAMES_IN_STEP);
}

static void set_verdict(lap_label_counters *counters, lap_field_habits *field,
                        field_verdict verdict) {
    counters->verdicts += (field->verdict == NO_COUNTER) != (verdict == NO_COUNTER);
    field->verdict = verdict;
}

static bool is_certain(const lap_label_counters *counters, const lap_field_habits *field) {
    size_t late = counters->sees_all ? 0 : counters->late_labels;
    return field->fresh >= (late > TOO_MANY_LABELS ? FRAMES_FOR_TOO_MANY
                            : late > MANY_LABELS   ? FRAMES_FOR_MANY
                                                   : LAP_COUNTER_FRAMES);
}

static lap_label_family *enter_frame(lap_label_counters *counters, uint32_t number,
                                     uint64_t frame) {
    lap_label_family *family = &counters->families.items[number - 1];
    family->frames += family->frames == 0 || family->latest_frame != frame;
    family->latest_frame = frame;
    return family;
}

/* 0 when out of memory. */
static uint32_t find_family(lap_label_counters *counters, const lap_label_fields *fields) {
    uint32_t known = lap_index_find(&counters->family_index, fields->family);
    if (known)
        return counters->families.items[known - 1].field_count == fields->count ? known : 0;
    size_t number = counters->families.count + 1, first = counters->habits.count;
    if (!LAP_RESERVE(counters->allocator, counters->families, number) ||
        !LAP_RESERVE(counters->allocator, counters->habits, first + fields->count) ||
        !lap_index_add(&counters->family_index, fields->family, number, counters->allocator))
        return 0;
    counters->families.items[counters->families.count++] =
        (lap_label_family){.first_habits = (uint32_t)first, .field_count = (uint32_t)fields->count};
    for (size_t index = 0; index < fields->count; index++)
        counters->habits.items[counters->habits.count++] =
            (lap_field_habits){.describes_work = fields->items[index].describes_work};
    return (uint32_t)number;
}

static void note_new_value(lap_label_counters *counters, const lap_label_family *family,
                           lap_field_habits *field, const char *text) {
    field->values++;
    if (field->fresh_in == family->frames)
        return;
    uint64_t lead = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        lead = 10 * lead + (uint64_t)(*text - '0');
    lead -= family->latest_frame;
    field->in_step = field->fresh_in && lead == field->lead ? field->in_step + 1 : 0;
    field->lead = lead;
    field->fresh += family->frames > 1;
    field->fresh_in = family->frames;
    if (is_certain(counters, field))
        set_verdict(counters, field, CERTAIN);
}

/* From 1; or 0 if there is no need or no memory to follow it. */
static uint32_t find_value(lap_label_counters *counters, const lap_label_family *family,
                           size_t habits, const char *label, lap_label_field place) {
    lap_field_habits *field = &counters->habits.items[habits];
    /* Whatever wrote the mark has seen more of the program. */
    if (lap_is_counter_mark(label, place))
        set_verdict(counters, field, CERTAIN);
    if (field->verdict == CERTAIN)
        return 0;
    uint64_t key = lap_hash_word(
        lap_hash_bytes(label + place.begin, (size_t)(place.end - place.begin)), habits);
    uint32_t known = lap_index_find(&counters->value_index, key);
    size_t number = counters->last_seen.count + 1;
    if (known || !LAP_RESERVE(counters->allocator, counters->last_seen, number) ||
        !lap_index_add(&counters->value_index, key, number, counters->allocator))
        return known;
    counters->last_seen.items[counters->last_seen.count++] = family->frames;
    note_new_value(counters, family, field, label + place.begin);
    return (uint32_t)number;
}

lap_met_label lap_meet_label(lap_label_counters *counters, const char *label, uint64_t frame) {
    lap_label_fields fields = lap_split_label(label);
    size_t first = counters->label_values.count;
    uint32_t number = fields.count ? find_family(counters, &fields) : 0;
    if (!number || (counters->sees_all && !LAP_RESERVE(counters->allocator, counters->label_values,
                                                       first + fields.count)))
        return (lap_met_label){0};
    const lap_label_family *family = enter_frame(counters, number, frame);
    bool late = false;
    for (size_t index = 0; index < fields.count; index++) {
        size_t habits = family->first_habits + index;
        uint32_t value = find_value(counters, family, habits, label, fields.items[index]);
        late |= value && family->frames > 1 && counters->last_seen.items[value - 1] > 1;
        if (counters->sees_all)
            counters->label_values.items[counters->label_values.count++] = value;
    }
    counters->late_labels += late;
    return (lap_met_label){number, (uint32_t)first};
}

void lap_see_label(lap_label_counters *counters, lap_met_label label, uint64_t frame) {
    const lap_label_family *family = enter_frame(counters, label.family, frame);
    for (size_t index = 0; index < family->field_count; index++) {
        uint32_t value = counters->label_values.items[label.first_value + index];
        if (!value || counters->last_seen.items[value - 1] == family->frames)
            continue;
        lap_field_habits *field = &counters->habits.items[family->first_habits + index];
        if (counters->last_seen.items[value - 1] + 1 == family->frames) {
            field->stays++;
        } else {
            field->returns += field->return_in != family->frames;
            field->return_in = family->frames;
            field->in_step = 0;
        }
        counters->last_seen.items[value - 1] = family->frames;
        if (field->verdict == PRESUMED && !is_fleeting(field))
            set_verdict(counters, field, NO_COUNTER);
    }
}

void lap_presume_counters(lap_label_counters *counters) {
    for (size_t index = 0; index < counters->habits.count; index++) {
        lap_field_habits *field = &counters->habits.items[index];
        if (field->verdict == NO_COUNTER && seems_to_count(field))
            set_verdict(counters, field, PRESUMED);
    }
}

bool lap_mark_counters(const lap_label_counters *counters, const char *label, char *name) {
    lap_label_fields fields = lap_split_label(label);
    uint32_t number = lap_index_find(&counters->family_index, fields.family);
    const lap_label_family *family = number ? &counters->families.items[number - 1] : NULL;
    size_t from = 0;
    bool marked = false;
    for (size_t index = 0; family && index < LAP_MIN(fields.count, family->field_count); index++) {
        lap_label_field field = fields.items[index];
        if (counters->habits.items[family->first_habits + index].verdict == NO_COUNTER)
            continue;
        marked |= !lap_is_counter_mark(label, field);
        memcpy(name, label + from, field.begin - from);
        name += field.begin - from;
        *name++ = LAP_COUNTER_MARK;
        from = field.end;
    }
    memcpy(name, label + from, strlen(label + from) + 1);
    return marked;
}

void lap_label_counters_free(lap_label_counters *counters) {
    void *blocks[] = {counters->family_index.slots, counters->value_index.slots,
                      counters->families.items,     counters->habits.items,
                      counters->last_seen.items,    counters->label_values.items};
    for (size_t index = 0; index < LAP_COUNT(blocks); index++)
        lap_free(counters->allocator, blocks[index]);
}
