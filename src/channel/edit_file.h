/* The file in which gpulap record hands its programs the edited shaders. */
#ifndef LAP_CHANNEL_EDIT_FILE_H
#define LAP_CHANNEL_EDIT_FILE_H

#include "watch/edits.h"

#define LAP_EDITS_FILE "edits"

/* False, with errno, on failure. */
bool lap_write_edit_file(const char *path, lap_edits edits);

/* The edits last as long as the process. There are none if the file cannot be read. */
lap_edits lap_map_edit_file(int descriptor);

#endif
