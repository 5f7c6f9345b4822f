/* Work that is only a few steps of the GPU's clock long, or less than one. */
#include "harness.h"

#include "timeline/coarse.h"

enum {
    STEP = 65536
};

static int64_t random_phase(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(*seed >> 33) % STEP;
}

static void run_at_random_phases(uint32_t frames, int64_t ns, uint64_t seed) {
    fake.step_ns = STEP;
    start((gpulap_options){.window = frames});
    for (uint32_t index = 0; index < frames; index++) {
        fake_advance(random_phase(&seed));
        run_frames(1, ns);
    }
    flush();
}

TEST(a_pass_shorter_than_the_step_has_a_mean_and_no_percentiles) {
    /* The median of the second reads as a whole step. */
    for (int64_t ns = 20 * US; ns <= 50 * US; ns += 30 * US, next_case()) {
        run_at_random_phases(4000, ns, 1);
        assert_int_equal(live()->info->resolution_ns, STEP);
        const gpulap_scope_summary *work = scope("work");
        assert_int_equal(work->gpu.count, 0);
        assert_int_equal(work->gpu.p95.ns, GPULAP_NO_TIME);
        assert_reason(work->reason, GPULAP_REASON_BELOW_RESOLUTION);
        assert_int_equal(work->gpu_mean.count, 4000);
        assert_bounds(work->gpu_mean.time, ns);
        assert_in_range(work->gpu_mean.time.ns, ns - ns / 10, ns + ns / 10);
        assert_true(work->share == 1);
        assert_int_equal(live()->gpu.count, 0);
        assert_bounds(live()->gpu_mean.time, ns);
        assert_in_range(live()->max_fps, 0.9e9 / (double)ns, 1e9 / (double)ns);
    }
}

TEST(a_pass_of_a_few_steps_has_ranges_and_a_mean) {
    run_at_random_phases(500, 100 * US, 2);
    gpulap_scope_summary work = *scope("work");
    assert_bounds(work.gpu.p50, 100 * US);
    assert_bounds(work.gpu.p95, 100 * US);
    assert_bounds(work.gpu_mean.time, 100 * US);
    assert_in_range(work.gpu_mean.time.high_ns - work.gpu_mean.time.low_ns, 1, 7 * US);
    expect_finding(false, "clock-drift", "");
}

TEST(a_long_pass_has_plain_percentiles) {
    run_at_random_phases(50, 2 * MS, 3);
    assert_int_equal(scope("work")->gpu.p50.low_ns, scope("work")->gpu.p50.high_ns);
    assert_int_equal(scope("work")->gpu_mean.count, 0);
    assert_int_equal(live()->gpu_mean.time.high_ns, GPULAP_NO_TIME);
}

TEST(a_pass_that_always_reads_zero_has_only_an_upper_bound) {
    run_at_random_phases(100, 1, 4);
    gpulap_time mean = scope("work")->gpu_mean.time;
    assert_int_equal(mean.ns, GPULAP_NO_TIME);
    assert_int_equal(mean.low_ns, 0);
    assert_in_range(mean.high_ns, STEP / 50, STEP / 10);
    assert_true(isnan(live()->max_fps));
}

/* Four million frames would take the profiler too long, so these go straight to the statistics. */
static void check_coverage(int64_t ns, size_t samples, bool within_a_tenth) {
    size_t covered = 0;
    for (uint64_t run = 0; run < 1000; run++) {
        lap_sampling sampling = {.allocator = &counted_allocator, .window = samples};
        lap_series series = {0};
        uint64_t seed = run * 0x9E3779B97F4A7C15U;
        for (size_t index = 0; index < samples; index++) {
            int64_t end = random_phase(&seed) + ns;
            lap_series_add(&series, &sampling, (double)(end - end % STEP),
                           (double)(end - end % STEP));
        }
        gpulap_time mean = lap_series_coarse_stats(&series, &sampling, STEP).mean.time;
        covered += mean.low_ns <= ns && ns <= mean.high_ns;
        if (within_a_tenth)
            assert_in_range(mean.ns, ns - ns / 10, ns + ns / 10);
        lap_series_free(&series, sampling.allocator);
        lap_free(sampling.allocator, sampling.scratch.items);
    }
    print_message("%d us, %zu samples: %zu of 1000 intervals cover it\n", (int)(ns / US), samples,
                  covered);
    assert_in_range(covered, 930, within_a_tenth ? 970 : 1000);
}

TEST(the_interval_covers_the_truth_in_93_percent_of_1000_seeds) {
    check_coverage(20 * US, 4000, true);
    check_coverage(20 * US, 12, false);
    check_coverage(1 * US, 120, false);
    check_coverage(64 * US, 120, false);
    check_coverage(300 * US, 120, false);
}

TEST(a_fence_in_a_page_has_no_lower_bound_and_allows_for_the_cpu_clock) {
    fake.backend.sleep = NULL;
    fake.backend.now_step_ns = MS;
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE});
    run_pass("work", 5 * MS);
    poll_for(7 * MS, 100 * US);
    end_frame();
    assert_int_equal(frame(0)->gpu.low_ns, 0);
    assert_in_range(frame(0)->gpu.high_ns, 6 * MS, 7 * MS);
}

TEST(stamps_that_repeat_within_one_step_are_not_stale) {
    fake.step_ns = STEP;
    fake.latency_ns = US;
    start((gpulap_options){.window = 1000});
    run_frames(20, 5 * US);
    uint64_t seed = 5;
    for (int index = 0; index < 1000; index++) {
        run_pass("tight", 5 * US);
        fake_advance(10 * US + random_phase(&seed) / 8);
        gpulap_end_frame(profiler);
        gpulap_poll(profiler);
    }
    flush();
    assert_int_equal(scope("tight")->gpu_mean.count, 1000);
    assert_bounds(scope("tight")->gpu_mean.time, 5 * US);
}
