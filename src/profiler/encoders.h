/* Finds the batch of an encoder or command buffer that has not been submitted, with no shared
 * lock. It holds a reference to each, or a dropped one's address could come back as another's. */
#ifndef LAP_ENCODERS_H
#define LAP_ENCODERS_H

#include "base/platform.h"
#include "profiler/batch.h"

enum {
    LAP_MAX_ENCODERS = 1024
};

typedef struct lap_encoder_entry {
    lap_mutex mutex; /* Contended only by the search for abandoned encoders. */
    lap_batch *batch;
    uint64_t used_in_frame;
    char apart[64]; /* From the cache lines of other threads' entries. */
} lap_encoder_entry;

typedef struct lap_encoders {
    _Atomic(void *) handles[LAP_MAX_ENCODERS];
    _Atomic size_t extent; /* No entry from here on is in use. */
    _Atomic uint64_t swept_in_frame;
    lap_encoder_entry entries[LAP_MAX_ENCODERS];
} lap_encoders;

void lap_encoders_init(lap_encoders *encoders);
void lap_encoders_free(lap_encoders *encoders);

/* None of the rest may be called with the profiler's lock. */

/* A locked entry, or NULL. Adding gives a new entry a batch with no spans. The type
 * counts, since Emscripten numbers encoders and command buffers separately. */
lap_encoder_entry *lap_find_entry(gpulap_profiler *profiler, lap_object type, void *handle);
lap_encoder_entry *lap_add_entry(gpulap_profiler *profiler, void *encoder);

/* Each of these unlocks the entry. Removing it hands its batch to the caller. */
void lap_rekey_entry(gpulap_profiler *profiler, lap_encoder_entry *entry, void *commands);
lap_batch *lap_remove_entry(gpulap_profiler *profiler, lap_encoder_entry *entry);

/* Gives up on all entries or, once in each frame, on those that are idle and too many. */
void lap_abandon_entries(gpulap_profiler *profiler, bool all);

#endif
