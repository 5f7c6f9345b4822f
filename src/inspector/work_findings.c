/* Findings about what rows ran. Each that gives advice rests on exact counts, is made only if its
 * rows are costly together, and names the costliest of them. */
#include "inspector/inspector.h"

#include <inttypes.h>

enum {
    /* The smallest GPUs in use keep more than this in flight. */
    FEWEST_INVOCATIONS = 1024,
    /* A shorter dispatch is mostly the cost of starting it, however wide it is. */
    LEAST_DISPATCH_NS = 50000,
    LEAST_SOFTWARE_DISPATCH_NS = 2 * GPULAP_MILLISECOND,
    /* For a device that does not give its subgroups' size. A program may fit its workgroups to a
     * software device's, which are the CPU's vectors. */
    NARROW_SUBGROUP = 16,
    NARROW_SOFTWARE_SUBGROUP = 8,
    MANY_KERNELS = 3
};

static const double least_share = 0.1;

/* Fills in the evidence, after the row's name, if the finding holds for the row. */
typedef struct row_evidence {
    char text[200];
} row_evidence;
typedef bool row_test(const gpulap_scope_summary *scope, const gpulap_info *info,
                      row_evidence *evidence);

static uint64_t workgroup_invocations(const lap_entry *kernel) {
    uint64_t area = (uint64_t)kernel->size[0] * kernel->size[1];
    return LAP_MIN(area, UINT32_MAX) * kernel->size[2];
}

/* A call's dispatches may differ widely, or run side by side, so only their sum is evidence. */
static bool has_few_invocations(const gpulap_scope_summary *scope, const gpulap_info *info,
                                row_evidence *evidence) {
    const gpulap_scope_work *call = scope->work;
    if (call->dispatches <= 0 || call->invocations <= 0 || call->draws != 0 ||
        !(lap_work_of(scope)->steady & LAP_BIT(LAP_INVOCATIONS)))
        return false;
    int64_t least_ns = info->software ? LEAST_SOFTWARE_DISPATCH_NS : LEAST_DISPATCH_NS;
    if (call->invocations >= FEWEST_INVOCATIONS ||
        scope->gpu.p50.low_ns / call->dispatches < least_ns)
        return false;
    snprintf(evidence->text, sizeof evidence->text,
             "runs %" PRId64 " invocation%s in %" PRId64 " dispatch%s, which take%s %s%s",
             call->invocations, lap_plural((uint64_t)call->invocations), call->dispatches,
             call->dispatches == 1 ? "" : "es", call->dispatches == 1 ? "s" : "",
             lap_has_estimated_time(scope) ? "at least " : "",
             lap_duration(scope->gpu.p50.low_ns).text);
    return true;
}

static bool has_small_workgroups(const gpulap_scope_summary *scope, const gpulap_info *info,
                                 row_evidence *evidence) {
    const lap_entry *kernel = lap_sole_kernel(lap_work_of(scope));
    uint64_t size = kernel ? workgroup_invocations(kernel) : 0;
    /* With few workgroups, the idle lanes would have had nothing to do anyway. */
    if (size == 0 || scope->work->workgroups / scope->work->dispatches < FEWEST_INVOCATIONS / 4)
        return false;
    uint32_t subgroup = kernel->subgroup_size;
    if (size >= (subgroup ? subgroup : info->software ? NARROW_SOFTWARE_SUBGROUP : NARROW_SUBGROUP))
        return false;
    char others[48] = "most GPUs' subgroups have 32 or 64";
    if (subgroup)
        snprintf(others, sizeof others, "this device's subgroups have %" PRIu32, subgroup);
    snprintf(evidence->text, sizeof evidence->text,
             "has %" PRIu64 " invocation%s per workgroup, but %s", size, lap_plural(size), others);
    return true;
}

static bool has_many_kernels(const gpulap_scope_summary *scope, const gpulap_info *info,
                             row_evidence *evidence) {
    const lap_scope_work *work = lap_work_of(scope);
    if (info->requested == GPULAP_DETAIL_DISPATCHES || scope->kind != GPULAP_KIND_COMPUTE ||
        work->pipeline_count < MANY_KERNELS || work->view.dispatches < MANY_KERNELS)
        return false;
    snprintf(evidence->text, sizeof evidence->text, "runs %s%zu different pipelines",
             work->incomplete ? "over " : "", work->pipeline_count);
    return true;
}

static void find_in_rows(lap_summary *summary, row_test *holds, lap_diagnosis diagnosis) {
    const gpulap_scope_summary *costliest = NULL;
    row_evidence evidence, kept = {""};
    size_t count = 0;
    double share = 0;
    bool estimate = false;
    for (size_t index = 0; index < summary->scopes.count; index++) {
        const gpulap_scope_summary *scope = &summary->scopes.items[index];
        if (!(scope->share > 0) || !lap_is_innermost_dispatcher(&summary->view, index) ||
            !holds(scope, &summary->info, &evidence))
            continue;
        count++;
        share += scope->share;
        estimate |= lap_has_estimated_time(scope);
        if (!costliest || scope->share > costliest->share) {
            costliest = scope;
            kept = evidence;
        }
    }
    if (!costliest || share < least_share)
        return;
    char subject[48] = "This row takes";
    if (count > 1)
        snprintf(subject, sizeof subject, "The %zu rows like this take", count);
    lap_add_finding(&summary->findings, diagnosis, "'%s' %s. %s %s%.0f%% of frame time.",
                    costliest->name, kept.text, subject, estimate ? "about " : "", 100 * share);
    lap_cite_scope(&summary->findings, (size_t)(costliest - summary->scopes.items));
}

static bool has_edited_shader(const lap_scope_work *work) {
    for (size_t index = 0; work && index < work->pipeline_count; index++)
        for (size_t part = 0; part < work->pipelines[index]->part_count; part++) {
            const lap_entry *shader = lap_shader_of(work->pipelines[index]->parts[part]);
            if (shader && shader->replaces)
                return true;
        }
    return false;
}

static void find_edits(lap_summary *summary) {
    size_t first = 0, count = 0;
    for (size_t index = summary->scopes.count; index-- > 0;)
        if (has_edited_shader(lap_work_of(&summary->scopes.items[index]))) {
            first = index;
            count++;
        }
    if (count == 0)
        return;
    char others[48] = "";
    if (count > 1)
        snprintf(others, sizeof others, " and %zu more row%s", count - 1, lap_plural(count - 1));
    lap_add_finding(
        &summary->findings,
        (lap_diagnosis){
            "edited-shaders", "The program ran with edited shaders.",
            "To compare the edits with the original shaders, run gpulap bench --shaders."},
        "Edited shaders ran in '%s'%s.", summary->scopes.items[first].name, others);
    lap_cite_scope(&summary->findings, first);
}

void lap_find_in_work(lap_inspector *inspector) {
    static const lap_advice split = {
        .anyone = "To time each kernel, record again with the detail 'dispatches'.",
        .library =
            "To time each kernel, dispatch with gpulap_dispatch and use GPULAP_DETAIL_DISPATCHES.",
        .unmodified = "To time each kernel, record again with --detail dispatches.",
        .javascript = "To time each kernel, record again with --detail dispatches or the option "
                      "detail: 'dispatches'."};
    lap_summary *summary = inspector->summary;
    find_edits(summary);
    find_in_rows(summary, has_few_invocations,
                 (lap_diagnosis){"few-invocations",
                                 "A costly kernel runs too few invocations to fill a GPU.",
                                 "Spread the kernel's work over thousands of invocations."});
    find_in_rows(summary, has_small_workgroups,
                 (lap_diagnosis){"small-workgroup", "A costly kernel has small workgroups.",
                                 "Try fewer workgroups, with 64 or more invocations in each."});
    find_in_rows(summary, has_many_kernels,
                 (lap_diagnosis){"many-kernels", "One row holds many kernels.",
                                 lap_advise(&summary->info, split)});
}
