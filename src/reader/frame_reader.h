/* Reads a frame from its events: its spans and counters, and last its own. */
#ifndef LAP_READER_FRAME_READER_H
#define LAP_READER_FRAME_READER_H

#include "reader/members.h"
#include "reader/reader.h"
#include "reader/unknown_spans.h"
#include "reader/work_reader.h"

/* Starts empty when zeroed, but for the first two, and the entries' catalog. */
typedef struct lap_frame_reader {
    lap_names *names;
    bool with_begins;
    lap_entry_reader entries;
    lap_frame frame; /* As far as it has been read. */
    LAP_ARRAY(uint16_t) depths;
    lap_unknown_spans unknown;
} lap_frame_reader;

void lap_read_span(lap_frame_reader *reader, const lap_members *in, gpulap_kind kind);
void lap_read_counter(lap_frame_reader *reader, const lap_members *in);

/* The frame is then whole, unless the reading has failed. Empty it before the next. */
void lap_read_frame(lap_frame_reader *reader, const lap_members *in, lap_part *part);
void lap_empty_frame_reader(lap_frame_reader *reader);

/* The most spans that the frame can have had so far. An index of one must be below this. */
static inline size_t lap_spans_listed(const lap_frame_reader *reader) {
    return reader->frame.spans.count + reader->unknown.events.count;
}

void lap_frame_reader_free(lap_frame_reader *reader);

#endif
