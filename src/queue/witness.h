/* A command that passes signals on must not pass on one that was sent to its whole process group,
 * and the kernel does not say how a signal was sent. The witness is an idle process in that group:
 * whatever it gets too was not for the command alone. */
#ifndef LAP_QUEUE_WITNESS_H
#define LAP_QUEUE_WITNESS_H

#include <signal.h>
#include <stdbool.h>

typedef struct lap_witness {
    pid_t process; /* 0 if there is none. */
    int socket;
} lap_witness;

/* From a process with one thread. The witness ends with it, if it is not dismissed. */
void lap_call_witness(lap_witness *witness);
void lap_dismiss_witness(lap_witness *witness);

/* What a witness does instead of ending, once its caller and that one's later forks are dead. */
typedef struct lap_will {
    int files[2]; /* It keeps these open until it has done. */
    void (*carry_out)(void *user);
    void *user;
} lap_will;

void lap_call_witness_with_will(lap_witness *witness, lap_will will);

/* To be asked of each signal that the caller takes, and keeps blocked. Blocks for 20 ms if the
 * answer is no. Without a witness, only what a terminal sends is known to be the group's. */
bool lap_group_got_signal(lap_witness *witness, const siginfo_t *signal);

#endif
