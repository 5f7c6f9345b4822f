/* A frame clock, and time on it that leaves out freezes. */
#ifndef LAP_PACE_CLOCK_H
#define LAP_PACE_CLOCK_H

#include <gpulap/pace.h>

/* It has no turn: one that drains only when it must needs more than a clock's arguments. */
extern const gpulap_frame_clock lap_system_clock;

typedef struct lap_mark {
    int64_t at_ns, frozen_ns;
} lap_mark;

lap_mark lap_mark_now(const gpulap_frame_clock *clock);
int64_t lap_unfrozen_ns(lap_mark from, lap_mark to);

#endif
