/* The one device that an instance of the timing module watches. */
#ifndef LAP_WEB_WATCHING_H
#define LAP_WEB_WATCHING_H

#include "profiler/hooks.h"
#include "watch/framing.h"

extern gpulap_profiler *lap_web_profiler;

lap_framing *lap_web_framing(void);

static inline lap_label lap_whole_label(const char *text) {
    return (lap_label){text, SIZE_MAX};
}

#endif
