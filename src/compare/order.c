#include "compare/order.h"

#include "compare/traits.h"
#include "timeline/sort.h"

#include <math.h>
#include <stdlib.h>

double lap_change_ns(const lap_judgement *judgement) {
    double ns = round(judgement->before.ns.value * (judgement->ratio.value - 1));
    return ns == 0 ? 0 : ns; /* Not -0. */
}

static lap_ordered_line weigh(const lap_comparison *of, const lap_lines *list,
                              const lap_line *line) {
    const lap_judgement *judgement = &line->judgement;
    const lap_side_figures *before = &judgement->before, *after = &judgement->after;
    bool lone = list && list != &of->passes;
    bool per_run = lone ? of->frame.judgement.per_run : judgement->per_run;
    lap_ordered_line entry = {.line = line,
                              .list = list,
                              .old_ns = before->ns.value * (lone && per_run ? before->frames : 1),
                              .new_ns = after->ns.value * (lone && per_run ? after->frames : 1)};
    entry.change_ns = list == &of->added     ? entry.new_ns
                      : list == &of->removed ? -entry.old_ns
                                             : lap_change_ns(judgement);
    double frames = !per_run ? 1 : list == &of->removed ? before->frames : after->frames;
    /* One with no time comes last. */
    entry.weight = fmax(fabs(of->terms.before ? entry.change_ns : entry.new_ns) / frames, -1);
    entry.prominence = line->gate == LAP_FAILED                                ? LAP_FAILS_GATE
                       : lone || judgement->verdict >= LAP_FASTER || line->gap ? LAP_CHANGED
                                                                               : LAP_QUIET;
    return entry;
}

lap_ordered_line lap_frame_line(const lap_comparison *of) {
    return weigh(of, NULL, &of->frame);
}

static bool is_edited(const lap_terms *terms, const lap_evidence *evidence, uint32_t scope) {
    return terms->before && lap_changes_between(evidence, terms->before,
                                                lap_former_scope(terms, scope), terms->after, scope)
                                    .count > 0;
}

static bool is_deeper(const void *first, const void *second) {
    return ((const lap_ordered_line *)first)->depth > ((const lap_ordered_line *)second)->depth;
}

static bool matters_more(const void *first, const void *second) {
    const lap_ordered_line *one = first, *other = second;
    if (one->prominence != other->prominence)
        return one->prominence > other->prominence;
    if (one->weight != other->weight)
        return one->weight > other->weight;
    return one->depth != other->depth ? is_deeper(one, other)
                                      : one->line->scope < other->line->scope;
}

/* A group goes after a pass in it that accounts for nearly all of its change. */
static bool put_groups_after_passes(lap_comparison *of, const lap_evidence *evidence) {
    const lap_ordered_line **chief =
        (const lap_ordered_line **)calloc(evidence->scopes.count, sizeof(const lap_ordered_line *));
    if (!chief)
        return false;
    lap_sort(of->order.items, of->order.count, sizeof *of->order.items, is_deeper);
    for (size_t index = 0; index < of->order.count; index++) {
        lap_ordered_line *entry = &of->order.items[index];
        const lap_ordered_line *child = chief[entry->line->scope];
        if (child && child->prominence == entry->prominence && child->weight >= 0.8 * entry->weight)
            entry->weight = fmin(entry->weight, child->weight);
        uint32_t parent = evidence->scopes.items[entry->line->scope].parent;
        if (!chief[parent] || matters_more(entry, chief[parent]))
            chief[parent] = entry;
    }
    free((void *)chief);
    return true;
}

bool lap_order_lines(lap_comparison *of, const lap_evidence *evidence) {
    const lap_lines *lists[] = {&of->passes, &of->added, &of->removed};
    for (size_t list = 0; list < LAP_COUNT(lists); list++)
        for (size_t index = 0; index < lists[list]->count; index++) {
            const lap_line *line = &lists[list]->items[index];
            lap_ordered_line *entry = LAP_PUSH(&lap_heap, of->order);
            if (!entry)
                return false;
            *entry = weigh(of, lists[list], line);
            entry->depth = evidence->scopes.items[line->scope].depth;
            if (entry->prominence == LAP_QUIET && is_edited(&of->terms, evidence, line->scope))
                entry->prominence = LAP_EDITED;
        }
    if (!put_groups_after_passes(of, evidence))
        return false;
    lap_sort(of->order.items, of->order.count, sizeof *of->order.items, matters_more);
    return true;
}
