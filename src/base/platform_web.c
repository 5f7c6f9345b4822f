/* A browser, where nothing blocks and no thread is started. */
#include "base/platform.h"

#include <emscripten/emscripten.h>
#include <gpulap/base.h>

int64_t lap_now(void) {
    return (int64_t)(emscripten_get_now() * (double)GPULAP_MILLISECOND + 0.5);
}

int64_t lap_now_step(void) {
    /* For a clock that stands still, as a page's own test clock can. */
    int64_t step = GPULAP_MILLISECOND, last = lap_now();
    for (int reads = 0, steps = 0; reads < 1000000 && steps < 3; reads++) {
        int64_t now = lap_now();
        if (now > last && (steps++ == 0 || now - last < step))
            step = now - last;
        last = now;
    }
    return step;
}

/* Every call that would come here is refused first. */
void lap_sleep(int64_t ns) {
    (void)ns;
}

bool lap_worker_start(lap_worker *worker, int64_t interval_ns, void (*work)(void *, bool),
                      void *user) {
    *worker = (lap_worker){.interval_ns = interval_ns, .work = work, .user = user};
    work(user, false);
    return true;
}

void lap_worker_stop(lap_worker *worker) {
    worker->work(worker->user, true);
}
