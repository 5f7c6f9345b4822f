/* A program's side of a checking run of gpulap bench. Any thread. */
#ifndef LAP_CHANNEL_OUTPUT_FILE_H
#define LAP_CHANNEL_OUTPUT_FILE_H

#include "frames/sink.h"
#include "outputs/writer.h"

/* False outside a checking run, where a front end must do none of the work of capturing outputs. */
bool lap_session_checks_outputs(void);

/* A writer for one more device, which the caller owns. It has been told of the session's edits.
 * NULL outside a checking run, or on failure.
 */
lap_output_writer *lap_session_open_outputs(void);

/* A program that times itself also ends its own frames. In a checking run, the first function makes
 * that program's channel count them for the second. */
void lap_count_own_frames(lap_sink *channel);
uint64_t lap_own_frames(void);

#endif
