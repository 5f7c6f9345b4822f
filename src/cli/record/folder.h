/* The temporary folder through which watched programs reach gpulap record. */
#ifndef LAP_RECORD_FOLDER_H
#define LAP_RECORD_FOLDER_H

#include "channel/settings.h"

#include <limits.h>

#define LAP_LIBRARIES_PATH "lib/gpulap"
/* Within that. The Vulkan loader looks for a folder of this name. */
#define LAP_PRELOAD_FILE "libgpulap-preload.so"
#define LAP_MANIFEST_FOLDER "vulkan/implicit_layer.d"
#define LAP_MANIFEST_FILE "gpulap.json"

#define LAP_PRELOAD_PATH LAP_LIBRARIES_PATH "/" LAP_PRELOAD_FILE

typedef struct lap_folder_path {
    char text[PATH_MAX + 300];
} lap_folder_path;

lap_folder_path lap_path_in(const char *folder, const char *name);
bool lap_write_file(lap_folder_path path, const void *bytes, size_t count);

/* A gpulap that was built without Vulkan's headers has none. */
bool lap_has_layer(void);

/* Makes it, and sets the environment for programs to find it, the capture library and the layer.
 * Complains on failure, leaving nothing. */
bool lap_make_folder(char folder[PATH_MAX], const lap_settings *settings);

void lap_remove_folder(const char *folder);

#endif
