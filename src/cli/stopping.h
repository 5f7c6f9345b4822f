/* Ctrl-Z, for a command that keeps SIGTSTP blocked so as to pass it on. */
#ifndef LAP_CLI_STOPPING_H
#define LAP_CLI_STOPPING_H

#include <signal.h>

/* Returns when the process is continued. */
static inline void lap_stop_self(void) {
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    sigprocmask(SIG_BLOCK, &stop, NULL);
}

#endif
