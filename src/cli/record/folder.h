/* The temporary folder through which watched programs reach gpulap record. */
#ifndef LAP_RECORD_FOLDER_H
#define LAP_RECORD_FOLDER_H

#include "channel/settings.h"
#include "cli/record/paths.h"

/* A gpulap that was built without Vulkan's headers has none. */
bool lap_has_layer(void);

/* Makes it, and sets the environment for programs to find it, the capture library and the layer.
 * Complains on failure, leaving nothing. */
bool lap_make_folder(char folder[PATH_MAX], const lap_settings *settings);

void lap_remove_folder(const char *folder);

#endif
