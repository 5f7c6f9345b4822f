/* What each row ran: its pipelines, its attachments, and how much work a call is. */
#ifndef LAP_INSPECTOR_WORK_H
#define LAP_INSPECTOR_WORK_H

#include "inspector/amounts.h"
#include "inspector/rates.h"

enum {
    LAP_MAX_ROW_PIPELINES = 1024
};

typedef struct lap_seen_pipeline {
    const lap_entry *entry;
    uint64_t frame; /* The last in which it ran, unless it is in the latest setup. */
} lap_seen_pipeline;

typedef struct lap_row_work {
    lap_amounts amounts[LAP_QUANTITY_COUNT];
    const lap_entry *latest_setup;
    uint64_t latest_frame;
    /* A running vote finds the attachments of most calls, if most had the same. */
    const lap_entry *usual_setup;
    uint64_t votes;
    LAP_ARRAY(lap_seen_pipeline) pipelines; /* By their numbers. */
    bool incomplete;
    uint64_t incomplete_frame; /* The last in which it ran a pipeline that is not listed. */
} lap_row_work;

/* *made is allocated at the first call. `frame` numbers the sampled frames. */
void lap_add_row_work(lap_row_work **made, lap_sampling *sampling, uint64_t frame,
                      const lap_workload *call);
/* As if the other's calls came after. */
void lap_merge_row_work(lap_row_work *work, lap_sampling *sampling, lap_row_work *other);
void lap_free_row_work(lap_row_work *work, const gpulap_allocator *allocator);

/* Its entries are the catalog's, which a snapshot outlives. So the view points to none. */
typedef struct lap_scope_work {
    gpulap_scope_work view; /* First, so that a scope leads to the rest. */
    uint32_t steady;        /* A bit for each quantity that nine calls in ten had alike. */
    const lap_entry *const *attachments, *const *pipelines;
    size_t attachment_count, pipeline_count;
    bool incomplete; /* It ran pipelines that are not listed. */
    lap_rates rates;
} lap_scope_work;

/* NULL if nothing is known of what it ran. */
static inline const lap_scope_work *lap_work_of(const gpulap_scope_summary *scope) {
    return (const lap_scope_work *)scope->work;
}

/* A call's median, or GPULAP_NO_COUNT. */
int64_t lap_median_amount(const lap_scope_work *work, lap_quantity quantity);

/* The pipeline of a row that only dispatches, and has just one; or NULL. */
const lap_entry *lap_sole_kernel(const lap_scope_work *work);

/* A stage's, or NULL. */
static inline const lap_entry *lap_shader_of(const lap_entry *stage) {
    return stage->part_count && stage->parts[0]->kind == LAP_ENTRY_SHADER ? stage->parts[0] : NULL;
}

/* Hands `take` each of the row's shaders that is not in the set, and adds it. */
void lap_take_new_shaders(lap_entry_set *set, const lap_scope_work *work,
                          void (*take)(void *user, const lap_entry *shader), void *user);

/* Whether the text holds the name, in either case of its ASCII letters. */
bool lap_mentions(const char *text, const char *name);

/* The name of a stage's shader, without the stage's type before it. It may be empty. */
const char *lap_shader_name_in_stage(const lap_entry *stage);

/* The name of the shader that does a pipeline's work. It may be empty. */
const char *lap_shader_name_in(const lap_entry *pipeline);

/* The name of the one shader that does the row's work, unless the row's name says it. Or NULL. */
const char *lap_shader_name_of(const gpulap_scope_summary *scope);

/* The storage for those of one summary. Starts zeroed. */
typedef struct lap_scope_works {
    LAP_ARRAY(lap_scope_work) list;
    LAP_ARRAY(const lap_entry *) pipelines;
} lap_scope_works;

struct lap_inspector;
/* Empties the summary's, with room for every row's. False when out of memory. */
bool lap_begin_scope_works(struct lap_inspector *inspector);

/* Gives a scope the work of its row, but for the rates. Returns that, or NULL for a NULL row. */
lap_scope_work *lap_summarise_work(struct lap_inspector *inspector, const lap_row_work *row,
                                   gpulap_scope_summary *scope);

#endif
