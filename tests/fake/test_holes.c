/* A figure with a hole in it must not pass for a whole one. */
#include "harness.h"

static void *untimed_commands(int64_t ns) {
    void *encoder = fake_encoder();
    fake_work(encoder, ns, NULL);
    return finish(encoder, NULL);
}

static void *timed_commands(int64_t ns) {
    void *encoder = fake_encoder();
    compute(encoder, "work", ns);
    return finish(encoder, NULL);
}

/* Each submits 2.7 ms of timed work, and four times as much that is untimed. */
static void in_other_submits(void) {
    submit_commands(1, (void *[]){timed_commands(2700 * US)});
    for (int pass = 0; pass < 4; pass++)
        submit_commands(1, (void *[]){untimed_commands(2700 * US)});
}

static void in_the_same_submit(void) {
    submit_commands(3, (void *[]){untimed_commands(5400 * US), timed_commands(2700 * US),
                                  untimed_commands(5400 * US)});
}

static void in_the_same_encoder(void) {
    void *encoder = fake_encoder();
    fake_work(encoder, 5400 * US, NULL);
    compute(encoder, "work", 2700 * US);
    fake_work(encoder, 5400 * US, NULL);
    submit(encoder);
}

static void repeat(void (*work)(void), size_t frames) {
    for (size_t number = 0; number < frames; number++) {
        work();
        end_frame();
    }
    flush();
}

TEST(untimed_work_is_in_the_frame_time) {
    void (*const ways[])(void) = {in_other_submits, in_the_same_submit, in_the_same_encoder};
    for (size_t way = 0; way < 2 * LAP_COUNT(ways); way++, next_case()) {
        fake.backend.encoder_stamps = way % 2;
        fake.backend.stamps_by_empty_pass = true;
        start((gpulap_options){0});
        repeat(ways[way / 2], 40);
        assert_int_equal(live()->gpu.p50.ns, 13500 * US);
        assert_timed(frame(39), 13500 * US);
        assert_int_equal(frame(39)->busy_ns, GPULAP_NO_TIME);
        assert_float_equal(scope("work")->share, 0.2, 0.02);
        assert_int_equal(live()->scope_count, 1);
        expect_finding(true, "untimed-work", "a median of 10.8 ms");
        expect_finding(false, "cpu-bound", "");
        expect_finding(false, "idle-gaps", "");
    }
}

TEST(untimed_work_that_begins_late_is_found) {
    start((gpulap_options){0});
    run_frames(100, 2700 * US);
    repeat(in_the_same_encoder, 100);
    assert_int_equal(kept(0)->view.span_count, 1);
    for (uint64_t number = 160; number < 200; number++)
        assert_timed(frame(number), 13500 * US);
}

TEST(untimed_work_is_found_however_late_the_answers_or_rare_the_work) {
    start((gpulap_options){0});
    fake.latency_ns = 200 * MS;
    repeat(in_the_same_encoder, 200);
    assert_int_equal(live()->gpu.p50.ns, 13500 * US);
    for (uint64_t number = 3; number < 200; number++)
        assert_true(frame(number)->gpu.ns == GPULAP_NO_TIME || frame(number)->gpu.ns == 13500 * US);

    next_case();
    start((gpulap_options){0});
    for (int round = 0; round < 100; round++) {
        repeat(in_the_same_encoder, 1);
        run_frames(2, 2700 * US);
    }
    assert_int_equal(live()->gpu.p95.ns, 13500 * US);
    expect_finding(true, "untimed-work", "a median of 10.8 ms");
}

TEST(large_encoders_that_are_dropped_leave_slots_for_the_rest) {
    start((gpulap_options){0});
    for (int number = 0; number < 300; number++) {
        void *dropped = fake_encoder();
        for (int pass = 0; pass < 70; pass++)
            compute(dropped, "dropped", US);
        fake_release(dropped);
        run_frames(1, MS);
    }
    assert_int_equal(live()->frames_timed, 300);
}

TEST(without_encoder_stamps_such_a_frame_has_no_time) {
    fake.backend.encoder_stamps = false;
    start((gpulap_options){0});
    repeat(in_other_submits, 40);
    assert_untimed(frame(0), GPULAP_REASON_UNTIMED_WORK);
    assert_true(isnan(live()->max_fps) && scope("work")->gpu.count == 40);
    expect_finding(true, "untimed-work", "40 frames");
    expect_finding(false, "cpu-bound", "");
}

TEST(command_buffers_encoded_far_ahead_keep_their_time) {
    const size_t counts[] = {200, 450};
    for (size_t index = 0; index < LAP_COUNT(counts); index++, next_case()) {
        start((gpulap_options){0});
        void *ahead[450];
        for (size_t number = 0; number < counts[index]; number++)
            ahead[number] = timed_commands(20 * MS);
        for (size_t number = 0; number < counts[index]; number++) {
            submit_commands(1, &ahead[number]);
            run_pass("small", 80 * US);
            fake_advance(100 * MS);
            end_frame();
        }
        flush();
        /* Past the limit on idle encoders, some go untimed. */
        for (size_t number = 0; number < counts[index]; number++)
            if (counts[index] == 200 || frame(number)->reason != GPULAP_REASON_UNTIMED_WORK)
                assert_timed(frame(number), 20080 * US);
        assert_true(live()->frames_timed >= LAP_MIN(counts[index], 384));
        if (counts[index] == 200)
            assert_int_equal(scope("work")->calls - scope("work")->unmeasured, 200);
    }
}

TEST(one_timed_frame_among_many_gives_no_headline) {
    fake.backend.encoder_stamps = false;
    start((gpulap_options){0});
    run_frames(1, 30 * US);
    for (int number = 0; number < 12; number++) {
        void *encoder = fake_encoder();
        begin_pass(encoder, GPULAP_KIND_RENDER, "scene", true);
        end_pass(encoder);
        submit(encoder);
        end_frame();
    }
    flush();
    assert_true(live()->frames_timed == 1 && live()->gpu.count == 0 && isnan(live()->max_fps));
    assert_true(isnan(scope("work")->share));
    expect_finding(true, "few-timed", "timestamp writes of its own");

    next_case();
    start((gpulap_options){.every = 64});
    run_frames(60, MS);
    assert_true(live()->frames_timed == 1 && isnan(live()->max_fps));
    expect_finding(true, "few-timed", "1 of 60");
}

static void run_hitch(void) {
    run_frames(20, MS);
    fake_advance(100 * MS);
    run_frames(20, MS);
    assert_int_equal(live()->hitch_count, 1);
}

TEST(what_a_program_does_not_count_is_not_zero) {
    start((gpulap_options){0});
    run_hitch();
    const gpulap_hitch *hitch = gpulap_summary_hitch(live(), 0);
    assert_true(isnan(hitch->uploaded_bytes));
    assert_true(hitch->upload_ns == GPULAP_NO_TIME && hitch->pipeline_ns == GPULAP_NO_TIME);
    expect_finding(true, "hitch", "usual 16.0 ms. Of the extra time, 100 ms is unexplained.");

    next_case();
    start((gpulap_options){0});
    gpulap_count(profiler, GPULAP_UPLOADED_BYTES, 64);
    run_hitch();
    assert_true(gpulap_summary_hitch(live(), 0)->uploaded_bytes == 0);
    assert_null(strstr(gpulap_summary_finds(live(), "hitch")->evidence, "uploaded"));

    gpulap_count(profiler, GPULAP_UPLOADED_BYTES, 16);
    gpulap_count(profiler, LAP_MAPPED_BYTES, 64e6);
    fake_advance(200 * MS);
    run_frames(2, MS);
    assert_true(isnan(gpulap_summary_hitch(live(), 0)->uploaded_bytes));
}

TEST(a_mean_of_zero_readings_is_a_bound_above_zero) {
    start((gpulap_options){0});
    for (int64_t number = 0; number < 100; number++) {
        run_pass("work", MS + number);
        run_pass("empty", 0);
        end_frame();
    }
    gpulap_time mean = scope("empty")->gpu_mean.time;
    assert_true(mean.ns == GPULAP_NO_TIME && mean.high_ns > 0);
}

TEST(a_gpu_that_few_frames_keep_busy_is_not_called_idle) {
    start((gpulap_options){0});
    for (int64_t number = 0; number < 90; number++)
        run_frames(1, number % 3 ? MS + number : 38 * MS);
    flush();
    expect_finding(false, "cpu-bound", "");
}

TEST(the_gpu_never_works_for_longer_than_its_frames_take) {
    start((gpulap_options){0});
    for (int64_t number = 0; number < 20; number++)
        run_frames(1, 18 * MS + number);
    flush();
    expect_finding(true, "gpu-bound", "18.0 ms per frame, and the CPU has the next frame ready");
}

TEST(live_shares_follow_the_window) {
    start((gpulap_options){0});
    run_frames(1, MS);
    for (int number = 0; number < 700; number++) {
        run_pass("growing", number < 500 ? 100 * US : 3 * MS);
        run_pass("steady", 2 * MS);
        end_frame();
    }
    flush();
    assert_float_equal(scope("growing")->share, 0.6, 1e-6);
    assert_true(scope("growing")->calls == 700 && scope("growing")->recent_calls == 120);
    assert_true(scope("work")->recent_calls == 0 && isnan(scope("work")->share));
}
