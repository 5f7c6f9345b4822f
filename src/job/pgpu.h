/* A job of pgpu's own queue, and the text in which that passes times. */
#ifndef LAP_JOB_PGPU_H
#define LAP_JOB_PGPU_H

#include <gpulap/frame.h>

/* Decimal milliseconds, with any space around them, whatever the locale. GPULAP_NO_TIME for NULL,
 * or for what is malformed, negative or not finite. */
int64_t lap_parse_milliseconds(const char *text);

/* 0 unless the file holds a time. */
int64_t lap_read_frozen_file(const char *path);

/* Runs pgpu turn from the PATH, and waits for it. Its output and any failure are ignored. */
void lap_pgpu_turn(int64_t work_ns, int64_t longest_ns);

#endif
