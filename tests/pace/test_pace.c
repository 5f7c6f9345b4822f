/* The cap, turns and progress. */
#include "script.h"

static const gpulap_pace_options CAPPED = {.fps = 60}, UNCAPPED = {0};

#define assert_clock(milliseconds)                                                                 \
    assert_in_range(script.now_ns, ms(milliseconds) - US, ms(milliseconds) + US)

TEST(frames_end_on_boundaries) {
    start_pace(CAPPED);
    draw_frames(3, 10 * MS, NO_TIME);
    assert_string_equal(script.sleeps, "6.667 6.667 6.667 ");
    assert_clock(50);
    expect_turns("", "(20, 10) ");
}

TEST(a_late_frame_is_not_caught_up) {
    start_pace(CAPPED);
    draw_frames(1, 40 * MS, NO_TIME);
    assert_string_equal(script.sleeps, "");
    draw_frames(1, 10 * MS, NO_TIME);
    assert_string_equal(script.sleeps, "6.667 ");
    assert_clock(56.667);
    expect_turns("", "(10, 10) ");
}

TEST(oversleeping_does_not_drift) {
    start_pace(CAPPED);
    script.oversleep_ns = MS;
    draw_frames(3, 10 * MS, NO_TIME);
    assert_string_equal(script.sleeps, "6.667 5.667 5.667 ");
    assert_clock(51);
    finish_pace();
}

TEST(a_turn_comes_at_exactly_50_ms) {
    start_pace(CAPPED);
    draw_frames(6, 10 * MS, NO_TIME);
    assert_clock(100);
    expect_turns("#6 (50, 10) ", "");
}

TEST(without_a_cap_turns_go_on) {
    const double caps[] = {0, -1, NAN, INFINITY};
    for (size_t index = 0; index < LAP_COUNT(caps); index++) {
        start_pace((gpulap_pace_options){.fps = caps[index]});
        draw_frames(11, 12 * MS, NO_TIME);
        assert_string_equal(script.sleeps, "");
        expect_turns("#6 (60, 12) #11 (60, 12) ", "");
    }
}

TEST(light_work_turns_by_the_wall_clock) {
    start_pace(CAPPED);
    draw_frames(26, MS, MS / 2);
    assert_clock(433.333);
    expect_turns("#25 (12.5, 0.5) ", "(0.5, 0.5) ");
}

TEST(the_wall_limit_is_inclusive) {
    start_pace(UNCAPPED);
    draw_frames(8, 100 * MS, MS);
    expect_turns("#4 (4, 1) #8 (4, 1) ", "");
    start_pace((gpulap_pace_options){.turn_wall_ns = 250 * MS});
    draw_frames(8, 100 * MS, MS);
    expect_turns("#3 (3, 1) #6 (3, 1) ", "(2, 1) ");
}

TEST(the_first_frame_is_no_work) {
    start_pace(UNCAPPED);
    draw_frames(1, 6423 * MS, NO_TIME);
    draw_frames(2, 25 * MS, NO_TIME);
    expect_turns("#1 (0, 0) #3 (50, 25) ", "");
}

TEST(a_first_frame_with_a_gpu_time_counts) {
    start_pace(UNCAPPED);
    draw_frames(1, 40 * MS, 30 * MS);
    draw_frames(1, 20 * MS, NO_TIME);
    expect_turns("#2 (50, 30) ", "");
}

TEST(an_invalid_gpu_time_falls_back) {
    const int64_t times[] = {NO_TIME, 0, NO_TIME, -3 * MS, INT64_MIN};
    start_pace(UNCAPPED);
    draw_frames(1, 0, NO_TIME);
    for (size_t index = 0; index < LAP_COUNT(times); index++)
        draw_frames(1, 10 * MS, times[index]);
    expect_turns("#6 (50, 10) ", "");
}

TEST(a_freeze_is_never_work) {
    start_pace(UNCAPPED);
    draw_frames(1, 0, NO_TIME);
    draw_frames(4, 12 * MS, NO_TIME);
    draw_frozen_frame(12 * MS, NO_TIME, 4380000 * MS);
    expect_turns("#6 (60, 12) ", "");
}

TEST(a_freeze_can_bring_a_turn) {
    start_pace(UNCAPPED);
    draw_frames(1, 0, NO_TIME);
    draw_frames(1, 12 * MS, NO_TIME);
    draw_frozen_frame(12 * MS, NO_TIME, 127000 * MS);
    draw_frames(1, 12 * MS, NO_TIME);
    expect_turns("#3 (24, 12) ", "(12, 12) ");
}

TEST(a_freeze_is_taken_out_of_the_callers_figure) {
    start_pace(UNCAPPED);
    draw_frames(1, 0, NO_TIME);
    freeze(9000 * MS);
    after(20 * MS, 9020 * MS, NO_TIME);
    expect_turns("#2 (20, 20) ", "");
}

TEST(a_counter_that_falls_or_outruns_the_clock_adds_nothing) {
    start_pace(UNCAPPED);
    draw_frames(1, 0, NO_TIME);
    script.frozen_ns += 90 * MS;
    after(20 * MS, NO_TIME, NO_TIME);
    script.frozen_ns = 0;
    after(7 * MS, NO_TIME, NO_TIME);
    expect_turns("", "(7, 7) ");
}

TEST(the_wait_in_a_turn_is_not_work) {
    start_pace(UNCAPPED);
    script.turn_ns = 3200 * MS;
    draw_frames(1, 0, NO_TIME);
    for (int frame = 0; frame < 10; frame++)
        after(25 * MS, INT64_MAX, NO_TIME);
    assert_clock(16250);
    expect_turns("#3 (50, 25) #5 (50, 25) #7 (50, 25) #9 (50, 25) #11 (50, 25) ", "");
}

TEST(gpu_time_is_not_clamped) {
    start_pace(UNCAPPED);
    freeze(126000 * MS);
    after(1000 * MS, 127000 * MS, ms(4.5));
    after(0, MS, 46 * MS);
    after(0, 90000 * MS, 4 * MS);
    expect_turns("#1 (4.5, 4.5) #3 (50, 46) ", "");
}

TEST(cpu_figures_are_bounded) {
    start_pace(UNCAPPED);
    draw_frames(1, 0, NO_TIME);
    after(30 * MS, 8 * MS, NO_TIME);
    after(5 * MS, 40 * MS, NO_TIME);
    after(7 * MS, NO_TIME, NO_TIME);
    after(9 * MS, -MS, NO_TIME);
    expect_turns("", "(20, 8) ");
}

TEST(the_finish_reports_what_is_left) {
    start_pace((gpulap_pace_options){.tally.planned = 100});
    draw_frames(5, 10 * MS, 10 * MS);
    draw_frames(5, 20 * MS, 20 * MS);
    expect_turns("#5 (50, 10) #8 (60, 20) ", "(40, 20) ");
    assert_string_equal(script.progress, "(5, 100, 100) (8, 100, 72.727) (10, 100, 66.667) end(1)");
}

TEST(progress_leaves_out_freezes) {
    start_pace((gpulap_pace_options){.tally.planned = 10});
    draw_frames(4, 10 * MS, 10 * MS);
    draw_frozen_frame(10 * MS, 10 * MS, 950 * MS);
    expect_turns("#5 (50, 10) ", "");
    assert_string_equal(script.progress, "(5, 10, 100) end(1)");
}

TEST(a_failure_is_passed_on) {
    start_pace(UNCAPPED);
    draw_frames(1, 0, NO_TIME);
    gpulap_pace_finish(pace, false);
    assert_string_equal(script.progress, "(1, 0, 0) end(0)");
}

TEST(a_frame_reads_the_frozen_time_at_most_three_times_between_turns) {
    start_pace(CAPPED);
    script.frozen_reads = 0;
    draw_frames(4, MS, NO_TIME);
    assert_int_equal(script.frozen_reads, 4 * 3);
    finish_pace();
}

static int64_t count_call(void *calls) {
    return ++*(int *)calls;
}

TEST(bad_options_are_refused_and_no_pace_still_draws) {
    gpulap_error error;
    assert_null(gpulap_pace_create(&(gpulap_pace_options){.clock.now = count_call}, &error));
    assert_non_null(strstr(error.message, "a clock needs"));
    assert_null(gpulap_pace_create(&(gpulap_pace_options){.turn_wall_ns = -1}, &error));
    assert_int_equal(error.status, GPULAP_ERROR_ARGUMENT);
    heap.refuse_until = SIZE_MAX;
    assert_null(gpulap_pace_create(&(gpulap_pace_options){.allocator = counted_allocator}, &error));
    assert_int_equal(error.status, GPULAP_ERROR_MEMORY);
    int calls = 0;
    gpulap_pace_frame(NULL, count_call, &calls);
    gpulap_pace_after(NULL, MS);
    gpulap_pace_finish(NULL, true);
    assert_int_equal(calls, 1);
}

static void expect_frames(size_t count, const char *expected) {
    int64_t times[100];
    for (size_t index = 0; index < count; index++)
        times[index] = count == 1 ? 8 * MS : (int64_t)(count - index) * MS;
    gpulap_frames frames;
    assert_int_equal(gpulap_frames_of(times, count, &frames), GPULAP_OK);
    char found[512] = "";
    note(found, "%d %d %d %d %.3f", (int)(frames.p50_ns / MS), (int)(frames.p95_ns / MS),
         (int)(frames.p99_ns / MS), (int)(frames.max_ns / MS), frames.fps);
    assert_string_equal(found, expected);
}

TEST(frames_are_sorted_and_ranked_by_rounding) {
    expect_frames(5, "3 5 5 5 333.333");
    expect_frames(4, "3 4 4 4 333.333");
    expect_frames(100, "51 95 99 100 19.608");
    expect_frames(1, "8 8 8 8 125.000");
    int64_t times[] = {MS, NO_TIME};
    assert_int_equal(gpulap_frames_of(times, 0, &(gpulap_frames){0}), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_frames_of(times, 2, &(gpulap_frames){0}), GPULAP_ERROR_ARGUMENT);
}
