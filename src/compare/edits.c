#include "compare/edits.h"

#include "timeline/namesakes.h"

#include <stdlib.h>

typedef struct tracing {
    const lap_scope *scopes;
    lap_lineage *lineages;
    bool *is_old, *is_new; /* By scope: the side has it, and it has no partner yet. */
} tracing;

/* Whether two rows of one stem and kind are taken for one, if neither has another such. */
typedef bool relation(const lap_scope *one, const lap_scope *other);

static bool same_name(const lap_scope *one, const lap_scope *other) {
    return one->name == other->name;
}

static bool same_code_or_constants(const lap_scope *one, const lap_scope *other) {
    lap_shader_tag first = one->tag, second = other->tag;
    return (first.present && second.present && first.code == second.code) ||
           (first.specialized && second.specialized && first.constants == second.constants);
}

static bool any_two(const lap_scope *one, const lap_scope *other) {
    (void)one;
    (void)other;
    return true;
}

/* Counts, up to two, the waiting children of `parent` that are so related to the scope. */
static size_t find_relatives(const tracing *all, uint32_t parent, const bool *waiting,
                             uint32_t scope, relation *related, uint32_t *found) {
    const lap_scope *scopes = all->scopes, *own = &scopes[scope];
    size_t count = 0;
    for (uint32_t at = scopes[parent].first_child; at && count < 2; at = scopes[at].next_sibling)
        if (waiting[at] && scopes[at].stem == own->stem && scopes[at].kind == own->kind &&
            related(&scopes[at], own)) {
            *found = at;
            count++;
        }
    return count;
}

static void pair_children(const tracing *all, uint32_t old_parent, uint32_t new_parent);

static void pair(const tracing *all, uint32_t former, uint32_t scope) {
    all->is_old[former] = all->is_new[scope] = false;
    all->lineages[scope].former = former;
    all->lineages[former].replaced = former != scope;
    pair_children(all, former, scope);
}

static void pair_by(const tracing *all, uint32_t old_parent, uint32_t new_parent,
                    relation *related) {
    for (uint32_t scope = all->scopes[new_parent].first_child, former = 0, back = 0; scope;
         scope = all->scopes[scope].next_sibling)
        if (all->is_new[scope] &&
            find_relatives(all, old_parent, all->is_old, scope, related, &former) == 1 &&
            find_relatives(all, new_parent, all->is_new, former, related, &back) == 1)
            pair(all, former, scope);
}

static void pair_children(const tracing *all, uint32_t old_parent, uint32_t new_parent) {
    const lap_scope *scopes = all->scopes;
    uint32_t first = scopes[new_parent].first_child, former = 0;
    /* A part's group may have no time of its own on either side. */
    for (uint32_t scope = first; old_parent == new_parent && scope;
         scope = scopes[scope].next_sibling)
        if ((all->is_old[scope] && all->is_new[scope]) || lap_is_part(&scopes[scope]))
            pair(all, scope, scope);
    pair_by(all, old_parent, new_parent, same_name);
    pair_by(all, old_parent, new_parent, same_code_or_constants);
    pair_by(all, old_parent, new_parent, any_two);
    for (uint32_t scope = first; scope; scope = scopes[scope].next_sibling)
        all->lineages[scope].unpaired =
            all->is_new[scope] &&
            find_relatives(all, old_parent, all->is_old, scope, any_two, &former);
}

lap_lineage *lap_trace_edits(const lap_evidence *evidence, const lap_side *before,
                             const lap_side *after) {
    size_t count = evidence->scopes.count;
    lap_lineage *lineages = calloc(count, sizeof *lineages);
    bool *flags = calloc(2 * count, sizeof *flags);
    if (!lineages || !flags) {
        free(lineages);
        free(flags);
        return NULL;
    }
    tracing all = {evidence->scopes.items, lineages, flags, flags + count};
    for (uint32_t scope = 0; scope < count; scope++) {
        lineages[scope].former = scope;
        all.is_old[scope] = lap_runs_with_scope(before, scope) > 0;
        all.is_new[scope] = lap_runs_with_scope(after, scope) > 0;
    }
    pair_children(&all, LAP_FRAME_SCOPE, LAP_FRAME_SCOPE);
    free(flags);
    return lineages;
}

lap_edit lap_edit_between(const lap_scope *former, const lap_scope *scope) {
    if (!former->tag.present || !scope->tag.present || former->name == scope->name)
        return LAP_NO_EDIT;
    return former->tag.code == scope->tag.code ? LAP_EDITED_CONSTANTS : LAP_EDITED_CODE;
}

bool lap_choose_scope_names(lap_evidence *evidence, gpulap_error *error) {
    lap_scope *scopes = evidence->scopes.items;
    lap_namesakes namesakes = {0};
    bool whole = true;
    for (size_t side = 0; side < evidence->sides.count; side++)
        for (uint32_t scope = 1; whole && scope < evidence->scopes.count; scope++)
            whole = !lap_runs_with_scope(&evidence->sides.items[side], scope) ||
                    lap_add_namesakes(&namesakes, scopes[scope].name, side, &lap_heap);
    lap_settle_namesakes(&namesakes);
    for (uint32_t scope = 1; whole && scope < evidence->scopes.count; scope++)
        scopes[scope].shown = lap_intern(
            &evidence->names, lap_name_to_show(&namesakes, scopes[scope].name).text, SIZE_MAX);
    free(namesakes.items.items);
    return (whole && !lap_lost_names(&evidence->names)) || lap_out_of_memory(error);
}
