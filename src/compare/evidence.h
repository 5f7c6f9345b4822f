/* What verdicts are made from: sides, each a command or a file, and each of their process runs. */
#ifndef LAP_COMPARE_EVIDENCE_H
#define LAP_COMPARE_EVIDENCE_H

#include "base/names.h"
#include "compare/total.h"
#include "outputs/result.h"
#include "timeline/frame.h"
#include "timeline/renames.h"
#include "timeline/shader_tag.h"

enum {
    LAP_FRAME_SCOPE = 0, /* The whole frame, and the root of the other scopes. */
    LAP_MAX_SCOPES = 8192,
    LAP_MAX_RUNS = 1000, /* Of one side. */
    LAP_MAX_SIDES = 256  /* Of one file, or one bench. */
};

#define LAP_NO_SCOPE UINT32_MAX /* No run has a sample of it. */

/* Links are indices, and 0 also means none. */
typedef struct lap_scope {
    const char *name;
    const char *stem;        /* The name without its tag. Interned too. */
    const char *shown;       /* What people see. Likewise. */
    const char *shape;       /* The grid or the size in its name, as a trait's text; or NULL. */
    uint64_t shapeless_hash; /* Of the name without that. */
    uint64_t label_hash;     /* Without its tag too. */
    uint64_t family_hash;    /* Without a pipeline's number too, and with the kind. */
    lap_shader_tag tag;
    gpulap_kind kind;
    uint32_t parent, depth, first_child, last_child, next_sibling;
} lap_scope;

/* What a row ran. Each is a text. */
typedef enum lap_trait {
    LAP_TRAIT_SHADER,         /* A hash of its shaders and their entry points. */
    LAP_TRAIT_SPECIALIZATION, /* A hash of their overrides. */
    LAP_TRAIT_WORKGROUP_SIZE,
    LAP_TRAIT_GRID,
    LAP_TRAIT_SIZE, /* Of its attachment. */
    LAP_TRAIT_COUNT
} lap_trait;

/* One scope in one run. Its time is that of all its calls in a frame. */
typedef struct lap_sample {
    bool present;
    bool joins_sizes; /* It is the sum of the rows that its label has for each size. */
    uint32_t place;   /* Orders the run's rows as they first came. */
    const char *traits[LAP_TRAIT_COUNT]; /* From lap_trait_text. */
    const char *shader_name;             /* Likewise, if its pipelines have one. */
    gpulap_reason reason;                /* Unless GPULAP_MEASURED, the rest is 0. */
    const char *program;                 /* Interned, for the frame or a part; or NULL. */
    lap_total total;                     /* What is judged. */
    lap_level level;                     /* Its typical frame, which explains a change. */
    double blur_ns; /* How far the clock's step, or a fence's bounds, may put a frame's time out. */
    double calls;   /* In a frame that has any. */
    double absent;  /* The share of the frames that have none. */
    double untimed; /* The share of the others that went without a time. */
    /* A baseline holds none of the rest. */
    bool has_amounts;
    double amounts[LAP_QUANTITY_COUNT]; /* The mean of a call; NaN if some call's is not known. */
    size_t first_pipeline, pipeline_count; /* In the evidence's list. */
} lap_sample;

typedef enum lap_count_kind {
    LAP_COUNT_DISPATCHES,
    LAP_COUNT_DRAWS,
    LAP_COUNT_UPLOADS,
    LAP_COUNT_PIPELINES,
    LAP_COUNT_PASSES,
    LAP_COUNT_WORKGROUPS,
    LAP_COUNT_TRIANGLES,
    LAP_COUNT_PIXELS,
    LAP_COUNT_OBJECTS,
    LAP_COUNT_MEMORY,
    LAP_COUNT_KINDS
} lap_count_kind;

typedef struct lap_run_count {
    double total;  /* NaN if it was not counted. */
    double steady; /* What every frame after the first had; NaN if they differ. */
    bool unseen;   /* What recorded the run does not count this, as an earlier release may not. */
    bool partial;  /* It leaves out work whose size only the GPU knew. */
} lap_run_count;

typedef enum lap_condition {
    LAP_SHARED,
    LAP_THROTTLED,
    LAP_POWER_CAPPED, /* The usual state of many cards under load, so it spoils nothing. */
    LAP_CUT_SHORT,
    LAP_FAILED_EXIT,
    LAP_CONDITION_COUNT
} lap_condition;

typedef struct lap_run {
    uint64_t frames;
    bool has_parts;          /* More than one. */
    bool cut;                /* gpulap chose its length, which so says nothing of the program. */
    double stopped_ns;       /* If --max-time cut it short, how long it had run; else 0. */
    uint64_t errors;         /* Of validation and of memory, as far as they were watched for. */
    const char *first_error; /* Interned, or NULL. */
    bool conditions[LAP_CONDITION_COUNT];
    lap_run_count tallies[LAP_COUNT_KINDS];
    LAP_ARRAY(lap_sample) samples; /* By scope. Those past the end are absent. */
} lap_run;

/* Names, so that a baseline can hold those of a later release. They are interned. */
typedef struct lap_timing_method {
    const char *device, *driver, *backend, *detail, *frame_rule;
    bool software;
} lap_timing_method;

typedef struct lap_side {
    char *label;
    char *setting; /* Its values in a sweep, as "size=64"; or NULL. */
    char *failure; /* Why a swept value could not run, or NULL. It then has no runs. */
    lap_timing_method method;
    /* The sides of one bench share a number above 0, and their nth runs are one round. */
    unsigned session;
    size_t against;            /* The side that its bench judged it against, which may be itself. */
    bool stopped_early;        /* The number of runs depended on what they showed. */
    bool watched;              /* Something looked out for other users of the GPU. */
    lap_output_result outputs; /* Against those of the side `against`. */
    LAP_ARRAY(lap_run) runs;
} lap_side;

typedef struct lap_evidence {
    lap_names names, trait_texts;
    LAP_ARRAY(lap_scope) scopes;
    LAP_ARRAY(lap_side) sides;
    unsigned sessions;
    lap_renames *renames; /* Those that its names went through, or NULL. Borrowed. */
    lap_catalog catalog;  /* Of the pipelines that samples ran. */
    LAP_ARRAY(const lap_entry *) pipelines;
    bool keeps_source; /* That of the recordings' shaders. Set it before the first run is added. */
} lap_evidence;

extern const gpulap_allocator lap_heap;
extern const char *const lap_trait_names[LAP_TRAIT_COUNT];
extern const char *const lap_count_names[LAP_COUNT_KINDS];
extern const char *const lap_condition_names[LAP_CONDITION_COUNT];

/* Each of these that returns NULL, 0 or false has put the cause in *error. */
lap_evidence *lap_evidence_create(gpulap_error *error);
void lap_evidence_destroy(lap_evidence *evidence);

/* Fills in *error, and returns NULL. */
void *lap_out_of_memory(gpulap_error *error);

/* Whether, for want of memory, different names were made one. */
static inline bool lap_lost_names(const lap_names *names) {
    return names->merged > 0 && names->count < LAP_MAX_NAMES;
}

/* Finds or adds one. */
uint32_t lap_scope_of(lap_evidence *evidence, uint32_t parent, const char *name, gpulap_kind kind,
                      gpulap_error *error);

/* Interned. NULL, for not known, if it is empty or finds no room. */
const char *lap_trait_text(lap_evidence *evidence, const char *text);

/* After runs were added: leaves out of each scope's `shown` the tags that no side needs. */
bool lap_choose_scope_names(lap_evidence *evidence, gpulap_error *error);

/* The group for a recording's nth part with frames, from 2. No frame time includes it. */
uint32_t lap_scope_of_part(lap_evidence *evidence, unsigned number, gpulap_error *error);
bool lap_is_part(const lap_scope *scope);

/* The part that it is in, or LAP_FRAME_SCOPE for the first. */
uint32_t lap_part_of(const lap_evidence *evidence, uint32_t scope);

/* The one after it in tree order, or 0 at the end. */
uint32_t lap_next_scope(const lap_evidence *evidence, uint32_t scope);

/* Lasts until the next side is added. The label is copied, and made valid UTF-8. */
lap_side *lap_add_side(lap_evidence *evidence, const char *label, gpulap_error *error);

/* Each copies its text, as lap_add_side does. The second also drops the side's runs. */
bool lap_give_setting(lap_side *side, const char *setting, gpulap_error *error);
bool lap_fail_side(lap_side *side, const char *failure, gpulap_error *error);

/* Takes the run over, even on failure. A side's runs must share their method. */
bool lap_add_run(lap_side *side, lap_run *run, lap_timing_method method, gpulap_error *error);
void lap_run_free(lap_run *run);

/* Makes room for the scope's sample, and marks it present. */
lap_sample *lap_place_sample(lap_run *run, uint32_t scope, gpulap_error *error);

/* NULL if the run had no such scope. */
static inline const lap_sample *lap_sample_in(const lap_run *run, uint32_t scope) {
    return scope < run->samples.count && run->samples.items[scope].present
               ? &run->samples.items[scope]
               : NULL;
}

/* The side may be NULL. */
size_t lap_runs_with_scope(const lap_side *side, uint32_t scope);

/* Whether it comes from a baseline that kept each run's typical frame, and no totals. */
bool lap_lacks_totals(const lap_side *side);

/* The mean time of the frames that have the scope. */
static inline double lap_mean_when_run(const lap_sample *sample) {
    return sample->total.frames && sample->absent < 1 ? sample->total.ns / (1 - sample->absent)
                                                      : sample->level.ns;
}

static inline bool lap_is_spoiled(const lap_run *run) {
    return run->conditions[LAP_SHARED] || run->conditions[LAP_THROTTLED];
}

/* Whether times taken in these two ways can be compared. If not, *error says how they differ. */
bool lap_methods_agree(lap_timing_method a, lap_timing_method b, gpulap_error *error);

#endif
