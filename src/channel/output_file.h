/* A program's side of a checking run of gpulap bench. Any thread. */
#ifndef LAP_CHANNEL_OUTPUT_FILE_H
#define LAP_CHANNEL_OUTPUT_FILE_H

#include "outputs/writer.h"

/* False outside a checking run, where a front end must do none of the work of capturing outputs. */
bool lap_session_checks_outputs(void);

/* A writer for one more device, which the caller owns. NULL outside a checking run, or on failure.
 */
lap_output_writer *lap_session_open_outputs(void);

#endif
