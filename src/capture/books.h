/* Where capture writes down what a program makes. Its objects can outlast a device's profiler, and
 * the gpulap library can take a device over, so none of this is the profiler's. Any thread. */
#ifndef LAP_CAPTURE_BOOKS_H
#define LAP_CAPTURE_BOOKS_H

#include "frames/ledger.h"

/* The process's. Capture's workloads point into it, and into no other. */
lap_catalog *lap_shared_catalog(void);

/* For a new device. It is never freed. */
void lap_open_ledger(lap_ledger *ledger);

#endif
