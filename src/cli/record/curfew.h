/* For gpulap bench: ends each program once its frames are recorded, so that the command goes on to
 * its next one. */
#ifndef LAP_RECORD_CURFEW_H
#define LAP_RECORD_CURFEW_H

#include "cli/record/channels.h"

/* Starts zeroed. */
typedef struct lap_curfew {
    struct {
        pid_t process; /* 0 for a free place. */
        int64_t since_ns;
    } told[64];
    int64_t latest_ns; /* When one was last told, or still had a device; 0 if none has been. */
    off_t notes_bytes; /* Then. Each program that starts adds to the notes. */
} lap_curfew;

/* Call it after each collection. */
void lap_keep_curfew(lap_curfew *curfew, lap_channels *channels, lap_window window);

/* Whether the command's status, as waitpid gives it, says only that a program was ended. */
bool lap_curfew_explains(const lap_curfew *curfew, const lap_channels *channels, int status);

#endif
