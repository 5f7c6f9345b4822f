/* A pace and a pacer that take their times from the profiler, on the fake device. */
#include "script.h"

static void start_both(gpulap_options options) {
    start(options);
    start_pace((gpulap_pace_options){.profiler = profiler});
}

static void run_frame(int64_t first_ns, int64_t second_ns) {
    void *encoder = fake_encoder();
    compute(encoder, "first", first_ns);
    compute(encoder, "second", second_ns);
    submit(encoder);
    end_frame();
}

TEST(a_frames_passes_add_up) {
    const int64_t passes[][2] = {{4, 6}, {10, 9}, {1, 2}, {20, 2}};
    start_both((gpulap_options){0});
    for (size_t frame = 0; frame < LAP_COUNT(passes); frame++) {
        run_frame(passes[frame][0] * MS, passes[frame][1] * MS);
        flush();
        after(MS, NO_TIME, NO_TIME);
    }
    expect_turns("#4 (54, 22) ", "");
}

TEST(a_capped_program_is_not_called_cpu_bound) {
    start((gpulap_options){0});
    start_pace((gpulap_pace_options){.profiler = profiler, .fps = 60});
    script.on_sleep = fake_advance;
    for (int frame = 0; frame < 30; frame++) {
        run_pass("light", MS);
        gpulap_end_frame(profiler);
        after(0, NO_TIME, NO_TIME);
    }
    finish_pace();
    expect_finding(false, "cpu-bound", "");
    assert_int_equal(scope("frame cap")->calls, 29);
    /* The sleep after the last frame makes no frame of its own. */
    assert_int_equal(stop(0), GPULAP_OK);
    assert_int_equal(seen.frames.count, 30);
}

static void expect_idle_gpu(void) {
    assert_int_equal(gpulap_queue_state(gpulap_profiler_completion(profiler)), GPULAP_WORK_DONE);
}

static void expect_all_delivered(void) {
    expect_idle_gpu();
    assert_int_equal(seen.frames.count, script.frame);
}

TEST(late_times_count_once_and_frames_finish_before_a_turn) {
    start_both((gpulap_options){0});
    fake.latency_ns = 2 * FRAME_NS;
    script.on_turn = expect_all_delivered;
    for (int frame = 0; frame < 9; frame++) {
        run_frame(4 * MS, 6 * MS);
        assert_true(seen.frames.count <= script.frame);
        after(MS, NO_TIME, NO_TIME);
    }
    expect_turns("#7 (50, 10) ", "(40, 10) ");
}

TEST(a_frame_that_is_not_timed_counts_its_cpu_time_and_is_waited_for) {
    start((gpulap_options){.every = 1000000});
    run_frames(1, MS);
    start_pace((gpulap_pace_options){.profiler = profiler});
    fake.latency_ns = 2 * FRAME_NS;
    script.on_turn = expect_idle_gpu;
    for (int frame = 0; frame < 3; frame++) {
        run_frame(MS, MS);
        after(25 * MS, NO_TIME, NO_TIME);
    }
    expect_turns("#3 (50, 25) ", "");
}

TEST(a_stalled_profiler_does_not_stop_the_counting) {
    start_both((gpulap_options){0});
    fake.latency_ns = 60 * GPULAP_SECOND;
    for (int frame = 0; frame < 140; frame++) {
        run_frame(US, US);
        after(MS, NO_TIME, NO_TIME);
    }
    gpulap_pace_finish(pace, false);
    assert_string_equal(script.turns, "#140 (139, 1) ");
}

static bool submit_slice(void *sizes, const gpulap_slice *slice) {
    note(sizes, "%u ", slice->count);
    run_pass("slice", slice->count * MS / 8);
    return true;
}

TEST(the_pacer_learns_from_the_profiler_and_turns_with_nothing_in_flight) {
    start_both((gpulap_options){0});
    script.on_turn = expect_idle_gpu;
    gpulap_pacer *pacer =
        gpulap_pacer_create(&(gpulap_pacer_options){.profiler = profiler, .pace = pace}, NULL);
    char sizes[512] = "";
    gpulap_heavy_work work = {.total = 200, .submit = submit_slice, .user = sizes};
    assert_int_equal(gpulap_pacer_run(pacer, &work, NULL), GPULAP_OK);
    assert_string_equal(sizes, "1 1 2 2 4 4 8 8 16 16 28 28 28 28 26 ");
    work.total = 280;
    assert_int_equal(gpulap_pacer_run(pacer, &work, NULL), GPULAP_OK);
    assert_int_equal(gpulap_pacer_find(pacer, NULL)->timed_on_cpu, 0);
    /* The slices are not counted again as this frame's. */
    after(0, 0, NO_TIME);
    expect_turns("#0 (53, 3.5) ", "(7, 3.5) ");

    fake.lost = true;
    gpulap_pacer_destroy(pacer);
    pacer = gpulap_pacer_create(&(gpulap_pacer_options){.profiler = profiler}, NULL);
    assert_int_equal(gpulap_pacer_run(pacer, &work, NULL), GPULAP_ERROR_DEVICE_LOST);
    gpulap_pacer_destroy(pacer);
}

/* A pass for each dispatch, so that a short last slice has fewer than was foreseen. */
static bool submit_passes(void *user, const gpulap_slice *slice) {
    (void)user;
    void *encoder = fake_encoder();
    for (uint32_t index = 0; index < slice->count; index++)
        compute(encoder, "dispatch", 100 * US);
    submit(encoder);
    return true;
}

TEST(reference_frames_leave_the_pacer_steady) {
    for (int encoder_stamps = 0; encoder_stamps < 2; encoder_stamps++, next_case()) {
        fake.backend.encoder_stamps = fake.backend.in_pass_stamps = encoder_stamps;
        start_both((gpulap_options){0});
        gpulap_pacer *pacer =
            gpulap_pacer_create(&(gpulap_pacer_options){.profiler = profiler, .pace = pace}, NULL);
        gpulap_pacer_teach(pacer, NULL, 35);
        gpulap_heavy_work work = {.total = 10 * 35 + 7, .submit = submit_passes};
        for (int run = 0; run < 60; run++) {
            assert_int_equal(gpulap_pacer_run(pacer, &work, NULL), GPULAP_OK);
            const gpulap_pacer_stats *stats = gpulap_pacer_find(pacer, NULL);
            assert_int_equal(stats->size, 35);
            assert_int_equal(stats->timed_on_cpu, 0);
            assert_int_equal(stats->total_ns, 100 * US * work.total);
        }
        gpulap_pacer_destroy(pacer);
        finish_pace();
    }
}

static bool submit_nothing(void *user, const gpulap_slice *slice) {
    (void)user, (void)slice;
    return true;
}

TEST(a_pace_and_a_pacer_let_go_of_what_is_destroyed_before_them) {
    start((gpulap_options){0});
    start_pace((gpulap_pace_options){.profiler = profiler, .fps = 60});
    gpulap_pacer *pacer =
        gpulap_pacer_create(&(gpulap_pacer_options){.profiler = profiler, .pace = pace}, NULL);
    fake.latency_ns = 2 * FRAME_NS;
    run_frame(MS, MS);
    after(MS, NO_TIME, NO_TIME);
    assert_int_equal(stop(GPULAP_SECOND), GPULAP_OK);
    start((gpulap_options){0});
    for (int frame = 0; frame < 2; frame++)
        after(25 * MS, 25 * MS, NO_TIME);
    expect_turns("#3 (50, 25) ", "");
    gpulap_heavy_work work = {.total = 10, .submit = submit_nothing};
    assert_int_equal(gpulap_pacer_run(pacer, &work, NULL), GPULAP_OK);
    gpulap_pacer_destroy(pacer);
    assert_int_equal(stop(0), GPULAP_OK);
    assert_int_equal(seen.frames.count, 1);
}
