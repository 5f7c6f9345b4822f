/* The GPU times of the last frames delivered, for those who pace the program by them. */
#ifndef LAP_RECENT_H
#define LAP_RECENT_H

#include "base/platform.h"
#include "frames/sink.h"

enum {
    LAP_RECENT_FRAMES = 256
};

typedef struct lap_recent_frame {
    uint64_t number;
    int64_t work_ns;
} lap_recent_frame;

typedef struct lap_recent {
    lap_mutex mutex;
    lap_recent_frame frames[LAP_RECENT_FRAMES];
} lap_recent;

/* The numbers of some frames, from `begin` up to but not `end`. */
typedef struct lap_frame_range {
    uint64_t begin, end;
} lap_frame_range;

lap_sink lap_recent_sink(lap_recent *recent);

/* Their passes added up, or GPULAP_NO_TIME unless each was timed. */
int64_t lap_recent_work(lap_recent *recent, lap_frame_range frames);

#endif
