/* The ray tracer in a page (web/demo). Nothing here waits: what is not ready is left for the next
 * animation frame. */
#include "message.h"
#include "show.h"
#include "showcase.h"

#include <emscripten/em_macros.h>
#include <emscripten/html5.h>
#include <gpulap/panels.h>

static const char RECORDING[] = "/gpulap.json";
static const extent ON_GPU = {1280, 720}, IN_SOFTWARE = {320, 180};

static scene world;
static stage set;
static show shown;
static gpulap_pace *pace;
static bool recording, wants_recording;

/* These four are the page's. Each text is NULL while there is none. */
const char *demo_panel_data(void);
const char *demo_readout(int line);
/* Starts or ends a recording, as soon as the frames in flight are in. */
void demo_record(bool wanted);
bool demo_is_recording(void);

EMSCRIPTEN_KEEPALIVE const char *demo_panel_data(void) {
    return gpulap_panel_data(shown.profiler);
}

EMSCRIPTEN_KEEPALIVE const char *demo_readout(int line) {
    const char *lines[] = {shown.words.time, shown.words.rate, shown.words.device};
    return shown.frames > 0 && line >= 0 && line < 3 ? lines[line] : NULL;
}

EMSCRIPTEN_KEEPALIVE void demo_record(bool wanted) {
    wants_recording = wanted;
}

EMSCRIPTEN_KEEPALIVE bool demo_is_recording(void) {
    return recording;
}

/* A recording lasts as long as its profiler, so it begins and ends with a new one. */
static bool replace_profiler(void) {
    gpulap_pace_finish(pace, true);
    gpulap_status ended = gpulap_destroy(shown.profiler, 0);
    recording = wants_recording;
    gpulap_error error;
    gpulap_options options = {.recording = recording ? RECORDING : NULL};
    double began = shown.began;
    shown = show_begin(&set, gpulap_create(set.gpu.adapter, set.gpu.device, &options, &error));
    shown.began = began > 0 ? began : shown.began;
    shown.moving = !set.gpu.software; /* At its few frames a second, the picture would smear. */
    pace = shown.profiler
               ? gpulap_pace_create(&(gpulap_pace_options){.profiler = shown.profiler}, &error)
               : NULL;
    return (ended == GPULAP_OK || FAIL("%s", gpulap_status_text(ended))) &&
           (pace || FAIL("%s", error.message));
}

/* Returns whether to go on. */
static bool on_animation_frame(double time, void *unused) {
    (void)time, (void)unused;
    if (recording != wants_recording)
        return gpulap_flush(shown.profiler, 0) == GPULAP_ERROR_WOULD_BLOCK || replace_profiler();
    gpulap_work work =
        gpulap_test(gpulap_profiler_completion(shown.profiler), show_next_turn(&shown));
    if (work != GPULAP_WORK_DONE) {
        gpulap_poll(shown.profiler);
        return work == GPULAP_WORK_PENDING || FAIL("the device was lost");
    }
    image target;
    if (!show_acquire(&set, &target) || (target.view && !show_draw(&shown, &target)))
        return false;
    gpulap_pace_after(pace, GPULAP_NO_TIME);
    return true;
}

static void on_open(example_device *gpu) {
    extent size = gpu->software ? IN_SOFTWARE : ON_GPU;
    if (!gpu->device ||
        !(window_open(&set.pane, gpu->instance) || FAIL("the page has no canvas")) ||
        !stage_furnish(&set, &world) || !stage_resize(&set, size) || !replace_profiler())
        return;
    window_show(&set.pane, size);
    emscripten_request_animation_frame_loop(on_animation_frame, NULL);
}

int main(void) {
    if (showcase_generate(&world))
        example_open_later(&set.gpu, on_open);
    return 0;
}
