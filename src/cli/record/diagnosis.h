/* Reads the notes that watched programs left. */
#ifndef LAP_RECORD_DIAGNOSIS_H
#define LAP_RECORD_DIAGNOSIS_H

#include <stdbool.h>

/* Prints their messages on standard error and, if nothing was captured, why and what to do.
 * Returns whether any of them made a device. */
bool lap_explain(const char *folder, bool captured, bool failed);

#endif
