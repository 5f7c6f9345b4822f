#include "tables/ranking.h"

#include <math.h>
#include <stdlib.h>

static const size_t most_shown[LAP_SECTION_COUNT] = {32, 16, 3};

static lap_section section_of(const gpulap_scope_summary *scope) {
    if (scope->kind != GPULAP_KIND_CPU)
        return LAP_GPU_SECTION;
    return scope->activity == GPULAP_ACTIVITY_PIPELINE || scope->activity == GPULAP_ACTIVITY_SHADER
               ? LAP_BUILD_SECTION
               : LAP_CPU_SECTION;
}

static double total_ns(const gpulap_stats *stats, gpulap_mean mean) {
    return fmax(mean.count ? (double)mean.time.ns * (double)mean.count : (double)stats->total_ns,
                0);
}

/* Shares leave out warm-up, so they rank first. Where there are none, total times do. */
static double cost_of(const gpulap_scope_summary *scope) {
    const double below_any_share = 0x1p-128;
    if (scope->kind == GPULAP_KIND_CPU)
        return total_ns(&scope->cpu, scope->cpu_mean);
    return isnan(scope->share) ? total_ns(&scope->gpu, scope->gpu_mean) * below_any_share
                               : scope->share;
}

static int compare_costs(const void *first, const void *second) {
    const lap_ranked_scope *a = *(lap_ranked_scope *const *)first;
    const lap_ranked_scope *b = *(lap_ranked_scope *const *)second;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return (a > b) - (a < b);
}

static void weigh(lap_ranking *ranking, const gpulap_summary *summary) {
    for (size_t index = 0; index < summary->scope_count; index++) {
        const gpulap_scope_summary *scope = gpulap_summary_scope(summary, index);
        lap_ranked_scope *ranked = ranking->by_cost[index] = &ranking->scopes[index];
        *ranked = (lap_ranked_scope){.scope = scope, .section = section_of(scope)};
        if (scope->parent >= 0 && ranking->scopes[scope->parent].section == ranked->section)
            ranked->parent = &ranking->scopes[scope->parent];
    }
    for (size_t index = summary->scope_count; index-- > 0;) {
        lap_ranked_scope *ranked = &ranking->scopes[index];
        double own = cost_of(ranked->scope);
        /* One that has no share of its own goes by the sum of its children's. */
        if (!isnan(ranked->scope->share) || ranked->section != LAP_GPU_SECTION)
            ranked->cost = own;
        else
            ranked->cost = fmax(ranked->cost, own);
        if (ranked->parent)
            ranked->parent->cost += ranked->cost;
    }
}

/* Keeps the costliest, and whatever encloses them. */
static void fold(lap_ranked_scope **section, size_t count, size_t shown) {
    for (size_t index = shown; index < count; index++)
        section[index]->folded = true;
    for (size_t index = 0; index < shown; index++)
        for (lap_ranked_scope *outer = section[index]->parent; outer; outer = outer->parent)
            outer->folded = false;
}

/* A line that stood for one row would save nothing. */
static void unfold_if_alone(lap_ranked_scope *first) {
    lap_ranked_scope *alone = NULL;
    for (lap_ranked_scope *ranked = first; ranked; ranked = ranked->next_sibling) {
        if (ranked->folded && (alone || ranked->first_child))
            return;
        alone = ranked->folded ? ranked : alone;
    }
    if (alone)
        alone->folded = false;
}

bool lap_rank_scopes(lap_ranking *ranking, const gpulap_summary *summary, bool folds) {
    size_t count = summary->scope_count;
    *ranking = (lap_ranking){.scopes = calloc(count + 1, sizeof(lap_ranked_scope)),
                             .by_cost = (lap_ranked_scope **)calloc(count + 1, sizeof(void *))};
    lap_ranked_scope **by_cost = ranking->by_cost;
    if (!ranking->scopes || !by_cost)
        return false;
    weigh(ranking, summary);
    qsort((void *)by_cost, count, sizeof(void *), compare_costs);
    for (size_t first = 0, end = 0; first < count; first = end) {
        lap_section section = by_cost[first]->section;
        while (end < count && by_cost[end]->section == section)
            end++;
        fold(by_cost + first, end - first,
             lap_shown_count(end - first, most_shown[section], folds));
    }
    for (size_t index = count; index-- > 0;) {
        lap_ranked_scope *ranked = by_cost[index];
        lap_ranked_scope **first =
            ranked->parent ? &ranked->parent->first_child : &ranking->first[ranked->section];
        ranked->next_sibling = *first;
        *first = ranked;
    }
    for (lap_section section = 0; section < LAP_SECTION_COUNT; section++)
        unfold_if_alone(ranking->first[section]);
    for (lap_ranked_scope *ranked = ranking->scopes; ranked < ranking->scopes + count; ranked++) {
        if (!ranked->folded)
            unfold_if_alone(ranked->first_child);
        ranking->folded += ranked->folded;
    }
    return true;
}

void lap_free_ranking(lap_ranking *ranking) {
    free(ranking->scopes);
    free((void *)ranking->by_cost);
}
