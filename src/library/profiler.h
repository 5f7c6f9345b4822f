/* The profiler that a program makes: the bare one, with the sinks that the public calls read. */
#ifndef LAP_LIBRARY_PROFILER_H
#define LAP_LIBRARY_PROFILER_H

#include "library/feed.h"
#include "library/inspector.h"
#include "profiler/profiler.h"
#include "recording/writer.h"

typedef struct lap_library_profiler {
    gpulap_profiler bare;
    gpulap_inspector inspector;
    lap_feed *feed;     /* Under the inspector's lock. NULL until the panels' data is asked for. */
    lap_writer *writer; /* NULL without a recording. */
} lap_library_profiler;

/* Owns the backend from here on, even on failure. gpulap_destroy frees the result. */
gpulap_profiler *lap_library_create(lap_backend *backend, gpulap_options options,
                                    gpulap_error *error);

/* For one that was made so. NULL if it is NULL, or was inherited through a fork. */
static inline lap_library_profiler *lap_library_of(gpulap_profiler *profiler) {
    return (lap_library_profiler *)LAP_OWN(profiler);
}

#endif
