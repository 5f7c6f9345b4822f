#include "loop.h"

#include "message.h"
#include "options.h"
#include "show.h"
#include "still.h"

#include <signal.h>

enum {
    FLUSH_SECONDS = 120 /* A software device can take this long over two large frames. */
};

typedef struct loop {
    show shown;
    gpulap_pace *pace;
    bool pace_due; /* The last frame is paced within the next one's wait. */
} loop;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    (void)number;
    interrupted = 1;
}

void loop_catch_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
}

static bool wait_for_turn(const loop *run) {
    gpulap_work work;
    do
        work = gpulap_wait(gpulap_profiler_completion(run->shown.profiler),
                           show_next_turn(&run->shown), 100 * GPULAP_MILLISECOND);
    while (work == GPULAP_WORK_PENDING && !interrupted);
    return work == GPULAP_WORK_DONE || work == GPULAP_WORK_PENDING || FAIL("the device was lost");
}

static bool try_frame(loop *run) {
    gpulap_profiler *profiler = run->shown.profiler;
    gpulap_cpu_scope waiting = gpulap_begin_cpu(profiler, "wait");
    if (run->pace_due)
        gpulap_pace_after(run->pace, GPULAP_NO_TIME);
    run->pace_due = false;
    image target;
    if (!wait_for_turn(run) || !show_acquire(run->shown.set, &target))
        return false;
    /* A scope that is never ended leaves no trace, so a skipped frame is not recorded. */
    if (!target.view)
        return true;
    gpulap_end_activity(profiler, waiting, GPULAP_ACTIVITY_WAIT);

    run->pace_due = true;
    return show_draw(&run->shown, &target);
}

static void on_log(void *unused, const char *message) {
    (void)unused;
    complain("%s", message);
}

static bool draw_frames(loop *run, uint32_t limit) {
    bool healthy = true;
    while (healthy && !interrupted && (limit == 0 || run->shown.frames < limit) &&
           (!stage_has_window(run->shown.set) || window_poll(&run->shown.set->pane)))
        healthy = try_frame(run);
    return healthy && (run->shown.frames > 0 || FAIL("stopped before the first frame"));
}

bool loop_run(stage *set, const options *chosen, const char *recording) {
    gpulap_options settings = {.recording = recording,
                               .detail = chosen->detail,
                               .fence_wait = chosen->detail == GPULAP_DETAIL_FENCE,
                               .logger.write = on_log};
    gpulap_error error;
    gpulap_profiler *profiler = gpulap_create(set->gpu.adapter, set->gpu.device, &settings, &error);
    if (!profiler)
        return FAIL("%s", error.message);

    loop run = {.shown = show_begin(set, profiler)};
    /* Nobody watches a headless run, so it has no cap: a GPU that idles slows its clock. */
    gpulap_pace_options pacing = {.fps = stage_has_window(set) ? 0 : -1, .profiler = profiler};
    run.pace = gpulap_pace_create(&pacing, &error);
    bool healthy =
        (run.pace || FAIL("%s", error.message)) &&
        (chosen->still ? still_draw(set, chosen->frames, profiler, run.pace, &interrupted)
                       : draw_frames(&run, chosen->frames));
    gpulap_pace_finish(run.pace, healthy);

    gpulap_status status = gpulap_destroy(profiler, FLUSH_SECONDS * GPULAP_SECOND);
    if (status != GPULAP_OK)
        return FAIL("cannot finish the recording %s: %s", recording, gpulap_status_text(status));
    return healthy;
}
