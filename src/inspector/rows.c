#include "inspector/rows.h"

#include "inspector/inspector.h"
#include "timeline/name_parts.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    EARLY_FRAMES = 2,
    MANY_LATE_ROWS = 2048, /* With so many, waiting to be certain of a counter costs too much. */
    LOOK_AHEAD = 4096      /* How many spans or rows to search for a label's other sizes. */
};

typedef struct row_key {
    const char *name;
    gpulap_kind kind;
    uint32_t parent, twin;
} row_key;

static bool has_key(const lap_row *row, row_key key) {
    return row->name == key.name && row->kind == key.kind && row->parent == key.parent;
}

static uint32_t *bucket_of(lap_row_finder *finder, row_key key) {
    uint64_t hash = lap_hash_word(key.parent * UINT64_C(0x10001) + key.twin, (uintptr_t)key.name);
    return &finder->buckets[hash % LAP_COUNT(finder->buckets)];
}

static uint32_t find_row(lap_inspector *inspector, row_key key) {
    const lap_row *rows = inspector->rows.items;
    uint32_t row = *bucket_of(&inspector->finder, key);
    while (row && !(has_key(&rows[row], key) && rows[row].identity.twin == key.twin))
        row = rows[row].same_bucket;
    return row;
}

static void link_row(lap_inspector *inspector, uint32_t row, row_key key) {
    lap_row *rows = inspector->rows.items, *parent = &rows[key.parent];
    uint32_t *bucket = bucket_of(&inspector->finder, key);
    rows[row].name = key.name;
    rows[row].kind = key.kind;
    rows[row].parent = key.parent;
    rows[row].identity.twin = key.twin;
    rows[row].same_bucket = *bucket;
    *bucket = row;
    *(parent->last_child ? &rows[parent->last_child].next_sibling : &parent->first_child) = row;
    parent->last_child = row;
    if (key.twin > 0)
        rows[find_row(inspector, (row_key){key.name, key.kind, key.parent, 0})].identity.has_twins =
            true;
}

/* 0 if there is no room. */
static uint32_t find_or_add_row(lap_inspector *inspector, row_key key) {
    uint32_t found = find_row(inspector, key), added = (uint32_t)inspector->rows.count;
    if (found || added > LAP_MAX_ROWS ||
        !LAP_RESERVE(inspector->sampling.allocator, inspector->rows, (size_t)added + 1))
        return found;
    inspector->rows.items[inspector->rows.count++] = (lap_row){0};
    link_row(inspector, added, key);
    return added;
}

uint32_t lap_surviving_row(const lap_row *rows, uint32_t row) {
    while (rows[row].identity.merged_into)
        row = rows[row].identity.merged_into;
    return row;
}

static bool is_same_size(lap_target_size one, lap_target_size other) {
    return one.width == other.width && one.height == other.height;
}

static void note_size(lap_row_identity *row, lap_target_size size, const lap_entry *setup,
                      uint64_t frame) {
    row->size = size;
    row->setup = setup;
    row->seen_in = frame;
}

static void vote_for_size(lap_row_identity *row, lap_target_size size, size_t window) {
    if (row->votes == 0)
        row->usual_size = size;
    if (!is_same_size(size, row->usual_size))
        row->votes--;
    else if (window <= 1 || row->votes <= window / 2)
        row->votes++;
}

static bool has_later_twin_of_size(const lap_inspector *inspector, size_t of,
                                   lap_target_size size) {
    const lap_row *rows = inspector->rows.items;
    row_key key = {rows[of].name, rows[of].kind, rows[of].parent, 0};
    for (size_t row = of + 1; row < LAP_MIN(inspector->rows.count, of + LOOK_AHEAD); row++)
        if (has_key(&rows[row], key) && is_same_size(rows[row].identity.size, size))
            return true;
    return false;
}

/* Which twin a row is under its new key: that of its size, or one that it is a resizing of, or a
 * new one. */
static uint32_t choose_twin(lap_inspector *inspector, uint32_t of, row_key key) {
    const lap_row *rows = inspector->rows.items;
    const lap_row_identity *own = &rows[of].identity;
    uint32_t resized = LAP_MAX_TWINS;
    for (uint32_t row;
         own->size.width && key.twin < LAP_MAX_TWINS - 1 && (row = find_row(inspector, key));
         key.twin++) {
        const lap_row_identity *twin = &rows[row].identity;
        if (is_same_size(twin->size, own->size))
            return key.twin;
        if (resized == LAP_MAX_TWINS && twin->seen_in < own->seen_in &&
            !has_later_twin_of_size(inspector, of, twin->size))
            resized = key.twin;
    }
    return LAP_MIN(resized, key.twin);
}

/* Gives each row the name that it has by now. Of rows that are then alike, the first takes the
 * calls of the rest, and so keeps its place. */
static void follow_verdicts(lap_inspector *inspector) {
    lap_row_finder *finder = &inspector->finder;
    if (finder->verdicts == finder->labels.counters.verdicts)
        return;
    finder->verdicts = finder->labels.counters.verdicts;
    memset(finder->buckets, 0, sizeof finder->buckets);
    lap_row *rows = inspector->rows.items;
    rows[0].first_child = rows[0].last_child = rows[0].followed_by = 0;
    for (uint32_t index = 1; index < inspector->rows.count; index++) {
        lap_row *row = &rows[index];
        row->first_child = row->last_child = row->next_sibling = row->followed_by = 0;
        if (row->identity.merged_into)
            continue;
        const char *name = lap_renew_name(&finder->labels, row->name);
        inspector->sampling.out_of_memory |= !name;
        row_key key = {name ? name : row->name, row->kind, lap_surviving_row(rows, row->parent), 0};
        bool moves = key.name != row->name || key.parent != row->parent;
        key.twin = moves ? choose_twin(inspector, index, key) : row->identity.twin;
        uint32_t first = find_row(inspector, key);
        if (!first) {
            link_row(inspector, index, key);
            continue;
        }
        const lap_row_identity *own = &row->identity;
        if (own->seen_in > rows[first].identity.seen_in)
            note_size(&rows[first].identity, own->size, own->setup, own->seen_in);
        for (uint64_t turn = 0; turn < own->votes; turn++)
            vote_for_size(&rows[first].identity, own->usual_size, inspector->sampling.window);
        lap_merge_rows(&rows[first], row, &inspector->sampling);
        *row = (lap_row){.name = "", .parent = key.parent, .identity.merged_into = first};
    }
}

void lap_settle_rows(lap_inspector *inspector) {
    lap_presume_counters(&inspector->finder.labels.counters);
    follow_verdicts(inspector);
}

bool lap_begin_finding_rows(lap_inspector *inspector, const lap_frame *frame) {
    lap_row_finder *finder = &inspector->finder;
    finder->previous = 0;
    if (frame->spans.count == 0)
        return true;
    if (finder->frames++ <= EARLY_FRAMES)
        finder->early_rows = inspector->rows.count;
    size_t labels = finder->labels.labels.count;
    bool noted = lap_note_labels(&finder->labels, frame);
    if (finder->labels.labels.count > labels &&
        inspector->rows.count > finder->early_rows + MANY_LATE_ROWS)
        lap_presume_counters(&finder->labels.counters);
    follow_verdicts(inspector);
    return noted && lap_name_spans(&finder->labels, frame);
}

/* Whether the spans have one name and kind, and so have those that enclose them. */
static bool are_namesakes(const lap_frame *frame, const char *const *names, int32_t one,
                          int32_t other) {
    const gpulap_span *spans = frame->spans.items;
    for (; one != other; one = spans[one].parent, other = spans[other].parent)
        if (one < 0 || other < 0 || names[one] != names[other] ||
            spans[one].kind != spans[other].kind)
            return false;
    return true;
}

/* One label's rows, and the sizes in the rest of a frame that still need one of them. */
typedef struct size_plan {
    uint64_t now;
    bool goes_by_size; /* The label is no more than that, so it may be another pass's. */
    size_t twin_count, wanted_count;
    lap_row_identity *twins[LAP_MAX_TWINS];
    struct wanted_size {
        lap_target_size size;
        const lap_entry *setup;
    } wanted[LAP_MAX_TWINS];
} size_plan;

static size_t holder_of(const size_plan *plan, lap_target_size size) {
    size_t at = 0;
    while (at < plan->twin_count && !is_same_size(plan->twins[at]->size, size))
        at++;
    return at;
}

static bool is_wanted(const size_plan *plan, lap_target_size size) {
    size_t at = 0;
    while (at < plan->wanted_count && !is_same_size(plan->wanted[at].size, size))
        at++;
    return at < plan->wanted_count;
}

static bool may_take(const size_plan *plan, const lap_row_identity *twin, const lap_entry *setup) {
    if (!plan->goes_by_size || !twin->setup)
        return true;
    bool any = false;
    for (size_t index = 0; index < setup->part_count; index++) {
        const lap_entry *part = setup->parts[index];
        any |= part->kind == LAP_ENTRY_PIPELINE;
        for (size_t at = 0; part->kind == LAP_ENTRY_PIPELINE && at < twin->setup->part_count; at++)
            if (twin->setup->parts[at]->id == part->id)
                return true;
    }
    return !any && twin->setup->parts[twin->setup->part_count - 1]->kind != LAP_ENTRY_PIPELINE;
}

/* When a window is resized, its passes come in the same order as in their last frame. */
static bool resize_in_order(const size_plan *plan) {
    lap_row_identity *latest[LAP_MAX_TWINS];
    size_t count = 0;
    for (size_t index = 0; index < plan->twin_count; index++) {
        lap_row_identity *twin = plan->twins[index];
        if (twin->seen_in == plan->now || (count && twin->seen_in < latest[0]->seen_in))
            continue;
        count = count && twin->seen_in == latest[0]->seen_in ? count : 0;
        latest[count++] = twin;
    }
    bool fits = count == plan->wanted_count;
    for (size_t index = 0; fits && index < count; index++)
        fits = may_take(plan, latest[index], plan->wanted[index].setup);
    for (size_t index = 0; fits && index < count; index++) {
        size_t holder = holder_of(plan, plan->wanted[index].size);
        if (holder < plan->twin_count)
            plan->twins[holder]->size = (lap_target_size){0};
        latest[index]->size = plan->wanted[index].size;
    }
    return fits;
}

/* A size that has no row takes the latest one that this frame has no other use for. */
static void resize_spare_row(const size_plan *plan, struct wanted_size wanted) {
    lap_row_identity *spare = NULL;
    for (size_t index = 0; index < plan->twin_count; index++) {
        lap_row_identity *twin = plan->twins[index];
        if (twin->seen_in != plan->now && !is_wanted(plan, twin->size) &&
            (!spare || twin->seen_in > spare->seen_in) && may_take(plan, twin, wanted.setup))
            spare = twin;
    }
    if (spare)
        spare->size = wanted.size;
}

static void plan_sizes(size_plan *plan, const lap_frame *frame, const char *const *names,
                       size_t first) {
    bool all_held = true;
    for (size_t index = first; index < LAP_MIN(frame->spans.count, first + LOOK_AHEAD); index++) {
        const gpulap_span *span = &frame->spans.items[index];
        if (!are_namesakes(frame, names, (int32_t)first, (int32_t)index))
            continue;
        lap_target_size size = lap_target_size_of(frame, span);
        size_t holder = holder_of(plan, size);
        if (!size.width || is_wanted(plan, size) || plan->wanted_count == LAP_MAX_TWINS ||
            (holder < plan->twin_count && plan->twins[holder]->seen_in == plan->now))
            continue;
        all_held &= holder < plan->twin_count;
        plan->wanted[plan->wanted_count++] =
            (struct wanted_size){size, lap_workload_of(frame, span)->setup};
    }
    if (all_held || resize_in_order(plan))
        return;
    for (size_t index = 0; index < plan->wanted_count; index++)
        if (holder_of(plan, plan->wanted[index].size) == plan->twin_count)
            resize_spare_row(plan, plan->wanted[index]);
}

static uint32_t find_twin(lap_inspector *inspector, const lap_frame *frame, size_t span,
                          row_key key, lap_target_size size) {
    size_plan plan;
    plan.now = inspector->finder.frames;
    plan.twin_count = plan.wanted_count = 0;
    for (uint32_t row; plan.twin_count < LAP_MAX_TWINS - 1 && (row = find_row(inspector, key));
         key.twin++)
        plan.twins[plan.twin_count++] = &inspector->rows.items[row].identity;
    bool is_plain = plan.twin_count == 1 && holder_of(&plan, size) == 0;
    if (plan.twin_count > 0 && !is_plain && plan.twins[0]->planned_in != plan.now) {
        plan.twins[0]->planned_in = plan.now;
        plan.goes_by_size = lap_find_target_size(key.name).begin != NULL;
        plan_sizes(&plan, frame, inspector->finder.labels.span_names.items, span);
    }
    key.twin = (uint32_t)holder_of(&plan, size);
    return find_or_add_row(inspector, key);
}

uint32_t lap_row_for(lap_inspector *inspector, const lap_frame *frame, size_t span,
                     uint32_t parent) {
    lap_row_finder *finder = &inspector->finder;
    const gpulap_span *call = &frame->spans.items[span];
    row_key key = {finder->labels.span_names.items[span], call->kind, parent, 0};
    lap_target_size size = call->workload ? lap_target_size_of(frame, call) : (lap_target_size){0};
    uint32_t found = inspector->rows.items[finder->previous].followed_by;
    const lap_row *guess = &inspector->rows.items[found];
    if (!has_key(guess, key) ||
        !(size.width ? is_same_size(guess->identity.size, size) : guess->identity.twin == 0))
        found = size.width ? find_twin(inspector, frame, span, key, size)
                           : find_or_add_row(inspector, key);
    finder->previous = inspector->rows.items[finder->previous].followed_by = found;
    if (found && size.width) {
        lap_row_identity *row = &inspector->rows.items[found].identity;
        note_size(row, size, lap_workload_of(frame, call)->setup, finder->frames);
        vote_for_size(row, size, inspector->sampling.window);
    }
    return found;
}

uint32_t lap_row_of_control(const lap_inspector *inspector, const lap_frame *frame,
                            const lap_graph_run *run) {
    if (!run->control || run->span >= inspector->span_rows.count)
        return 0;
    const lap_row *rows = inspector->rows.items;
    const gpulap_span *span = &frame->spans.items[run->span];
    const char *name = inspector->finder.labels.span_names.items[run->span];
    uint32_t parent = span->parent < 0 ? 0 : inspector->span_rows.items[span->parent];
    uint32_t row = parent < inspector->rows.count ? rows[parent].first_child : 0;
    while (row && (rows[row].name != name || rows[row].kind != span->kind))
        row = rows[row].next_sibling;
    return row;
}

bool lap_is_one_size(const lap_row *row) {
    return (row->identity.twin || row->identity.has_twins) &&
           !lap_find_target_size(row->name).begin;
}

/* Files that have the older name for a pass of several pipelines say nothing of what it ran. */
static bool has_older_name(const lap_row *row) {
    return !row->work && row->kind == GPULAP_KIND_COMPUTE && lap_is_older_name(row->name);
}

bool lap_needs_full_name(const lap_row *row) {
    return lap_is_one_size(row) || has_older_name(row) ||
           (row->identity.usual_size.width && lap_find_target_size(row->name).begin);
}

lap_name_text lap_full_row_name(const lap_row *row) {
    const lap_row_identity *identity = &row->identity;
    if (has_older_name(row))
        return lap_current_name(row->name);
    if (!lap_needs_full_name(row))
        return lap_replace_part(row->name, (lap_name_part){0}, "");
    char size[32] = LAP_OTHER_SIZES, ending[sizeof size + 3];
    if (identity->twin < LAP_MAX_TWINS - 1)
        snprintf(size, sizeof size, "%" PRIu32 "x%" PRIu32, identity->usual_size.width,
                 identity->usual_size.height);
    if (!lap_is_one_size(row))
        return lap_replace_part(row->name, lap_find_target_size(row->name), size);
    snprintf(ending, sizeof ending, " (%s)", size);
    const char *end = row->name + strlen(row->name);
    return lap_replace_part(row->name, (lap_name_part){end, end}, ending);
}
