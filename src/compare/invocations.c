#include "compare/invocations.h"

#include "compare/shaders.h"
#include "compare/traits.h"

#include <stdlib.h>
#include <string.h>

/* Of a size such as "8x8x1". */
static double product_in(const char *text) {
    double product = 1;
    for (char *end; text; text = *end == 'x' ? end + 1 : NULL)
        product *= (double)strtoul(text, &end, 10);
    return product;
}

static double invocations_in(const lap_entry *pipeline) {
    return pipeline ? (double)pipeline->size[0] * pipeline->size[1] * pipeline->size[2] : 0;
}

static void keep_if_changed(lap_invocations *kept, double before, double after) {
    if (before > 0 && after > 0 && before != after && (kept->before == 0 || after < before))
        *kept = (lap_invocations){before, after};
}

/* Where the row's own number is not known, as when it varies, the whole run's speaks for it. */
static bool has_same_workgroups(const lap_comparison *of, const lap_evidence *evidence,
                                uint32_t former, uint32_t scope) {
    const char *before = lap_trait_of(evidence, of->terms.before, former, LAP_TRAIT_GRID);
    const char *after = lap_trait_of(evidence, of->terms.after, scope, LAP_TRAIT_GRID);
    const lap_count_row *all = &of->counts[LAP_COUNT_WORKGROUPS];
    return before && after ? before == after && !strstr(after, "indirect")
                           : all->change == LAP_EQUAL && !lap_is_partial(all);
}

/* A baseline knows the size only of a row whose kernels all have the same. */
static bool compare_line(const lap_comparison *of, const lap_evidence *evidence, lap_line *line) {
    const lap_side *before = of->terms.before, *after = of->terms.after;
    uint32_t scope = line->scope, former = lap_former_scope(&of->terms, scope);
    if (lap_changes_between(evidence, before, former, after, scope).count == 0 ||
        !has_same_workgroups(of, evidence, former, scope))
        return true;
    const char *from = lap_trait_of(evidence, before, former, LAP_TRAIT_WORKGROUP_SIZE);
    const char *to = lap_trait_of(evidence, after, scope, LAP_TRAIT_WORKGROUP_SIZE);
    if (from && to) {
        keep_if_changed(&line->invocations, product_in(from), product_in(to));
        return true;
    }
    lap_stage_changes changes = {0};
    bool found = lap_find_stage_changes(evidence, before, former, after, scope, &changes);
    for (size_t index = 0; found && index < changes.count; index++)
        keep_if_changed(&line->invocations, invocations_in(changes.items[index].before.pipeline),
                        invocations_in(changes.items[index].after.pipeline));
    free(changes.items);
    return found;
}

/* Less work is what passes for speed. Otherwise, a row says more than the one that it lies in. */
static bool says_more(const lap_line *line, const lap_line *kept, const lap_evidence *evidence) {
    if (!kept || lap_ran_fewer_invocations(line) != lap_ran_fewer_invocations(kept))
        return !lap_ran_fewer_invocations(kept);
    return evidence->scopes.items[line->scope].parent == kept->scope;
}

bool lap_compare_invocations(lap_comparison *of, const lap_evidence *evidence) {
    for (size_t index = 0; of->terms.before && index < of->passes.count; index++) {
        lap_line *line = &of->passes.items[index];
        if (!compare_line(of, evidence, line))
            return false;
        if (line->invocations.before > 0 && says_more(line, of->other_work, evidence))
            of->other_work = line;
    }
    return true;
}
