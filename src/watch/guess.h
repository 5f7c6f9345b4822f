/* Names for passes that have no label: readable, and the same from run to run. Every front end that
 * watches a program names by these rules, so they know no GPU API. */
#ifndef LAP_WATCH_GUESS_H
#define LAP_WATCH_GUESS_H

#include "base/memory.h"
#include "base/names.h"
#include "base/platform.h"

/* Where a name came from, worst first. */
typedef enum lap_rank {
    LAP_RANK_NONE,
    LAP_RANK_COMMON_ENTRY_POINT, /* Such as "main". */
    LAP_RANK_TARGET_SIZE,
    LAP_RANK_SHADER,
    LAP_RANK_SURFACE,
    LAP_RANK_ENTRY_POINT,
    LAP_RANK_NUMBERED_PIPELINE, /* Its label, less a generated id. */
    LAP_RANK_TARGET,
    LAP_RANK_PIPELINE,
    LAP_RANK_GROUP /* The one debug group around all of the pass's work. */
} lap_rank;

typedef struct lap_guess {
    lap_rank rank;
    char text[100];
} lap_guess;

/* Of rank none if there is no text. Addresses and UUIDs in it are left out. */
lap_guess lap_guess_from(lap_label text, lap_rank rank);

static inline lap_guess lap_better_guess(lap_guess first, lap_guess second) {
    return second.rank > first.rank ? second : first;
}

/* Whether it says so little that the enclosing group's name should go with it. */
static inline bool lap_is_vague(const lap_guess *guess) {
    return guess->rank <= LAP_RANK_SURFACE;
}

/* Copies that follow one another are timed as one scope, of this name. */
#define LAP_COPIES_NAME "copies"

#define LAP_SURFACE_GUESS ((lap_guess){LAP_RANK_SURFACE, "surface"})

lap_guess lap_guess_for_target(lap_label label, bool depth, uint32_t width, uint32_t height);

/* A view goes by its texture, unless only the view has a label. */
lap_guess lap_guess_for_view(lap_label label, const lap_guess *texture);

/* Keeps in *target, which starts zeroed, the best name among a render pass's attachments. Give the
 * depth or stencil attachment last. */
void lap_clue_attachment(lap_guess *target, const lap_guess *view, bool depth_stencil);

lap_guess lap_guess_for_pipeline(lap_label label, lap_guess entry_point, lap_guess shader);
lap_guess lap_guess_for_entry_point(lap_label name);

/* The CPU scope of a call that builds a pipeline, such as "createComputePipeline blur". */
typedef struct lap_build_name {
    char text[40 + sizeof(lap_guess)];
} lap_build_name;
lap_build_name lap_name_build(const char *call, const lap_guess *pipeline);

/* Tells apart a device's live pipelines that have one name: "blur", "blur #2". */
typedef struct lap_ordinal {
    uint32_t name; /* An index in lap_ordinals. */
    uint32_t bit;  /* Its own among those of the name; 0 if all were taken. */
} lap_ordinal;

typedef struct lap_ordinals {
    lap_mutex mutex;
    LAP_ARRAY(struct lap_name_in_use) names;
} lap_ordinals;

/* Adds the lowest free number to the name, unless that is 1. Return it when the pipeline goes. */
lap_ordinal lap_take_ordinal(lap_ordinals *ordinals, lap_guess *name);
void lap_return_ordinal(lap_ordinals *ordinals, lap_ordinal ordinal);

/* What an open pass has shown of itself, besides its attachments. */
typedef struct lap_pass_clues {
    const void *first_pipeline;
    bool more_pipelines;
    bool outside_group; /* It has work or a second group outside its first debug group. */
    uint32_t group_depth;
    lap_guess pipeline, group;
} lap_pass_clues;

void lap_clue_pipeline(lap_pass_clues *clues, const void *pipeline, const lap_guess *name);
void lap_clue_open_group(lap_pass_clues *clues, lap_label label);
void lap_clue_pop_group(lap_pass_clues *clues);

static inline void lap_clue_work(lap_pass_clues *clues) {
    clues->outside_group |= clues->group_depth == 0;
}

/* The target is of rank none for a compute pass. */
lap_guess lap_guess_for_pass(const lap_pass_clues *clues, const lap_guess *target);

#endif
