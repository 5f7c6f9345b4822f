/* Decides which spans share a row. A row has one name (row_labels.h), kind and parent. Render
 * passes that share those, and have different sizes within one frame, are twins with a row each. */
#ifndef LAP_INSPECTOR_ROWS_H
#define LAP_INSPECTOR_ROWS_H

#include "inspector/row_labels.h"
#include "timeline/shader_tag.h"

enum {
    LAP_MAX_TWINS = 32 /* The last of them takes all further sizes. */
};

typedef struct lap_row_identity {
    uint32_t twin;        /* Its number among them, from 0. */
    bool has_twins;       /* Kept for the first. */
    uint32_t merged_into; /* The row that took its calls when a counter was found, or 0. */
    lap_target_size size; /* Of its attachment now. */
    lap_target_size usual_size;
    uint64_t votes;         /* A running vote finds that. */
    const lap_entry *setup; /* Of its latest call that had a size. */
    uint64_t seen_in, planned_in;
} lap_row_identity;

typedef struct lap_row_finder {
    lap_row_labels labels;
    uint64_t frames;   /* So far, which is what a row's `seen_in` and `planned_in` count. */
    uint64_t verdicts; /* Those of the counters that the rows' names go by. */
    size_t early_rows; /* Those of the first frames. */
    uint32_t previous; /* The row of the latest span. */
    uint32_t buckets[4096];
} lap_row_finder;

struct lap_inspector;
struct lap_row;

/* Before a frame's spans get their rows. False when out of memory. */
bool lap_begin_finding_rows(struct lap_inspector *inspector, const lap_frame *frame);

/* Adds the row if it is new. 0 if there is no room. */
uint32_t lap_row_for(struct lap_inspector *inspector, const lap_frame *frame, size_t span,
                     uint32_t parent);

/* The row of a graph's control run in the latest frame, which `span_rows` hides. 0 for any other
 * run. */
uint32_t lap_row_of_control(const struct lap_inspector *inspector, const lap_frame *frame,
                            const lap_graph_run *run);

/* Before rows are shown or compared: merges those whose labels seem so far to hold a counter. */
void lap_settle_rows(struct lap_inspector *inspector);

/* The row that now has this one's calls. */
uint32_t lap_surviving_row(const struct lap_row *rows, uint32_t row);

/* Whether its size is all that tells it from the other rows of its label. */
bool lap_is_one_size(const struct lap_row *row);

/* With its size, if that is needed. It is the row's own name unless the first says otherwise. */
bool lap_needs_full_name(const struct lap_row *row);
lap_name_text lap_full_row_name(const struct lap_row *row);

#endif
