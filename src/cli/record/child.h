/* The program that gpulap record runs. Signals sent to the command alone are passed on to it. */
#ifndef LAP_RECORD_CHILD_H
#define LAP_RECORD_CHILD_H

#include "queue/witness.h"

#include <stdint.h>

typedef struct lap_child {
    pid_t process;
    sigset_t watched;
    lap_witness witness;
    bool suspending; /* The command was asked to stop for now, as by Ctrl-Z. */
    bool passed_stop_on;
    int64_t told_to_end_ns; /* When the command first got SIGTERM, or 0. */
    int status;             /* As waitpid gives it, once it has ended. */
} lap_child;

/* Returns 0, or complains and returns the exit status that a shell would. */
int lap_start_child(lap_child *child, char **command);

/* Waits up to this long. Returns whether it has ended. */
bool lap_child_ended(lap_child *child, int64_t timeout_ns);

/* Stops the command, as it was asked to, and returns when it is continued. */
void lap_suspend(const lap_child *child);

/* Lets signals end the command again. */
void lap_stop_passing_signals(lap_child *child);

/* Returns its exit status, or dies of the signal that it died of. */
int lap_end_like_child(const lap_child *child);

#endif
