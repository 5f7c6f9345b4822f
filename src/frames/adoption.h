/* How the library, in a program that times itself, takes a device over from gpulap record. */
#ifndef LAP_ADOPTION_H
#define LAP_ADOPTION_H

#include "frames/sink.h"

/* The library, the capture library and the command pass structs to each other, and may have been
 * built apart. The suffix rises whenever those structs change. */
#define LAP_BUILD GPULAP_VERSION "+6"
_Static_assert(sizeof(void *) != 8 ||
                   sizeof(lap_frame) + sizeof(gpulap_info) + sizeof(gpulap_span) == 744,
               "the structs changed: raise the suffix of LAP_BUILD, and then this size");

/* The capture library defines it. It stops timing the device and, if the builds agree, returns true
 * and a sink for the caller's frames. */
GPULAP_API bool gpulap_capture_adopt(void *device, const char *build, lap_sink *sink);

#endif
