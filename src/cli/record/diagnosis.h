/* Reads the notes that watched programs left. */
#ifndef LAP_RECORD_DIAGNOSIS_H
#define LAP_RECORD_DIAGNOSIS_H

#include "channel/settings.h"

/* Marks the recording incomplete if a program's WebGPU got past both the hooks and the layer. */
void lap_find_unwatched(const char *folder);

/* Prints their messages on standard error and, if nothing was captured, why and what to do.
 * Returns whether any of them made a device. */
bool lap_explain(const char *folder, lap_watched_api api, bool captured, bool failed);

#endif
