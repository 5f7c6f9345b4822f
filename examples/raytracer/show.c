#include "show.h"

#include "message.h"

#include <time.h>

static const double READOUT_SECONDS = 0.25; /* Any faster, and the digits cannot be read. */
static const double SWING_RADIANS = 0.45, SWING_SECONDS = 24;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

show show_begin(stage *set, gpulap_profiler *profiler) {
    return (show){
        .set = set, .profiler = profiler, .moving = stage_has_window(set), .began = seconds_now()};
}

bool show_acquire(stage *set, image *target) {
    *target = set->offscreen;
    if (!stage_has_window(set))
        return true;
    extent size = window_size(&set->pane);
    if (size.width == 0)
        return true;
    bool resized = size.width != set->size.width || size.height != set->size.height;
    return (!resized || stage_resize(set, size)) && window_acquire(&set->pane, size, target);
}

static void refresh_readout(show *run, double now) {
    if (now < run->readout_due)
        return;
    run->readout_due = now + READOUT_SECONDS;
    stage *set = run->set;
    run->words = readout_of(gpulap_live(run->profiler), set->gpu.name, set->gpu.software);
    if (stage_has_window(set))
        window_set_title(&set->pane, &run->words);
}

static bool submit_frame(show *run, const image *target) {
    stage *set = run->set;
    double now = seconds_now();
    refresh_readout(run, now);
    bool moving = run->moving;
    double swing = moving ? SWING_RADIANS * sin(2 * PI * (now - run->began) / SWING_SECONDS) : 0;
    camera view = orbit_camera(&set->path, (float)swing);
    bool submitted = tracer_submit(set->rays, run->profiler, &view, moving) &&
                     display_submit(&set->screen, run->profiler, target, &run->words);
    run->tickets[run->frames % FRAMES_IN_FLIGHT] =
        gpulap_take_ticket(gpulap_profiler_completion(run->profiler));
    return submitted;
}

bool show_draw(show *run, image *target) {
    gpulap_profiler *profiler = run->profiler;
    gpulap_cpu_scope encoding = gpulap_begin_cpu(profiler, "encode and submit");
    bool submitted = submit_frame(run, target);
    gpulap_end_cpu(profiler, encoding);

    if (stage_has_window(run->set)) {
        gpulap_cpu_scope presenting = gpulap_begin_cpu(profiler, "present");
        window_present(&run->set->pane, target);
        gpulap_end_activity(profiler, presenting, GPULAP_ACTIVITY_WAIT);
    }
    gpulap_end_frame(profiler);
    run->frames++;
    return submitted && (!run->set->gpu.errors || FAIL("stopped by a WebGPU error"));
}
