/* Each finding has a workload that triggers it, and a healthy twin that does not. */
#include "harness.h"

static bool finds(const char *id) {
    return gpulap_summary_finds(live(), id) != NULL;
}

static void spend(const char *name, gpulap_activity activity, int64_t ns) {
    gpulap_cpu_scope scope = gpulap_begin_cpu(profiler, name);
    fake_advance(ns);
    gpulap_end_activity(profiler, scope, activity);
}

/* Frames of 16 ms, of which the CPU spends so much in this activity. */
static void run_loop(int64_t gpu_ns, gpulap_activity activity, int64_t activity_ns) {
    start((gpulap_options){0});
    for (int number = 0; number < 30; number++) {
        run_pass("work", gpu_ns);
        spend("activity", activity, activity_ns);
        fake_advance(FRAME_NS - activity_ns);
        gpulap_end_frame(profiler);
    }
    flush();
}

TEST(a_balanced_loop_has_no_finding) {
    run_loop(12 * MS, GPULAP_ACTIVITY_WAIT, 8 * MS);
    assert_int_equal(live()->finding_count, 0);
    assert_null(gpulap_summary_finding(live(), 0));
}

TEST(gpu_bound) {
    run_loop(15500 * US, GPULAP_ACTIVITY_WAIT, 14 * MS);
    expect_finding(true, "gpu-bound", "works for 15.5 ms of each 16.0 ms frame");
    assert_int_equal(live()->finding_count, 1);
}

TEST(cpu_bound_unless_it_is_waiting_for_the_display) {
    run_loop(4 * MS, GPULAP_ACTIVITY_OTHER, 14 * MS);
    expect_finding(true, "cpu-bound", "fills 25% of each 16.0 ms frame");
    next_case();
    run_loop(4 * MS, GPULAP_ACTIVITY_WAIT, 14 * MS);
    assert_int_equal(live()->finding_count, 0);
}

TEST(a_wait_for_the_whole_queue_each_frame) {
    run_loop(8 * MS, GPULAP_ACTIVITY_STALL, 8 * MS);
    expect_finding(true, "blocking-wait", "waits for 8.00 ms of each");
    assert_false(finds("cpu-bound"));
    next_case();
    run_loop(MS, GPULAP_ACTIVITY_STALL, US);
    assert_false(finds("blocking-wait"));
    next_case();
    start((gpulap_options){0});
    spend("loading", GPULAP_ACTIVITY_STALL, MS);
    run_frames(30, 12 * MS);
    assert_false(finds("blocking-wait"));
}

TEST(idle_gaps) {
    for (int64_t gap = 0; gap <= 5 * MS; gap += 5 * MS, next_case()) {
        start((gpulap_options){0});
        for (int number = 0; number < 20; number++) {
            run_pass("first", 2 * MS);
            fake_advance(2 * MS + gap);
            run_pass("second", 2 * MS);
            end_frame();
        }
        flush();
        expect_finding(gap > 0, "idle-gaps", "at least 4.96 ms of the 9.00 ms");
    }
}

TEST(a_long_submit_but_not_the_same_work_in_two) {
    for (int submits = 1; submits <= 2; submits++, next_case()) {
        start((gpulap_options){0});
        run_frames(3, MS);
        for (int part = 0; part < submits; part++)
            run_pass("heavy", 400 * MS / submits);
        end_and_flush();
        expect_finding(submits == 1, "long-submit", "was in frame 3 and took 400 ms.");
    }
}

TEST(a_long_submit_leaves_the_window) {
    start((gpulap_options){.window = 10});
    run_frames(1, 400 * MS);
    run_frames(9, MS);
    flush();
    expect_finding(true, "long-submit", "was in frame 0");
    run_frames(1, MS);
    flush();
    expect_finding(false, "long-submit", "");
}

TEST(passes_below_the_clocks_resolution) {
    for (int64_t work = 20 * US; work <= 2 * MS; work *= 100, next_case()) {
        fake.step_ns = 65536;
        start((gpulap_options){0});
        run_frames(40, work);
        expect_finding(work < MS, "coarse-clock", "steps of 65.5 µs");
    }
}

TEST(a_drifting_clock_even_after_the_window_has_turned_over) {
    for (int64_t step = 0; step <= 50 * US; step += 50 * US, next_case()) {
        start((gpulap_options){.window = 60});
        for (int64_t number = 0; number < 100; number++)
            run_frames(1, 6 * MS + number % 3 * 20 * US + (number >= 62 ? 40 * step : 0));
        flush();
        expect_finding(step > 0, "clock-drift", "from 6.02 ms to 8.02 ms");
    }
}

TEST(a_slow_start_is_warm_up_unless_it_lasts_as_a_phase_does) {
    for (int slow = 8; slow <= 12; slow += 4, next_case()) {
        start((gpulap_options){0});
        run_frames(slow, 3 * MS);
        run_frames(100 - slow, MS);
        flush();
        expect_finding(true, "clock-drift",
                       slow < 10 ? "The first 8 frames" : "from 3.00 ms to 1.00 ms");
    }
}

static void run_hitch(void) {
    gpulap_count(profiler, GPULAP_UPLOADED_BYTES, 1e6);
    spend("new material", GPULAP_ACTIVITY_PIPELINE, MS);
    run_frames(1, MS);
    spend("its shadow", GPULAP_ACTIVITY_PIPELINE, 30 * MS);
    spend("texture", GPULAP_ACTIVITY_UPLOAD, 10 * MS);
    gpulap_count(profiler, GPULAP_UPLOADED_BYTES, 4e6);
    fake_advance(20 * MS);
    run_frames(1, MS);
}

TEST(a_hitch_lists_what_was_around_it_whether_or_not_it_was_sampled) {
    for (uint32_t every = 1; every <= 1000; every *= 1000, next_case()) {
        start((gpulap_options){.every = every});
        spend("at the start", GPULAP_ACTIVITY_PIPELINE, 500 * MS);
        run_frames(20, MS);
        assert_false(finds("hitch"));
        run_hitch();
        run_frames(20, MS);
        flush();
        assert_true(live()->cpu.count == 42 && live()->hitch_count == 1);
        const gpulap_hitch *hitch = gpulap_summary_hitch(live(), 0);
        assert_true(hitch->frame == 21 && hitch->pipeline_count == 2 &&
                    hitch->uploaded_bytes == 5e6);
        assert_string_equal(hitch->pipelines[0], "its shadow");
        assert_string_equal(hitch->pipelines[1], "new material");
        assert_null(hitch->pipelines[2]);
        assert_int_equal(hitch->pipeline_ns / MS, 30);
        assert_int_equal(every == 1 ? hitch->upload_ns / MS : hitch->upload_ns,
                         every == 1 ? 10 : GPULAP_NO_TIME);
        assert_int_equal((hitch->unexplained_ns + MS / 2) / MS, every == 1 ? 20 : 30);
        expect_finding(true, "hitch", "'its shadow'");
    }
}

TEST(a_hitch_on_the_gpu_is_explained_and_in_time_forgotten) {
    start((gpulap_options){.window = 40});
    run_frames(20, 15 * MS);
    run_pass("heavy", 65 * MS);
    fake_advance(50 * MS);
    end_frame();
    run_frames(10, 15 * MS);
    const gpulap_hitch *hitch = gpulap_summary_hitch(live(), 0);
    assert_true(hitch && hitch->extra_gpu_ns > 49 * MS && hitch->unexplained_ns < MS);
    run_frames(40, 15 * MS);
    assert_false(finds("hitch"));
}

TEST(a_heavy_frame_that_comes_round_often_is_no_hitch) {
    start((gpulap_options){0});
    for (int number = 0; number < 60; number++) {
        fake_advance(number % 3 == 0 ? 2 * FRAME_NS : 0);
        run_frames(1, MS);
    }
    assert_false(finds("hitch"));
}

TEST(a_hitch_is_not_blamed_on_what_is_usual_or_already_paid_for) {
    start((gpulap_options){0});
    for (int number = 0; number < 40; number++) {
        spend("texture", GPULAP_ACTIVITY_UPLOAD, 5 * MS);
        spend("physics", GPULAP_ACTIVITY_OTHER, number == 22 ? 61 * MS : MS);
        run_pass("work", number == 20 ? 90 * MS : 10 * MS);
        spend("wait", GPULAP_ACTIVITY_WAIT, number == 20 ? 91 * MS : 11 * MS);
        gpulap_end_frame(profiler);
    }
    flush();
    const gpulap_hitch *on_gpu = gpulap_summary_hitch(live(), 0),
                       *on_cpu = gpulap_summary_hitch(live(), 1);
    assert_true(on_gpu->frame == 20 && on_gpu->extra_gpu_ns > 79 * MS && !on_gpu->scope);
    assert_true(on_cpu->frame == 22 && on_cpu->upload_ns < MS && on_cpu->extra_gpu_ns < MS);
    assert_true(on_cpu->scope_ns > 59 * MS && on_cpu->unexplained_ns < MS);
    assert_string_equal(on_cpu->scope, "physics");
    assert_non_null(
        strstr(gpulap_summary_finds(live(), "hitch")->next_step, "the pass that took longer"));
}

static void expect_hitch_sentences(const char *symptom, const char *evidence) {
    flush();
    const gpulap_finding *hitch = gpulap_summary_finds(live(), "hitch");
    assert_non_null(hitch);
    assert_string_equal(hitch->symptom, symptom);
    assert_string_equal(hitch->evidence, evidence);
}

TEST(hitches_are_worded_for_one_and_for_several) {
    start((gpulap_options){0});
    run_frames(20, MS);
    spend("water", GPULAP_ACTIVITY_PIPELINE, 20 * MS);
    gpulap_count(profiler, GPULAP_UPLOADED_BYTES, 500);
    run_frames(20, MS);
    expect_hitch_sentences(
        "One frame took far longer than the rest.",
        "Frame 20 took 36.0 ms instead of the usual 16.0 ms. Of the extra time, 20.0 ms went to "
        "building pipelines. Around that frame, the program built the pipeline 'water'.");
    run_hitch();
    run_frames(20, MS);
    expect_hitch_sentences(
        "Some frames took far longer than the rest.",
        "Frame 41, the worst of 2 slow frames, took 76.0 ms instead of the usual 16.0 ms. Of the "
        "extra time, 30.0 ms went to building pipelines, 20.0 ms is unexplained and 10.0 ms went "
        "to uploads. Around that frame, the program built 2 pipelines (including 'its shadow') and "
        "uploaded 5.00 MB.");
}

TEST(shares_leave_out_warm_up) {
    start((gpulap_options){0});
    for (int number = 0; number < 20; number++) {
        run_pass("compiled late", number == 0 ? 10 * MS : MS);
        run_pass("other", 3 * MS);
        end_frame();
    }
    flush();
    assert_true(fabs(scope("compiled late")->share - 0.25) < 1e-9);
}
