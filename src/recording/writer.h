/* Hands frames to a thread that writes them, so that a slow disk cannot slow the program. */
#ifndef LAP_RECORDING_WRITER_H
#define LAP_RECORDING_WRITER_H

#include "timeline/frame.h"

#include <gpulap/summary.h>

typedef struct lap_writer lap_writer;

/* The allocator, and every name that reaches the writer, must outlive it. */
lap_writer *lap_writer_open(const char *path, const gpulap_info *info,
                            const gpulap_allocator *allocator, gpulap_error *error);

/* Copies the frame, or counts it as skipped if the backlog is full. One thread at a time. */
void lap_writer_add(lap_writer *writer, const lap_frame *frame, const gpulap_info *info);

/* Blocks until all is written, and frees the writer. Unless the recording is whole and at its
 * path, the result has a message for the user. */
gpulap_error lap_writer_close(lap_writer *writer, const gpulap_info *info);

#endif
