/* Reads a recording back as frames. Only the command links it. */
#ifndef LAP_READER_READER_H
#define LAP_READER_READER_H

#include "base/names.h"
#include "timeline/frame.h"
#include "timeline/renames.h"

#include <gpulap/summary.h>
#include <stdio.h>

/* One device of one program. */
typedef struct lap_part {
    gpulap_info info;
    const char *program; /* Empty unless gpulap record wrote it. */
    bool complete;
    uint64_t next_frame;
} lap_part;

/* What is kept of a recording once its frames have been handed over. */
typedef struct lap_recording {
    LAP_ARRAY(lap_part) parts; /* At least one. */
    lap_names names, device_names;
    lap_catalog catalog;
    int64_t exit_status, exit_signal; /* Of the program under gpulap record; else 0. */
} lap_recording;

/* The frame lasts for the call. It holds no ticks, and its begin times may be LAP_NO_BEGIN. To end
 * the reading, fill in the error that it was given. */
typedef void (*lap_frame_handler)(void *user, size_t part, const lap_frame *frame);

/* Hands over each whole frame, in order. wgpu-profiler's trace has none: each outermost scope comes
 * with those inside it, as a "frame" whose reason is GPULAP_REASON_NO_FRAMES. NULL, with the cause
 * in *error, if the file is not a recording or is damaged before its end. Names and entries last
 * until lap_recording_free. */
lap_recording *lap_read_recording(FILE *file, lap_frame_handler handle, void *user,
                                  gpulap_error *error);
/* The same with the begin times, which are slow to read. */
lap_recording *lap_read_timeline(FILE *file, lap_frame_handler handle, void *user,
                                 gpulap_error *error);
/* Either, with the user's rules applied to its labels. */
lap_recording *lap_read_renamed(FILE *file, bool with_begins, lap_renames *renames,
                                lap_frame_handler handle, void *user, gpulap_error *error);
void lap_recording_free(lap_recording *recording);

#endif
