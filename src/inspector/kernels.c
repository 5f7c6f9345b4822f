#include "inspector/kernels.h"

#include "base/hash.h"
#include "inspector/work.h"
#include "timeline/name_parts.h"
#include "timeline/sort.h"

bool lap_is_innermost_dispatcher(const gpulap_summary *summary, size_t index) {
    const gpulap_scope_summary *scope = gpulap_summary_scope(summary, index), *inner;
    if (!scope->work || scope->work->dispatches == 0)
        return false;
    while ((inner = gpulap_summary_scope(summary, ++index)) && inner->depth > scope->depth)
        if (inner->work && inner->work->dispatches != 0)
            return false;
    return true;
}

static lap_name_text family_of(const lap_entry *pipeline) {
    return lap_split_row_name(pipeline->name, GPULAP_KIND_COMPUTE).unnumbered;
}

/* Pipelines that go by their entry point, such as "main", are alike only if their shaders are. */
static uint64_t key_of(const lap_entry *pipeline) {
    lap_name_text stem = family_of(pipeline);
    const lap_entry *stage = pipeline->part_count ? pipeline->parts[0] : NULL;
    uint64_t key = lap_hash_text(stem.text);
    if (*stem.text && (!stage || strcmp(stem.text, stage->name) != 0))
        return key;
    return lap_hash_word(key, stage && lap_shader_of(stage) ? lap_shader_of(stage)->id
                                                            : pipeline->number);
}

static bool add_uses(lap_kernels *kernels, const gpulap_summary *summary,
                     const gpulap_allocator *allocator) {
    for (uint32_t index = 0; index < summary->scope_count; index++) {
        const lap_scope_work *work = lap_work_of(gpulap_summary_scope(summary, index));
        if (!lap_is_innermost_dispatcher(summary, index) || work->pipeline_count == 0)
            continue;
        if (!LAP_RESERVE(allocator, kernels->uses, kernels->uses.count + work->pipeline_count))
            return false;
        lap_kernel_use *uses = kernels->uses.items + kernels->uses.count;
        bool alone = !work->incomplete && work->view.draws == 0;
        for (size_t at = 0; at < work->pipeline_count; at++) {
            uses[at] =
                (lap_kernel_use){key_of(work->pipelines[at]), work->pipelines[at], index, false};
            alone &= uses[at].key == uses->key;
        }
        uses->alone = alone;
        kernels->uses.count += alone ? 1 : work->pipeline_count;
    }
    return true;
}

static bool use_comes_first(const void *first, const void *second) {
    const lap_kernel_use *a = first, *b = second;
    return a->key != b->key       ? a->key < b->key
           : a->alone != b->alone ? a->alone
                                  : a->scope < b->scope;
}

static bool is_costlier(const void *first, const void *second) {
    const lap_kernel *a = first, *b = second;
    double a_share = fmax(a->share, -1), b_share = fmax(b->share, -1);
    return a_share != b_share ? a_share > b_share : a->uses->scope < b->uses->scope;
}

static void add_row(lap_kernel *kernel, const gpulap_scope_summary *scope) {
    kernel->use_count++;
    kernel->calls += scope->calls;
    if (!isnan(scope->share))
        kernel->share = fmax(kernel->share, 0) + scope->share;
    kernel->estimate |= lap_has_estimated_time(scope);
    kernel->partial |= scope->unmeasured > scope->references && !lap_is_too_short(scope->reason);
}

/* A kernel that is known by its shader alone goes by its row, whose name tells it from others. */
static lap_name_text name_of(const lap_kernel_use *use, const gpulap_summary *summary) {
    lap_name_text name = family_of(use->pipeline);
    if (use->key == lap_hash_text(name.text))
        return name;
    name = lap_stem_of(use->pipeline->name);
    const lap_entry *stage = use->pipeline->part_count ? use->pipeline->parts[0] : NULL;
    const char *row = gpulap_summary_scope(summary, use->scope)->name;
    if (lap_find_shader_tag(row).tag.present &&
        lap_find_shader_tag(use->pipeline->name).tag.present)
        snprintf(name.text, sizeof name.text, "%s", use->pipeline->name);
    else if (!*name.text)
        snprintf(name.text, sizeof name.text, "%s", stage && *stage->name ? stage->name : row);
    return name;
}

bool lap_total_kernels(lap_kernels *kernels, const gpulap_summary *summary, double frame_ns,
                       const gpulap_allocator *allocator) {
    kernels->list.count = kernels->uses.count = 0;
    if (!add_uses(kernels, summary, allocator))
        return false;
    const lap_kernel_use *uses = kernels->uses.items;
    lap_sort(kernels->uses.items, kernels->uses.count, sizeof *uses, use_comes_first);
    for (size_t first = 0, end = 0; first < kernels->uses.count; first = end) {
        lap_kernel kernel = {.uses = &uses[first], .share = NAN};
        for (; end < kernels->uses.count && uses[end].key == uses[first].key; end++)
            if (uses[end].alone)
                add_row(&kernel, gpulap_summary_scope(summary, uses[end].scope));
            else
                kernel.partial = true;
        if (kernel.use_count == 0)
            continue;
        if (!LAP_RESERVE(allocator, kernels->list, kernels->list.count + 1))
            return false;
        kernel.name = name_of(kernel.uses, summary);
        kernel.ns_per_frame = kernel.share * frame_ns;
        kernels->list.items[kernels->list.count++] = kernel;
    }
    lap_sort(kernels->list.items, kernels->list.count, sizeof(lap_kernel), is_costlier);
    return true;
}
