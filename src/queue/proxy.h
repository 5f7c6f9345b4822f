/* A thread that waits in flock for its process. The kernel serves flock's waiters in order, and one
 * that wakes to look at its queue goes to the back, behind programs that never do.
 *
 * A process has one proxy at most, for its first thread to use, with SIGURG blocked. */
#ifndef LAP_QUEUE_PROXY_H
#define LAP_QUEUE_PROXY_H

#include <stdbool.h>

/* It takes an exclusive lock, and then sends SIGURG. */
void lap_start_proxy(int file);

bool lap_has_proxy(void);
bool lap_proxy_is_waiting(void);

/* Blocks until its thread, if any, is gone. A lock that it got stays. */
void lap_dismiss_proxy(void);

#endif
