#include "compare/lineage.h"

#include "base/label_fields.h"
#include "compare/traits.h"
#include "timeline/sort.h"

#include <stdlib.h>

enum {
    OLD,
    NEW,
    SIDES
};

/* A scope as one side has it. */
typedef struct row {
    const lap_scope *scope;
    int side;
    bool is_there; /* It has a sample, or something in it has. */
    bool sampled, joins_sizes;
    bool settled; /* It is paired, or left out. */
    double place;
    const char *traits[LAP_TRAIT_WORKGROUP_SIZE + 1];
    struct row *partner;
} row;

typedef struct rows {
    row **items;
    size_t count;
} rows;

typedef struct tracing {
    const lap_evidence *evidence;
    lap_lineage *lineages;
    row *rows[SIDES];  /* By scope. */
    row **room;        /* For the children of each group that is being traced. */
    rows found[SIDES]; /* Scratch. */
} tracing;

typedef bool relation(const row *one, const row *other);

static bool may_be_same(const row *one, const row *other, lap_trait trait) {
    return !one->traits[trait] || !other->traits[trait] ||
           one->traits[trait] == other->traits[trait];
}

static bool same_label(const row *one, const row *other) {
    return one->scope->label_hash == other->scope->label_hash;
}

static bool same_code(const row *one, const row *other) {
    return may_be_same(one, other, LAP_TRAIT_SHADER) &&
           may_be_same(one, other, LAP_TRAIT_SPECIALIZATION);
}

static bool same_pipeline(const row *one, const row *other) {
    return one->scope->shapeless_hash == other->scope->shapeless_hash && same_code(one, other);
}

static bool unchanged(const row *one, const row *other) {
    return one->scope->name == other->scope->name && same_code(one, other);
}

static bool same_code_or_constants(const row *one, const row *other) {
    lap_shader_tag first = one->scope->tag, second = other->scope->tag;
    return same_label(one, other) &&
           ((first.present && second.present && first.code == second.code) ||
            (first.specialized && second.specialized && first.constants == second.constants));
}

/* A grid means another thing once the workgroup's size has changed. */
static bool same_shape(const row *one, const row *other) {
    return same_label(one, other) && one->scope->shape == other->scope->shape &&
           may_be_same(one, other, LAP_TRAIT_WORKGROUP_SIZE);
}

static bool same_work(const row *one, const row *other) {
    return one->traits[LAP_TRAIT_SHADER] && other->traits[LAP_TRAIT_SHADER] &&
           same_code(one, other) && one->scope->shape == other->scope->shape;
}

/* The side's rows that still wait for a partner, and are so related to that one. */
static rows find(tracing *all, rows family, int side, relation *related, const row *to) {
    rows *found = &all->found[side];
    found->count = 0;
    for (size_t index = 0; index < family.count; index++) {
        row *each = family.items[index];
        if (each->side == side && !each->settled && related(each, to))
            found->items[found->count++] = each;
    }
    return *found;
}

static row *namesake_in(rows among, const row *of) {
    for (size_t index = 0; index < among.count; index++)
        if (among.items[index]->scope->name == of->scope->name)
            return among.items[index];
    return NULL;
}

static size_t count_namesakes(rows olds, rows news) {
    size_t count = 0;
    for (size_t index = 0; index < news.count; index++)
        count += namesake_in(olds, news.items[index]) != NULL;
    return count;
}

static void pair(row *old, row *current) {
    old->settled = current->settled = true;
    old->partner = current;
    current->partner = old;
}

/* Pairs related rows where each side has as many: by name if each has its namesake, and else by
 * place. So the grids 64 and 32, once halved, are 32 and 16. */
static void pair_by(tracing *all, rows family, relation *related) {
    for (size_t index = 0; index < family.count; index++) {
        const row *each = family.items[index];
        if (each->side == OLD || each->settled)
            continue;
        rows olds = find(all, family, OLD, related, each);
        rows news = olds.count ? find(all, family, NEW, related, olds.items[0]) : olds;
        if (olds.count != news.count)
            continue;
        bool by_name = count_namesakes(olds, news) == news.count;
        for (size_t at = 0; at < news.count; at++)
            pair(by_name ? namesake_in(olds, news.items[at]) : olds.items[at], news.items[at]);
    }
}

/* Pipelines of one name are numbered as they are made, so one more changes the others' names. */
static void pair_renumbered(tracing *all, rows family) {
    for (size_t index = 0; index < family.count; index++) {
        row *each = family.items[index];
        if (each->side == OLD || each->settled)
            continue;
        rows olds = find(all, family, OLD, same_work, each);
        if (olds.count == 1 && !same_label(olds.items[0], each) &&
            find(all, family, NEW, same_work, each).count == 1)
            pair(olds.items[0], each);
    }
}

static bool is_a_size(const row *one, const row *label) {
    return one->scope->shape && same_label(one, label);
}

static bool is_whole_label(const row *one, const row *label) {
    return !one->scope->shape && same_label(one, label);
}

/* A label of several sizes has a row for each and one for them all. The one is kept where the other
 * side has the label, and sizes that do not tally. */
static void choose_sizes_or_sum(tracing *all, rows family, const row *sum) {
    bool has_label = find(all, family, !sum->side, same_label, sum).count > 0;
    rows olds = find(all, family, OLD, is_a_size, sum);
    rows news = find(all, family, NEW, is_a_size, sum);
    size_t fewer = LAP_MIN(olds.count, news.count);
    bool by_size =
        !has_label ||
        (fewer > 0 && (olds.count == news.count || count_namesakes(olds, news) == fewer));
    for (size_t index = 0; index < family.count; index++) {
        row *each = family.items[index];
        each->settled |=
            by_size ? each->joins_sizes && is_whole_label(each, sum) : is_a_size(each, sum);
    }
}

static uint32_t number_of(const tracing *all, const row *of) {
    return (uint32_t)(of->scope - all->evidence->scopes.items);
}

static bool other_pipeline(const row *one, const row *other) {
    return same_label(one, other) && !same_pipeline(one, other);
}

static bool fits_counter(const row *label, const row *name) {
    return !same_label(label, name) && lap_label_fits_name(label->scope->stem, name->scope->stem);
}

static void pair_family(tracing *all, rows family) {
    static relation *const relations[] = {same_pipeline, unchanged, same_code_or_constants,
                                          same_label, same_shape};
    for (size_t index = 0; index < family.count; index++)
        if (family.items[index]->joins_sizes && !family.items[index]->settled)
            choose_sizes_or_sum(all, family, family.items[index]);
    pair_renumbered(all, family);
    for (size_t index = 0; index < LAP_COUNT(relations); index++)
        pair_by(all, family, relations[index]);
    for (size_t index = 0; index < family.count; index++) {
        const row *each = family.items[index];
        if (each->side == NEW && !each->settled &&
            find(all, family, OLD, other_pipeline, each).count)
            all->lineages[number_of(all, each)].unpaired = LAP_ONE_OF_SEVERAL;
    }
}

static bool comes_before(const void *first, const void *second) {
    const row *one = *(row *const *)first, *other = *(row *const *)second;
    if (one->scope->family_hash != other->scope->family_hash)
        return one->scope->family_hash < other->scope->family_hash;
    return one->place != other->place ? one->place < other->place : one->scope < other->scope;
}

static void trace_children(tracing *all, const row *old_parent, const row *new_parent);

/* Either may be NULL. */
static void trace(tracing *all, const row *old, const row *current) {
    bool was = old && old->sampled, is = current && current->sampled;
    if (is) {
        lap_lineage *lineage = &all->lineages[number_of(all, current)];
        lineage->current = true;
        lineage->former = was ? number_of(all, old) : LAP_NO_SCOPE;
    } else if (was) {
        all->lineages[number_of(all, old)].removed = true;
    }
    trace_children(all, old, current);
}

static void trace_children(tracing *all, const row *old_parent, const row *new_parent) {
    const row *parents[SIDES] = {old_parent, new_parent};
    rows children = {all->room, 0};
    for (int side = OLD; side < SIDES; side++)
        for (uint32_t at = parents[side] ? parents[side]->scope->first_child : 0; at;
             at = all->evidence->scopes.items[at].next_sibling)
            if (all->rows[side][at].is_there)
                children.items[children.count++] = &all->rows[side][at];
    all->room += children.count;
    lap_sort((void *)children.items, children.count, sizeof(row *), comes_before);
    for (size_t first = 0, end = 0; first < children.count; first = end) {
        while (end < children.count &&
               children.items[end]->scope->family_hash == children.items[first]->scope->family_hash)
            end++;
        pair_family(all, (rows){children.items + first, end - first});
    }
    for (size_t index = 0; index < children.count; index++) {
        const row *each = children.items[index];
        if (each->side == NEW && !each->settled && strchr(each->scope->stem, LAP_COUNTER_MARK) &&
            find(all, children, OLD, fits_counter, each).count)
            all->lineages[number_of(all, each)].unpaired = LAP_HAS_COUNTER;
        if (each->side == NEW && (each->partner || !each->settled))
            trace(all, each->partner, each);
        else if (!each->settled)
            trace(all, each, NULL);
    }
}

static void describe_rows(const tracing *all, int side, const lap_side *of) {
    for (uint32_t scope = (uint32_t)all->evidence->scopes.count; scope-- > 0;) {
        row *each = &all->rows[side][scope];
        each->scope = &all->evidence->scopes.items[scope];
        each->side = side;
        size_t runs = 0;
        for (size_t run = 0; of && run < of->runs.count; run++) {
            const lap_sample *sample = lap_sample_in(&of->runs.items[run], scope);
            runs += sample != NULL;
            each->place += sample ? sample->place : 0;
            each->joins_sizes |= sample && sample->joins_sizes;
        }
        each->sampled = runs > 0;
        each->place /= (double)LAP_MAX(runs, 1);
        each->is_there |= each->sampled;
        all->rows[side][each->scope->parent].is_there |= each->is_there;
        for (lap_trait trait = 0; each->sampled && trait < LAP_COUNT(each->traits); trait++)
            each->traits[trait] = lap_trait_of(all->evidence, of, scope, trait);
    }
}

lap_lineage *lap_trace_lineages(const lap_evidence *evidence, const lap_side *before,
                                const lap_side *after) {
    size_t count = evidence->scopes.count;
    lap_lineage *lineages = calloc(count, sizeof *lineages);
    row *both = calloc(SIDES * count, sizeof *both);
    row **lists = (row **)calloc(SIDES * (2 * count), sizeof(row *));
    if (lineages && both && lists) {
        tracing all = {.evidence = evidence,
                       .lineages = lineages,
                       .rows = {both, both + count},
                       .found = {{lists, 0}, {lists + count, 0}},
                       .room = lists + SIDES * count};
        describe_rows(&all, OLD, before);
        describe_rows(&all, NEW, after);
        trace_children(&all, all.rows[OLD], all.rows[NEW]);
    } else {
        free(lineages);
        lineages = NULL;
    }
    free(both);
    free((void *)lists);
    return lineages;
}
