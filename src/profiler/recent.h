/* The GPU times of the last frames delivered, for those who pace the program by them. */
#ifndef LAP_RECENT_H
#define LAP_RECENT_H

#include <gpulap/profiler.h>

enum {
    LAP_RECENT_FRAMES = 256
};

typedef struct lap_recent_frame {
    uint64_t number;
    int64_t work_ns;
} lap_recent_frame;

/* The numbers of some frames, from `begin` up to but not `end`. */
typedef struct lap_frame_range {
    uint64_t begin, end;
} lap_frame_range;

/* Needs the inspector's lock. */
void lap_keep_recent(gpulap_profiler *profiler, const gpulap_frame *frame);

uint64_t lap_frames_ended(const gpulap_profiler *profiler);

/* Whether each frame before `end` is delivered, or never will be. */
bool lap_frames_settled(gpulap_profiler *profiler, uint64_t end);

/* Blocks until they are, as gpulap_flush does for all. */
gpulap_status lap_flush_until(gpulap_profiler *profiler, uint64_t end, int64_t timeout_ns);

/* Their passes added up, or GPULAP_NO_TIME unless each was timed. */
int64_t lap_recent_work(gpulap_profiler *profiler, lap_frame_range frames);

#endif
