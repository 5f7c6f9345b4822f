/* The temporary folder through which watched programs reach gpulap record. */
#ifndef LAP_RECORD_FOLDER_H
#define LAP_RECORD_FOLDER_H

#include "capture/settings.h"

#include <limits.h>

typedef struct lap_path {
    char text[PATH_MAX + 300];
} lap_path;

lap_path lap_path_in(const char *folder, const char *name);

/* Makes it, and sets the environment for programs to find it and the capture library. Complains on
 * failure, leaving nothing. */
bool lap_make_folder(char folder[PATH_MAX], const lap_settings *settings);

void lap_remove_folder(const char *folder);

#endif
