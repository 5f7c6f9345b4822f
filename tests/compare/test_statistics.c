#include "chance.h"

#include "base/memory.h"
#include "timeline/level.h"
#include "timeline/sharing.h"
#include "timeline/statistics.h"

enum {
    FRAMES = 200
};

static double times[FRAMES], scratch[FRAMES];

static void fill(size_t first, size_t end, double ns) {
    for (size_t index = first; index < end; index++)
        times[index] = ns;
}

static lap_level level(void) {
    return lap_level_of(times, FRAMES, scratch);
}

TEST(student_matches_the_tables) {
    assert_near(lap_student_t(0.05, 1), 12.706, 0.001);
    assert_near(lap_student_t(0.05, 2), 4.303, 0.001);
    assert_near(lap_student_t(0.01, 3), 5.841, 0.001);
    assert_near(lap_student_t(0.001, 4), 8.610, 0.001);
    assert_near(lap_student_t(0.01, 7), 3.499, 0.001);
    assert_near(lap_student_t(0.05, 120), 1.980, 0.001);
    assert_true(isinf(lap_student_t(0.05, 0)));
}

TEST(all_the_looks_share_one_risk) {
    double total = 0;
    for (size_t count = LAP_FIRST_LOOK; count < 100000; count++)
        total += lap_look_share(count);
    assert_true(total > 0.999 && total <= 1);
}

TEST(one_wild_run_moves_no_estimate) {
    double values[] = {3, 1, 1000, 2, 5, 4, 7, 6};
    lap_estimate estimate = lap_trimmed_mean(values, LAP_COUNT(values));
    assert_near(estimate.centre, 4.5, 1e-12);
    assert_near(estimate.error, 1, 1e-12);
    assert_int_equal(estimate.freedom, 5);
}

TEST(a_trend_must_stand_out) {
    assert_near(lap_trend((double[]){1, 2, 3, 4, 5, 6}, 6), 5, 1e-9);
    assert_near(lap_trend((double[]){1, 6, 2, 5, 3, 4}, 6), 0, 0);
    assert_near(lap_trend((double[]){1, 2, 3}, 3), 0, 0);
}

TEST(a_clock_ramp_is_warm_up) {
    lap_level found = lap_level_of((double[]){4, 4, 3, 2, 2, 2}, 6, scratch);
    assert_int_equal(found.warm_up, 3);
    assert_near(found.ns, 2, 0);
    for (size_t index = 0; index < FRAMES; index++)
        times[index] = 100 + 300 * exp(-(double)index / 8);
    assert_in_range(level().warm_up, 25, 60);
    assert_near(level().ns, 100, 0.5);
}

TEST(a_slow_first_phase_is_not) {
    fill(0, 60, 300);
    fill(60, FRAMES, 100);
    assert_int_equal(level().warm_up, 0);
    assert_near(level().ns, 160, 1e-9);
    fill(0, 4, 900);
    assert_int_equal(level().warm_up, 4);
    assert_near(level().ns, (56 * 300 + 140 * 100) / 196.0, 1e-9);
}

TEST(spikes_are_cut_but_not_short_phases_or_rhythms) {
    fill(0, FRAMES, 100);
    times[50] = times[120] = times[121] = 1e6;
    assert_near(level().ns, 100, 0);
    fill(160, 166, 1100);
    assert_near(level().ns, 130, 1e-9);
    for (size_t index = 0; index < FRAMES; index++)
        times[index] = index % 4 == 3 ? 500 : 100;
    assert_near(level().ns, 200, 1e-9);
}

TEST(a_run_may_have_one_frame) {
    lap_level found = lap_level_of((double[]){7}, 1, scratch);
    assert_near(found.ns + found.stretches[7] + found.quantiles[0], 21, 0);
}

static bool seems_shared(double idle_ns) {
    return lap_is_shared(lap_weigh_trips(times, FRAMES, idle_ns));
}

TEST(round_trips_show_a_shared_card) {
    fill(0, FRAMES, 37e3);
    times[0] = 400e3;
    assert_false(seems_shared(0));
    times[0] = 4e6;
    assert_true(seems_shared(0));
    fill(0, FRAMES, 1374e3);
    assert_true(seems_shared(0));
    assert_false(seems_shared(1300e3));
    fill(0, FRAMES, 150e3);
    assert_true(seems_shared(24e3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(student_matches_the_tables),
        cmocka_unit_test(all_the_looks_share_one_risk),
        cmocka_unit_test(one_wild_run_moves_no_estimate),
        cmocka_unit_test(a_trend_must_stand_out),
        cmocka_unit_test(a_clock_ramp_is_warm_up),
        cmocka_unit_test(a_slow_first_phase_is_not),
        cmocka_unit_test(spikes_are_cut_but_not_short_phases_or_rhythms),
        cmocka_unit_test(a_run_may_have_one_frame),
        cmocka_unit_test(round_trips_show_a_shared_card)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
