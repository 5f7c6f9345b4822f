/* The preloaded library's view of the dynamic loader. */
#ifndef LAP_LOADER_H
#define LAP_LOADER_H

#include "capture/binding.h"

#include <limits.h>

/* The function that this library displaces, such as the C library's exit. */
lap_function lap_displaced(const char *name);

typedef struct lap_loaded_object {
    size_t to_skip;
    char path[PATH_MAX];
} lap_loaded_object;

/* The program is 0. False past the last. */
bool lap_find_loaded(size_t index, lap_loaded_object *object);

/* For gpulap/dawn.h. Takes the way to find the functions of a Dawn, and gives the way to find their
 * stand-ins, or NULL if the table is to be left alone. */
GPULAP_API WGPUProcGetProcAddress gpulap_capture_procs(WGPUProcGetProcAddress theirs);

/* Gives the function that is to answer a call of dlsym. */
lap_function lap_route_dlsym(void *library, const char *name);

#endif
