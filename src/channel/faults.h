/* A device's errors and its loss, in a small shared file of their own. So they reach gpulap record
 * even if no frame follows them, or the program aborts at once. */
#ifndef LAP_CHANNEL_FAULTS_H
#define LAP_CHANNEL_FAULTS_H

#include "watch/error_tally.h"

#define LAP_FAULTS_PREFIX "faults-"

typedef struct lap_faults {
    char name[sizeof LAP_FAULTS_PREFIX "XXXXXX"]; /* Of the file. */
    lap_error_tally errors;
    _Atomic bool lost;
    bool aborts_unheard; /* An error that no scope catches ends the program, and is not counted. */
} lap_faults;

/* Counts an error, and keeps the part of the first's message that names its cause. Any thread. */
void lap_add_error(lap_faults *faults, bool of_memory, const char *message);

#endif
