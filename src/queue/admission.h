/* A process in a sandbox cannot see whether it is within the job that it waits for. That job's
 * wrapper can, since the kernel gives it a notice's pid in its own namespace. So the waiter asks,
 * on whichever the two may share: the card, and the table. */
#ifndef LAP_QUEUE_ADMISSION_H
#define LAP_QUEUE_ADMISSION_H

#include "queue/processes.h"
#include "queue/queue.h"

/* Zeroed at first. */
typedef struct lap_admission {
    lap_processes ancestors;
    bool asking;
    bool is_named; /* A holder's notice on the table shows its pid. */
    bool admitting;
} lap_admission;

/* For a waiter, each time that it looks. The second is for when its wait is over, however it ends.
 */
bool lap_is_admitted(lap_admission *admission, const lap_queue *queue);
void lap_stop_asking(lap_admission *admission, const lap_queue *queue);

/* For a holder, each time that it looks. */
void lap_admit_descendants(lap_admission *admission, const lap_queue *queue, pid_t keeper);

#endif
