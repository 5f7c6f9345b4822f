/* How the library, in a program that times itself, takes a device over from gpulap record. */
#ifndef LAP_ADOPTION_H
#define LAP_ADOPTION_H

#include "frames/ledger.h"
#include "frames/sink.h"

/* The library, the capture library and the command pass structs to each other, and may have been
 * built apart. The suffix rises whenever those structs change. */
#define LAP_BUILD GPULAP_VERSION "+9"
_Static_assert(sizeof(void *) != 8 ||
                   sizeof(lap_frame) + sizeof(gpulap_info) + sizeof(gpulap_span) == 744,
               "the structs changed: raise the suffix of LAP_BUILD, and then this size");

/* Who is told what a pass ran, as that ends. The profiler may have been destroyed by then. */
typedef struct lap_audience {
    void (*hear)(void *profiler, void *encoder, const lap_workload *work);
    void *profiler, *encoder;
} lap_audience;

/* Capture still sees the program's calls, and lends the library what it knows. All of it lasts as
 * long as the process. Its workloads point into a catalog of capture's, which no frame may mix with
 * another. Zeroed, there is none. */
typedef struct lap_informant {
    void *device;
    lap_ledger *ledger;
    /* For a pass that has just begun. The descriptor is a render pass's, or NULL. So is `earlier`,
     * unless the pass goes on with the work of one that was lifted. */
    void (*follow)(void *device, void *pass, const void *descriptor, lap_audience audience,
                   void *earlier);
    void *(*lift)(void *pass); /* Before it ends. Its audience then hears nothing. */
    /* Around some of a pass's work. The result may be NULL, and lasts until the pass's next call.
     */
    void (*begin_stretch)(void *pass);
    const lap_workload *(*end_stretch)(void *pass);
} lap_informant;

_Static_assert(sizeof(void *) != 8 || sizeof(lap_informant) + sizeof(lap_workload) +
                                              sizeof(lap_entry) + sizeof(lap_ledger) -
                                              sizeof(lap_mutex) ==
                                          4464,
               "what capture lends changed: raise the suffix of LAP_BUILD, and then this size");

/* The capture library defines it. It stops timing the device and, if the builds agree, fills in the
 * informant, and returns true and a sink for the caller's frames. */
GPULAP_API bool gpulap_capture_adopt(void *device, const char *build, lap_sink *sink,
                                     lap_informant *informant);

#endif
