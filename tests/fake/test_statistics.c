/* The rolling figures of gpulap_live. */
#include "harness.h"

TEST(percentiles_use_nearest_rank) {
    start((gpulap_options){0});
    for (int64_t number = 0; number < 21; number++) {
        gpulap_count(profiler, "bytes", (double)number);
        run_frames(1, (1 + number * 8 % 21) * 100 * US);
    }
    gpulap_stats stats = scope("work")->gpu;
    assert_int_equal(stats.p50.ns, 1100 * US);
    assert_int_equal(stats.p95.ns, 2000 * US);
    assert_int_equal(stats.min_ns, 100 * US);
    assert_int_equal(stats.max_ns, 2100 * US);
    assert_int_equal(stats.latest_ns, 1400 * US);
    assert_int_equal(stats.total_ns, 23100 * US);
    assert_memory_equal(stats.histogram, ((uint64_t[]){3, 3, 3, 2, 3, 3, 3, 1}),
                        sizeof stats.histogram);
    assert_true(live()->max_fps == 1e9 / 1100e3);
    const gpulap_counter_summary *bytes = gpulap_summary_counter(live(), 0);
    assert_true(bytes->p50 == 10 && bytes->p95 == 19 && bytes->total == 210);
}

TEST(window_forgets_old_calls_but_the_tally_does_not) {
    start((gpulap_options){.window = 10});
    run_frames(25, 9 * MS);
    run_frames(9, MS);
    assert_int_equal(scope("work")->gpu.p50.ns, MS);
    assert_int_equal(scope("work")->gpu.p95.ns, 9 * MS);
    run_frames(1, MS);
    assert_int_equal(scope("work")->gpu.p95.ns, MS);
    assert_int_equal(scope("work")->gpu.count, 10);
    assert_int_equal(scope("work")->calls, 35);
    assert_int_equal(live()->frames_seen, 35);
}

TEST(old_times_are_not_shown_as_current) {
    start((gpulap_options){.window = 10});
    run_frames(10, MS);
    fake.fails_maps = true;
    run_frames(1, MS);
    assert_int_equal(live()->gpu.latest_ns, GPULAP_NO_TIME);
    run_frames(9, MS);
    assert_int_equal(live()->gpu.p50.ns, GPULAP_NO_TIME);
    assert_true(isnan(live()->max_fps));
    assert_reason(live()->reason, GPULAP_REASON_READBACK_FAILED);
}

TEST(shares_are_of_frame_time) {
    start((gpulap_options){0});
    assert_int_equal(live()->scope_count, 0);
    run_pass("small", MS);
    run_frames(1, 3 * MS);
    assert_true(scope("small")->share == 0.25);
    assert_true(scope("work")->share == 0.75);
}

TEST(fence_percentiles_keep_their_bounds) {
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE, .window = 4});
    for (int64_t number = 1; number <= 6; number++) {
        run_pass("work", number * MS);
        poll_for(7 * MS, 100 * US);
        end_frame();
    }
    gpulap_stats stats = live()->gpu;
    assert_bounds(stats.p50, 4 * MS);
    assert_bounds(stats.p95, 6 * MS);
    assert_in_range(stats.p50.high_ns - stats.p50.low_ns, 1, 200 * US);
}
