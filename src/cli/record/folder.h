/* The temporary folder through which watched programs reach gpulap record. */
#ifndef LAP_RECORD_FOLDER_H
#define LAP_RECORD_FOLDER_H

#include "channel/settings.h"

#include <limits.h>

#define LAP_PRELOAD_PATH "lib/gpulap/libgpulap-preload.so"

typedef struct lap_folder_path {
    char text[PATH_MAX + 300];
} lap_folder_path;

lap_folder_path lap_path_in(const char *folder, const char *name);
bool lap_write_file(lap_folder_path path, const void *bytes, size_t count);

/* Makes it, and sets the environment for programs to find it and the capture library. Complains on
 * failure, leaving nothing. */
bool lap_make_folder(char folder[PATH_MAX], const lap_settings *settings);

void lap_remove_folder(const char *folder);

#endif
