#include "loop.h"

#include "message.h"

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
    return submitted && (!run->set->gpu.errors || FAIL("stopped by a WebGPU error"));
}

static void on_log(void *unused, const char *message) {
    (void)unused;
    complain("%s", message);
}

bool loop_run(stage *set, uint32_t frame_limit, gpulap_detail detail, const char *recording) {
    gpulap_options settings = {.recording = recording,
                               .detail = detail,
                               .fence_wait = detail == GPULAP_DETAIL_FENCE,
                               .logger.write = on_log};
    gpulap_error error;
    loop run = {.set = set,
                .profiler = gpulap_create(set->gpu.adapter, set->gpu.device, &settings, &error),
                .began = seconds_now()};
    if (!run.profiler)
        return FAIL("%s", error.message);

    bool healthy = true;
    while (healthy && !interrupted && (frame_limit == 0 || run.frames < frame_limit) &&
           (!stage_has_window(set) || window_poll(&set->pane)))
        healthy = try_frame(&run);

    gpulap_status status = gpulap_destroy(run.profiler, FLUSH_SECONDS * GPULAP_SECOND);
    if (status != GPULAP_OK)
        return FAIL("cannot finish the recording %s: %s", recording, gpulap_status_text(status));
    return healthy && (run.frames > 0 || FAIL("stopped before the first frame"));
}
