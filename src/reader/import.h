/* Reads the Chrome trace that Rust's wgpu-profiler writes: a complete event for each timed scope,
 * parents first, with a name, a thread and a time and nothing more. Only the command links it. */
#ifndef LAP_READER_IMPORT_H
#define LAP_READER_IMPORT_H

#include "reader/event_stream.h"
#include "reader/reader.h"

typedef struct lap_imported_scope {
    double process, thread, begin_us, length_us;
    int32_t span;
} lap_imported_scope;

/* Idle when zeroed. */
typedef struct lap_import {
    lap_recording *recording;
    lap_frame_handler handle;
    void *user;
    lap_frame tree; /* The latest outermost scope, and those inside it so far. */
    lap_imported_scope open[LAP_MAX_SPAN_DEPTH];
    size_t depth;
} lap_import;

bool lap_is_importable(const lap_event *event);

/* Fills in the recording's one part. */
void lap_begin_import(lap_import *import, lap_recording *recording, lap_frame_handler handle,
                      void *user);
/* Fills in *error on failure. */
void lap_import_event(lap_import *import, const lap_event *event, gpulap_error *error);
/* Hands over what is left, and frees. */
void lap_end_import(lap_import *import);

#endif
