#include "pace/clock.h"

#include "base/memory.h"
#include "base/platform.h"

static int64_t now(void *unused) {
    (void)unused;
    return lap_now();
}

static void sleep_fully(void *unused, int64_t ns) {
    (void)unused;
    /* A signal cuts a sleep short. */
    for (int64_t until_ns = lap_now() + ns; ns > 0; ns = until_ns - lap_now())
        lap_sleep(ns);
}

static int64_t frozen(void *unused) {
    (void)unused;
    return gpulap_frozen_ns();
}

const gpulap_frame_clock lap_system_clock = {.now = now, .sleep = sleep_fully, .frozen = frozen};

lap_mark lap_mark_now(const gpulap_frame_clock *clock) {
    int64_t at_ns = clock->now(clock->user);
    return (lap_mark){at_ns, clock->frozen(clock->user)};
}

int64_t lap_unfrozen_ns(lap_mark from, lap_mark to) {
    int64_t rise_ns = LAP_MAX(to.frozen_ns - from.frozen_ns, 0);
    return LAP_MAX(to.at_ns - from.at_ns - rise_ns, 0);
}
