/* The variables by which a program, and all that it starts, come to be watched. */
#ifndef LAP_RECORD_ENVIRONMENT_H
#define LAP_RECORD_ENVIRONMENT_H

#include "channel/settings.h"

/* Sets them in this process, keeping what the user has put in them. `libraries` is the folder that
 * holds the capture library and the layer; its path has no space, colon or dollar sign. Returns
 * false when out of memory. */
bool lap_set_environment(const char *folder, const char *libraries, lap_watched_api api);

#endif
