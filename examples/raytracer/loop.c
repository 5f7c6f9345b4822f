#include "loop.h"

#include "message.h"
#include "options.h"
#include "still.h"

#include <signal.h>
#include <time.h>

enum {
    FRAMES_IN_FLIGHT = 2,
    FLUSH_SECONDS = 120 /* A software device can take this long over two large frames. */
};

static const double READOUT_SECONDS = 0.25; /* Any faster, and the digits cannot be read. */
static const double SWING_RADIANS = 0.45, SWING_SECONDS = 24;

typedef struct loop {
    stage *set;
    gpulap_profiler *profiler;
    gpulap_pace *pace;
    bool pace_due; /* The last frame is paced within the next one's wait. */
    gpulap_ticket tickets[FRAMES_IN_FLIGHT];
    uint64_t frames;
    double began, readout_due;
    readout words;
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

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The CPU prepares one frame while the GPU draws another, and runs no further ahead. */
static bool wait_for_turn(const loop *run) {
    gpulap_work work;
    do
        work = gpulap_wait(gpulap_profiler_completion(run->profiler),
                           run->tickets[run->frames % FRAMES_IN_FLIGHT], 100 * GPULAP_MILLISECOND);
    while (work == GPULAP_WORK_PENDING && !interrupted);
    return work == GPULAP_WORK_DONE || work == GPULAP_WORK_PENDING || FAIL("the device was lost");
}

/* Leaves the target empty when the window cannot be drawn on just now. */
static bool acquire_target(stage *set, image *target) {
    *target = set->offscreen;
    if (!stage_has_window(set))
        return true;
    extent size = window_size(&set->pane);
    if (size.width == 0)
        return true;
    bool resized = size.width != set->size.width || size.height != set->size.height;
    return (!resized || stage_resize(set, size)) && window_acquire(&set->pane, size, target);
}

static void refresh_readout(loop *run, double now) {
    if (now < run->readout_due)
        return;
    run->readout_due = now + READOUT_SECONDS;
    stage *set = run->set;
    run->words = readout_of(gpulap_live(run->profiler), set->gpu.name, set->gpu.software);
    if (stage_has_window(set))
        window_set_title(&set->pane, &run->words);
}

static bool submit_frame(loop *run, const image *target) {
    stage *set = run->set;
    double now = seconds_now();
    refresh_readout(run, now);
    /* Without a window the camera stands still, so the frames add up to one clean picture. */
    bool moving = stage_has_window(set);
    double swing = moving ? SWING_RADIANS * sin(2 * PI * (now - run->began) / SWING_SECONDS) : 0;
    camera view = orbit_camera(&set->path, (float)swing);
    bool submitted = tracer_submit(set->rays, run->profiler, &view, moving) &&
                     display_submit(&set->screen, run->profiler, target, &run->words);
    run->tickets[run->frames % FRAMES_IN_FLIGHT] =
        gpulap_take_ticket(gpulap_profiler_completion(run->profiler));
    return submitted;
}

static bool try_frame(loop *run) {
    gpulap_profiler *profiler = run->profiler;
    gpulap_cpu_scope waiting = gpulap_begin_cpu(profiler, "wait");
    if (run->pace_due)
        gpulap_pace_after(run->pace, GPULAP_NO_TIME);
    run->pace_due = false;
    image target;
    if (!wait_for_turn(run) || !acquire_target(run->set, &target))
        return false;
    /* A scope that is never ended leaves no trace, so a skipped frame is not recorded. */
    if (!target.view)
        return true;
    gpulap_end_activity(profiler, waiting, GPULAP_ACTIVITY_WAIT);

    gpulap_cpu_scope encoding = gpulap_begin_cpu(profiler, "encode and submit");
    bool submitted = submit_frame(run, &target);
    gpulap_end_cpu(profiler, encoding);

    if (stage_has_window(run->set)) {
        gpulap_cpu_scope presenting = gpulap_begin_cpu(profiler, "present");
        window_present(&run->set->pane, &target);
        gpulap_end_activity(profiler, presenting, GPULAP_ACTIVITY_WAIT);
    }
    gpulap_end_frame(profiler);
    run->frames++;
    run->pace_due = true;
    return submitted && (!run->set->gpu.errors || FAIL("stopped by a WebGPU error"));
}

static void on_log(void *unused, const char *message) {
    (void)unused;
    complain("%s", message);
}

static bool draw_frames(loop *run, uint32_t limit) {
    bool healthy = true;
    while (healthy && !interrupted && (limit == 0 || run->frames < limit) &&
           (!stage_has_window(run->set) || window_poll(&run->set->pane)))
        healthy = try_frame(run);
    return healthy && (run->frames > 0 || FAIL("stopped before the first frame"));
}

bool loop_run(stage *set, const options *chosen, const char *recording) {
    gpulap_options settings = {.recording = recording,
                               .detail = chosen->detail,
                               .fence_wait = chosen->detail == GPULAP_DETAIL_FENCE,
                               .logger.write = on_log};
    gpulap_error error;
    loop run = {.set = set,
                .profiler = gpulap_create(set->gpu.adapter, set->gpu.device, &settings, &error),
                .began = seconds_now()};
    if (!run.profiler)
        return FAIL("%s", error.message);

    /* Nobody watches a headless run, so it has no cap: a GPU that idles slows its clock. */
    gpulap_pace_options pacing = {.fps = stage_has_window(set) ? 0 : -1, .profiler = run.profiler};
    run.pace = gpulap_pace_create(&pacing, &error);
    bool healthy =
        (run.pace || FAIL("%s", error.message)) &&
        (chosen->still ? still_draw(set, chosen->frames, run.profiler, run.pace, &interrupted)
                       : draw_frames(&run, chosen->frames));
    gpulap_pace_finish(run.pace, healthy);

    gpulap_status status = gpulap_destroy(run.profiler, FLUSH_SECONDS * GPULAP_SECOND);
    if (status != GPULAP_OK)
        return FAIL("cannot finish the recording %s: %s", recording, gpulap_status_text(status));
    return healthy;
}
