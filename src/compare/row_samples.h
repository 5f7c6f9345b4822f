/* Gives each of one device's rows its scope, and that scope its sample. */
#ifndef LAP_COMPARE_ROW_SAMPLES_H
#define LAP_COMPARE_ROW_SAMPLES_H

#include "compare/tracks.h"
#include "reader/reader.h"

/* After the last frame. Their scopes go under `root`. `frames` counts those that were not tracked
 * too. False, with the cause in *error, on failure. */
bool lap_sample_rows(lap_inspector *inspector, lap_tracks *tracks, const lap_part *about,
                     uint64_t frames, uint32_t root, lap_evidence *evidence, lap_run *run,
                     gpulap_error *error);

#endif
