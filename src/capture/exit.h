/* Reads the last frames of a program that exits with devices still open. */
#ifndef LAP_EXIT_H
#define LAP_EXIT_H

/* Call before any exit handler runs: a driver's own leave it unfit for use, and it may add them at
 * any time. It takes a few seconds at most, and only the first call does anything. */
void lap_flush_devices(void);

#endif
