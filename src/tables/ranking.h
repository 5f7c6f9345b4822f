/* The order in which a table lists scopes: the costliest first, each under its parent. */
#ifndef LAP_TABLES_RANKING_H
#define LAP_TABLES_RANKING_H

#include <gpulap/summary.h>

/* Each has its own grid rows, and folds its own tail. */
typedef enum lap_section {
    LAP_GPU_SECTION,
    LAP_CPU_SECTION,
    LAP_BUILD_SECTION, /* CPU scopes that build pipelines and shaders. */
    LAP_SECTION_COUNT
} lap_section;

typedef struct lap_ranked_scope {
    const gpulap_scope_summary *scope;
    lap_section section;
    double cost;
    struct lap_ranked_scope *parent, *first_child, *next_sibling;
    bool folded; /* So are the scopes within it. */
} lap_ranked_scope;

typedef struct lap_ranking {
    lap_ranked_scope *scopes;                   /* In the summary's order. */
    lap_ranked_scope **by_cost;                 /* Section by section. */
    lap_ranked_scope *first[LAP_SECTION_COUNT]; /* Of the outermost. */
    size_t folded;
} lap_ranking;

/* False when out of memory. It is to be freed in either case. */
bool lap_rank_scopes(lap_ranking *ranking, const gpulap_summary *summary, bool folds);
void lap_free_ranking(lap_ranking *ranking);

/* How many of a list to show. A tail is folded only if that saves some lines. */
static inline size_t lap_shown_count(size_t count, size_t most, bool folds) {
    return folds && count > most + 1 + most / 4 ? most : count;
}

#endif
