/* A later release may write spans of a kind that this one does not know. They are skipped, but they
 * count among their frame's spans, so the indexes in the others must be mended. An event that
 * someone added may look like one too, so it is the frame's count that tells which were spans. */
#ifndef LAP_READER_UNKNOWN_SPANS_H
#define LAP_READER_UNKNOWN_SPANS_H

#include "reader/members.h"

/* Starts empty when zeroed. */
typedef struct lap_unknown_spans {
    LAP_ARRAY(struct lap_unknown_event) events; /* In the open frame, those that may be spans. */
    LAP_ARRAY(struct lap_listed_span) listed;
} lap_unknown_spans;

/* Takes any event of an unknown category, and the frame as far as it has been read. */
void lap_note_unknown_event(lap_unknown_spans *unknown, const lap_members *in,
                            const lap_frame *frame);

/* At the frame's own event, which gives its number of spans. A child of a skipped span goes to the
 * nearest known span around it, and a graph's run in a skipped span is dropped. */
void lap_skip_unknown_spans(lap_unknown_spans *unknown, const lap_members *in, lap_frame *frame);

void lap_unknown_spans_free(lap_unknown_spans *unknown);

#endif
