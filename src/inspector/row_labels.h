/* Gives the labels of spans the names of their rows: with a mark in place of each counter. */
#ifndef LAP_INSPECTOR_ROW_LABELS_H
#define LAP_INSPECTOR_ROW_LABELS_H

#include "timeline/frame.h"

typedef struct lap_target_size {
    uint32_t width, height;
} lap_target_size;

/* That of a render pass's first attachment, or else zeros. */
lap_target_size lap_target_size_of(const lap_frame *frame, const gpulap_span *span);

/* Zero it, and set the counters' allocator and `sees_all`. */
typedef struct lap_row_labels {
    lap_label_counters counters;
    lap_index label_index, name_index;
    LAP_ARRAY(struct lap_known_label) labels;
    LAP_ARRAY(struct lap_row_name) names;
    LAP_ARRAY(const char *) span_names; /* Of the latest frame. Equal names share one pointer. */
} lap_row_labels;

/* These two return false when out of memory, and the frame's spans then have no names. First the
 * labels are noted, which may change the counters' verdicts. Then the spans are named. */
bool lap_note_labels(lap_row_labels *labels, const lap_frame *frame);
bool lap_name_spans(lap_row_labels *labels, const lap_frame *frame);

/* What an earlier name is by today's verdicts. NULL when out of memory. */
const char *lap_renew_name(lap_row_labels *labels, const char *name);

void lap_row_labels_free(lap_row_labels *labels);

#endif
