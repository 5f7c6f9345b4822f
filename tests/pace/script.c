#include "script.h"

pace_script script;
gpulap_pace *pace;

int64_t ms(double milliseconds) {
    return llround(milliseconds * MS);
}

static double shown(int64_t ns) {
    return round((double)ns / US) / 1000;
}

void note(char log[512], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(log + strlen(log), 512 - strlen(log), format, arguments);
    va_end(arguments);
}

static int64_t now(void *user) {
    return ((pace_script *)user)->now_ns;
}

static void sleep_for(void *user, int64_t ns) {
    note(((pace_script *)user)->sleeps, "%g ", shown(ns));
    script.now_ns += ns + script.oversleep_ns;
    if (script.on_sleep)
        script.on_sleep(ns);
}

static void turn(void *user, int64_t work_ns, int64_t longest_ns) {
    note(((pace_script *)user)->turns, "#%u (%g, %g) ", script.frame, shown(work_ns),
         shown(longest_ns));
    script.now_ns += script.turn_ns;
    if (script.on_turn)
        script.on_turn();
}

static int64_t frozen(void *user) {
    script.frozen_reads++;
    return ((pace_script *)user)->frozen_ns;
}

static void progress(void *log, uint64_t done, uint64_t planned, double fps) {
    note(log, "(%u, %u, %.5g) ", (unsigned)done, (unsigned)planned, fps);
}

static void end(void *log, bool ok) {
    note(log, "end(%d)", ok);
}

void start_pace(gpulap_pace_options options) {
    script = (pace_script){0};
    options.clock = (gpulap_frame_clock){now, sleep_for, turn, frozen, &script};
    options.tally.sink = (gpulap_sink){progress, end, script.progress};
    options.allocator = counted_allocator;
    pace = gpulap_pace_create(&options, NULL);
    assert_non_null(pace);
}

void finish_pace(void) {
    gpulap_pace_finish(pace, true);
    pace = NULL;
}

void freeze(int64_t ns) {
    script.now_ns += ns;
    script.frozen_ns += ns;
}

typedef struct drawing {
    int64_t ns, gpu_ns, freeze_ns;
} drawing;

static int64_t draw(void *user) {
    const drawing *next = user;
    script.frame++;
    script.now_ns += next->ns;
    freeze(next->freeze_ns);
    return next->gpu_ns;
}

void draw_frozen_frame(int64_t ns, int64_t gpu_ns, int64_t freeze_ns) {
    gpulap_pace_frame(pace, draw, &(drawing){ns, gpu_ns, freeze_ns});
}

void draw_frames(unsigned count, int64_t ns, int64_t gpu_ns) {
    while (count--)
        draw_frozen_frame(ns, gpu_ns, 0);
}

void after(int64_t ns, int64_t cpu_ns, int64_t gpu_ns) {
    draw(&(drawing){.ns = ns});
    if (gpu_ns == NO_TIME)
        gpulap_pace_after(pace, cpu_ns);
    else
        gpulap_pace_after_gpu(pace, cpu_ns, gpu_ns);
}

void expect_turns(const char *turns, const char *left) {
    assert_string_equal(script.turns, turns);
    *script.turns = '\0';
    finish_pace();
    assert_string_equal(*script.turns ? strchr(script.turns, '(') : "", left);
}
