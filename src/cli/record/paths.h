/* Where the files that gpulap record gives its program are. */
#ifndef LAP_CLI_RECORD_PATHS_H
#define LAP_CLI_RECORD_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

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

#endif
