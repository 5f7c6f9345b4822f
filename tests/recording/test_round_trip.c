/* Whatever a program and its device do, the reader takes what the writer wrote. */
#include "random_program.h"

#include "reader/reader.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    SEEDS = 100,
    STEPS = 500
};

static void count_frame(void *count, size_t part, const lap_frame *frame) {
    (void)part, (void)frame;
    ++*(size_t *)count;
}

static void expect_readable(const char *path, int seed) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    gpulap_error error;
    size_t frames = 0;
    lap_recording *recording = lap_read_timeline(file, count_frame, &frames, &error);
    fclose(file);
    if (!recording)
        fail_msg("seed %d, in %s: %s", seed, path, error.message);
    assert_true(frames > 0);
    lap_recording_free(recording);
}

TEST(every_recording_can_be_read) {
    char path[] = "round-trip-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    for (int seed = 0; seed < SEEDS; seed++, next_case()) {
        gpulap_options options = choose_device_and_options((uint64_t)seed);
        options.recording = path;
        start(options);
        const gpulap_plan *plan = make_plan(below(2) ? "g" : "\xFF", "AK", 2);
        for (int step = 0; step < STEPS; step++)
            take_step(plan);
        lap_plan_release(plan);
        stop(below(2) ? 0 : GPULAP_SECOND);
        expect_readable(path, seed);
    }
    remove(path);
}
