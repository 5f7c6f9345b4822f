/* How a front end sends its last frames while the program exits. */
#ifndef LAP_EXIT_FLUSH_H
#define LAP_EXIT_FLUSH_H

#include <gpulap/base.h>

/* How long a front end waits for work that is pending when its program or its device ends. */
#define LAP_FLUSH_NS (2 * GPULAP_SECOND)

/* Blocks while `flush` runs, which should return by the deadline, on lap_now's clock. It runs on a
 * thread of its own, since exit may have been called from a callback or a signal handler, with
 * locks held. If it overstays, that thread is left behind, and later calls do nothing. */
void lap_flush_for_exit(void (*flush)(int64_t deadline_ns));

#endif
