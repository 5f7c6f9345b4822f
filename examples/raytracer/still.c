#include "still.h"

#include "message.h"

#include <inttypes.h>

static const char LABEL[] = "picture";

typedef struct still {
    stage *set;
    gpulap_profiler *profiler;
    camera view;
    bool healthy;
} still;

static bool submit_rows(void *user, const gpulap_slice *slice) {
    still *picture = user;
    picture->healthy = (!picture->set->gpu.errors || FAIL("stopped by a WebGPU error")) &&
                       tracer_submit_rows(picture->set->rays, picture->profiler, &picture->view,
                                          slice->first, slice->count);
    return picture->healthy;
}

static void describe(uint32_t frames, const gpulap_pacer_stats *last) {
    say("Added up %u frame%s. The last took %" PRIu64 " slice%s, and the next would have %u rows.",
        frames, frames == 1 ? "" : "s", last->slices, last->slices == 1 ? "" : "s", last->size);
    if (last->timed && !last->timed_on_cpu)
        say("Slices took %.2f ms at the median, and %.2f ms at most.",
            (double)last->p50_ns / GPULAP_MILLISECOND, (double)last->max_ns / GPULAP_MILLISECOND);
}

bool still_draw(stage *set, uint32_t frames, gpulap_profiler *profiler, gpulap_pace *pace,
                const volatile sig_atomic_t *interrupted) {
    gpulap_error error;
    gpulap_pacer *pacer =
        gpulap_pacer_create(&(gpulap_pacer_options){.profiler = profiler, .pace = pace}, &error);
    if (!pacer)
        return FAIL("%s", error.message);
    still picture = {set, profiler, orbit_camera(&set->path, 0), true};
    gpulap_heavy_work work = {.label = LABEL,
                              .total = set->size.height,
                              .step = TRACER_ROW_STEP,
                              .submit = submit_rows,
                              .user = &picture};
    uint32_t drawn = 0;
    bool healthy;
    do
        healthy =
            (gpulap_pacer_run(pacer, &work, &error) == GPULAP_OK || FAIL("%s", error.message)) &&
            picture.healthy;
    while (healthy && ++drawn < frames && !*interrupted);
    if (healthy)
        describe(drawn, gpulap_pacer_find(pacer, LABEL));
    gpulap_pacer_destroy(pacer);
    return healthy;
}
