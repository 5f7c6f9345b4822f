/* Faults met on other people's GPUs, each with the numbers of its report. */
#include "harness.h"

static void run_ticks(const char *name, uint64_t begin, uint64_t end) {
    void *encoder = fake_encoder();
    compute_with_ticks(encoder, name, begin, end);
    submit(encoder);
    end_and_flush();
}

static void run_passes(size_t count) {
    void *encoder = fake_encoder();
    for (size_t index = 0; index < count; index++)
        compute(encoder, "pass", 100 + (int64_t)index);
    submit(encoder);
}

TEST(empty_pass_is_unmeasured_and_not_zero) {
    start((gpulap_options){0});
    run_ticks("empty", 0, 0);
    assert_untimed(span(0, "empty"), GPULAP_REASON_ZERO_STAMPS);
    assert_untimed(frame(0), GPULAP_REASON_ZERO_STAMPS);
    assert_int_equal(scope("empty")->gpu.count, 0);
}

TEST(missing_samples_stay_out_of_all_statistics) {
    start(WITHOUT_PROBES);
    run_ticks("pass", 0, 9000);
    run_ticks("pass", 9000, 0);
    run_ticks("pass", 10000, 10700);
    assert_untimed(span(0, "pass"), GPULAP_REASON_MISSING_STAMP);
    assert_untimed(span(1, "pass"), GPULAP_REASON_MISSING_STAMP);
    assert_int_equal(span(0, "pass")->end_tick, 9000);
    assert_int_equal(scope("pass")->unmeasured, 2);
    assert_int_equal(scope("pass")->gpu.count, 1);
    assert_int_equal(scope("pass")->gpu.total_ns, 700);
    assert_int_equal(live()->gpu.total_ns, 700);
}

TEST(work_that_reads_zero_is_resolved_after_completion) {
    fake.resolves_too_soon = true;
    start((gpulap_options){0});
    run_frames(3, 2 * MS);
    flush();
    assert_untimed(span(0, "work"), GPULAP_REASON_ZERO_STAMPS);
    assert_timed(span(2, "work"), 2 * MS);
    assert_true(live()->info->late_resolve);
    assert_int_equal(live()->info->detail, GPULAP_DETAIL_SPANS);
}

TEST(work_that_always_reads_zero_gets_fences_and_says_so) {
    fake.stamps_read_zero = true;
    start((gpulap_options){0});
    run_frames(20, 2 * MS);
    flush();
    assert_int_equal(live()->info->detail, GPULAP_DETAIL_FENCE);
    assert_reason(live()->info->fallback, GPULAP_REASON_ZERO_STAMPS);
    assert_int_equal(span(19, "submit 1")->source, GPULAP_SOURCE_FENCE);
    assert_bounds(frame(19)->gpu, 2 * MS);
    assert_untimed(span(19, "work"), GPULAP_REASON_ZERO_STAMPS);
    assert_int_equal(seen.messages, 2);
}

TEST(backwards_is_counted_and_neither_clamped_nor_wrapped) {
    start((gpulap_options){0});
    run_ticks("pass", 5000, 4200);
    assert_untimed(span(0, "pass"), GPULAP_REASON_BACKWARDS);
    assert_int_equal(scope("pass")->unmeasured, 1);
    assert_reason(scope("pass")->reason, GPULAP_REASON_BACKWARDS);
}

TEST(overlap_keeps_sum_union_and_span_apart) {
    start((gpulap_options){0});
    void *encoder = fake_encoder();
    compute_with_ticks(encoder, "a", 1000, 5000);
    compute_with_ticks(encoder, "b", 2000, 6000);
    compute_with_ticks(encoder, "c", 8000, 9000);
    submit(encoder);
    end_and_flush();
    assert_int_equal(frame(0)->sum_ns, 9000);
    assert_int_equal(frame(0)->busy_ns, 6000);
    assert_int_equal(frame(0)->span_ns, 8000);
    assert_timed(frame(0), 8000);
    assert_true(frame(0)->max_fps == 125000);
}

TEST(coarse_clock_shows_its_step_and_no_median) {
    const uint64_t step = 65536, durations[] = {0, 0, 65536, 0};
    start((gpulap_options){0});
    for (uint64_t index = 0; index < LAP_COUNT(durations); index++)
        run_ticks("kernel", (1 + 244 * index) * step, (1 + 244 * index) * step + durations[index]);
    assert_untimed(span(0, "kernel"), GPULAP_REASON_BELOW_RESOLUTION);
    assert_int_equal(live()->info->resolution_ns, step);
    assert_reason(scope("kernel")->reason, GPULAP_REASON_BELOW_RESOLUTION);
    assert_int_equal(scope("kernel")->gpu.p50.ns, GPULAP_NO_TIME);
}

TEST(ticks_are_scaled_by_their_period) {
    fake.backend.tick_ns = 83.333;
    start((gpulap_options){0});
    run_ticks("pass", 1000, 1120);
    assert_timed(span(0, "pass"), 10 * US);

    next_case();
    start((gpulap_options){0});
    run_ticks("pass", 1000, 1120);
    assert_timed(span(0, "pass"), 120);
}

TEST(unknown_period_is_said_to_be_unknown) {
    const double periods[] = {0, -1, NAN, INFINITY};
    for (size_t index = 0; index < LAP_COUNT(periods); index++, next_case()) {
        fake.backend.tick_ns = periods[index];
        start((gpulap_options){0});
        run_ticks("pass", 1000, 1120);
        assert_true(isnan(live()->info->tick_ns));
        assert_reason(live()->info->fallback, GPULAP_REASON_NO_TICK_PERIOD);
        assert_untimed(span(0, "pass"), GPULAP_REASON_NO_TICK_PERIOD);
    }
}

TEST(one_query_set_is_reused) {
    fake.map_delay_ns = 40 * FRAME_NS;
    start((gpulap_options){0});
    run_frames(200, MS);
    flush();
    assert_int_equal(live()->frames_timed, 200);
    assert_int_equal(fake.live[LAP_QUERY_SET], 1);
}

TEST(refusal_of_the_33rd_set_degrades_and_is_not_retried) {
    fake.max_sets = 1; /* Others hold the other 31. */
    start((gpulap_options){0});
    run_passes(2100);
    end_frame();
    run_frames(1, MS);
    flush();
    assert_int_equal(scope("pass")->unmeasured, 2100 - 2048);
    assert_untimed(frame(0), GPULAP_REASON_NO_SLOTS);
    assert_timed(frame(1), MS);
    assert_int_equal(fake.refused, 1);
}

TEST(refusal_of_the_first_set_gives_fences) {
    fake.max_sets = 0;
    start((gpulap_options){0});
    run_frames(1, MS);
    flush();
    assert_reason(live()->info->fallback, GPULAP_REASON_NO_SLOTS);
    assert_untimed(span(0, "work"), GPULAP_REASON_NO_SLOTS);
    assert_bounds(frame(0)->gpu, MS);
}

TEST(pass_2049_spills_into_a_second_set) {
    start((gpulap_options){0});
    run_passes(2049);
    end_and_flush();
    assert_int_equal(fake.stamps, 4098);
    for (size_t index = 0; index < 2049; index++)
        assert_timed(&kept(0)->spans[index], 100 + index);
}

TEST(six_queries_then_four_all_survive) {
    start((gpulap_options){0});
    void *encoders[] = {fake_encoder(), fake_encoder()};
    for (uint64_t pass = 0; pass < 5; pass++)
        compute_with_ticks(encoders[pass >= 3], "pass", 1 + 2 * pass, 2 + 2 * pass);
    submit_commands(2, (void *[]){finish(encoders[0], NULL), finish(encoders[1], NULL)});
    end_and_flush();
    assert_int_equal(fake.resolves, 2);
    for (uint64_t pass = 0; pass < 5; pass++) {
        assert_int_equal(kept(0)->spans[pass].begin_tick, 1 + 2 * pass);
        assert_int_equal(kept(0)->spans[pass].end_tick, 2 + 2 * pass);
    }
}

TEST(slots_of_unsubmitted_work_are_never_resolved) {
    start((gpulap_options){0});
    void *first = fake_encoder(), *dropped = fake_encoder();
    compute(first, "0 and 1", 100);
    compute(dropped, "2 and 3", 200);
    compute(first, "4 and 5", 300);
    fake_release(dropped);
    submit(first);
    end_and_flush();
    assert_null(fake.broken_rule);
    assert_int_equal(frame(0)->span_count, 2);
    assert_timed(frame(0), 400);
}

TEST(slow_readback_drops_and_counts_without_waiting) {
    fake.map_delay_ns = 5 * FRAME_NS - MS;
    start((gpulap_options){.max_readbacks = 3});
    for (int64_t number = 0; number < 20; number++)
        run_frames(1, 1000 + number);
    assert_int_equal(fake.sleeps, 0);
    flush();
    for (uint64_t number = 0; number < 20; number++) {
        if (number % 5 < 3)
            assert_timed(frame(number), 1000 + number);
        else
            assert_untimed(frame(number), GPULAP_REASON_DROPPED);
    }
    assert_int_equal(live()->frames_dropped, 8);
    assert_int_equal(fake.live[LAP_MAP_BUFFER], 3);
}

TEST(device_loss_loses_three_pending_reads_and_keeps_the_earlier) {
    start((gpulap_options){0});
    run_frames(2, MS);
    fake.map_delay_ns = GPULAP_SECOND;
    run_frames(3, MS);
    fake.lost = true;
    assert_int_equal(gpulap_flush(profiler, INT64_MAX), GPULAP_ERROR_DEVICE_LOST);
    for (uint64_t number = 2; number < 5; number++)
        assert_untimed(span(number, "work"), GPULAP_REASON_DEVICE_LOST);
    assert_int_equal(scope("work")->gpu.total_ns, 2 * MS);
    assert_true(live()->info->device_lost);
}

TEST(work_near_the_fence_floor_is_unresolved) {
    for (int blocking = 0; blocking < 2; blocking++, next_case()) {
        fake.latency_ns = 103 * MS;
        start((gpulap_options){.detail = GPULAP_DETAIL_FENCE, .fence_wait = blocking});
        run_pass("work", 104 * MS - 103 * MS);
        poll_for(110 * MS, 100 * US);
        end_and_flush();
        assert_untimed(span(0, "submit 1"), GPULAP_REASON_BELOW_FENCE_FLOOR);
        assert_untimed(frame(0), GPULAP_REASON_BELOW_FENCE_FLOOR);
        assert_in_range(live()->info->fence_floor.ns, 102 * MS, 104 * MS);
    }
}

TEST(clock_ramp_is_flagged_and_its_warm_up_excluded) {
    const int64_t times[] = {4, 4, 3, 2, 2, 2};
    start((gpulap_options){0});
    for (size_t index = 0; index < LAP_COUNT(times); index++)
        run_frames(1, times[index] * MS);
    flush();
    const gpulap_finding *drift = gpulap_summary_finds(live(), "clock-drift");
    assert_non_null(drift);
    assert_string_equal(drift->evidence,
                        "The first 3 frames were slow, and the very first took 4.00 ms. Without "
                        "them, the median frame time is 2.00 ms.");
}

TEST(one_slow_first_frame_is_no_warm_up_finding) {
    start((gpulap_options){0});
    run_frames(1, 4 * MS);
    run_frames(7, 2 * MS);
    flush();
    assert_null(gpulap_summary_finds(live(), "clock-drift"));
}

static void run_copy_and_draws(void) {
    void *encoder = fake_encoder();
    copy(encoder, "copy", MS);
    void *pass = begin_pass(encoder, GPULAP_KIND_RENDER, "pass", false);
    lap_begin_scope(profiler, encoder, pass, GPULAP_KIND_DRAWS, label("draws"));
    fake_work(encoder, 2 * MS, NULL);
    lap_end_scope(profiler, encoder, pass, GPULAP_KIND_DRAWS);
    end_pass(encoder);
    submit(encoder);
    end_and_flush();
}

TEST(pass_stamps_alone_mean_no_other_stamps) {
    fake.backend.encoder_stamps = fake.backend.in_pass_stamps = false;
    start((gpulap_options){0});
    run_copy_and_draws();
    assert_int_equal(fake.stamps, 2);
    assert_timed(span(0, "pass"), 2 * MS);
    assert_untimed(span(0, "copy"), GPULAP_REASON_NO_ENCODER_STAMPS);
    assert_untimed(span(0, "draws"), GPULAP_REASON_NO_IN_PASS_STAMPS);
    assert_true(span(0, "copy")->cpu_ns > 0 && span(0, "draws")->cpu_ns > 0);
}

TEST(no_stamps_mean_labelled_fence_timing) {
    fake.backend.pass_stamps = fake.backend.encoder_stamps = fake.backend.in_pass_stamps = false;
    start((gpulap_options){0});
    assert_int_equal(seen.messages, 1);
    run_copy_and_draws();
    assert_int_equal(frame(0)->detail, GPULAP_DETAIL_FENCE);
    assert_int_equal(span(0, "submit 1")->source, GPULAP_SOURCE_FENCE);
    assert_bounds(frame(0)->gpu, 3 * MS);
    assert_untimed(span(0, "pass"), GPULAP_REASON_NO_TIMESTAMPS);
    assert_reason(live()->info->fallback, GPULAP_REASON_NO_TIMESTAMPS);
}

static void run_self_timed_pass(void (*end)(void *encoder)) {
    void *encoder = fake_encoder();
    begin_pass(encoder, GPULAP_KIND_COMPUTE, "own", true);
    fake_work(encoder, MS, NULL);
    end(encoder);
    submit(encoder);
    end_and_flush();
}

TEST(pass_with_its_own_stamps_is_timed_from_outside_or_not_at_all) {
    start((gpulap_options){0});
    run_self_timed_pass(end_pass);
    run_self_timed_pass(fake_end_pass);
    assert_timed(span(0, "own"), MS);
    assert_int_equal(span(0, "own")->source, GPULAP_SOURCE_ENCODER_STAMPS);
    assert_untimed(span(1, "own"), GPULAP_REASON_OWN_STAMPS);

    next_case();
    fake.backend.encoder_stamps = false;
    start((gpulap_options){0});
    run_self_timed_pass(end_pass);
    assert_untimed(span(0, "own"), GPULAP_REASON_OWN_STAMPS);
    assert_untimed(frame(0), GPULAP_REASON_OWN_STAMPS);
}

static void run_from_one_begin(uint64_t begin, const uint64_t *ends, size_t count) {
    void *encoder = fake_encoder();
    for (size_t index = 0; index < count; index++)
        compute_with_ticks(encoder, numbered("pass ", index), begin, ends[index]);
    submit(encoder);
    end_and_flush();
}

TEST(begins_at_the_buffer_s_start_give_times_by_consecutive_ends) {
    const uint64_t ends[] = {710841, 1113165, 1567798};
    const int64_t times[] = {348333, 402324, 454633};
    start((gpulap_options){0});
    run_from_one_begin(362508, ends, 3);
    for (size_t index = 0; index < 3; index++) {
        assert_timed(&kept(0)->spans[index], times[index]);
        assert_int_equal(kept(0)->spans[index].source, GPULAP_SOURCE_LAP);
        assert_int_equal(kept(0)->spans[index].begin_tick, 362508);
    }
    assert_timed(frame(0), 1205290);
    assert_int_equal(frame(0)->sum_ns, 1205290);
    expect_finding(true, "begins-together", "start of the command buffer");
}

TEST(lap_after_a_shared_begin_holds_no_other_work) {
    fake.begins_together = true;
    start((gpulap_options){0});
    for (int number = 0; number < 2; number++) {
        void *encoder = fake_encoder();
        compute(encoder, "first", MS + 1);
        copy(encoder, "copy", 2 * MS);
        compute(encoder, "second", 3 * MS);
        if (number == 1)
            compute_with_ticks(encoder, "lost", 5, 0);
        compute(encoder, "third", MS);
        submit(encoder);
        end_and_flush();
        assert_timed(span(number, "copy"), 2 * MS);
        assert_timed(span(number, "second"), 3 * MS);
    }
    assert_timed(span(0, "third"), MS);
    assert_untimed(span(1, "third"), GPULAP_REASON_MISSING_STAMP);
}

TEST(coarse_clock_and_true_overlap_are_not_taken_for_shared_begins) {
    const uint64_t step = 65536, begin = 100 * step;
    const uint64_t ends[][3] = {{begin, begin, begin + 40 * step},
                                {begin + step, begin + 2 * step, begin + 5 * step},
                                {begin + 30 * step, begin + 41 * step},
                                {begin + 900001, begin + 400000, begin + 700000}};
    for (size_t way = 0; way < LAP_COUNT(ends); way++, next_case()) {
        start((gpulap_options){0});
        run_from_one_begin(begin, ends[way], ends[way][2] ? 3 : 2);
        assert_false(live()->info->begins_together);
        assert_int_equal(span(0, "pass 1")->gpu.high_ns, ends[way][1] - begin);
    }

    start((gpulap_options){0});
    run_passes(2);
    end_and_flush();
    run_from_one_begin(fake_tick(fake_now()),
                       (uint64_t[]){fake_tick(fake_now() + MS), fake_tick(fake_now() + 2 * MS)}, 2);
    assert_false(live()->info->begins_together);
}

/* One pass in each 33 ms, with no wait. Only a submit brings answers, as on wgpu-native. */
static void run_unhurried(size_t count, int64_t ns) {
    fake.backend.submit_checks_device = fake.backend.period_from_driver = true;
    start((gpulap_options){.every = 1});
    while (count-- > 0) {
        run_pass("work", ns);
        fake_advance(33 * MS);
        gpulap_end_frame(profiler);
    }
}

TEST(misstated_period_is_corrected_before_any_frame_is_delivered) {
    const double periods[][2] = {{41.67, 1}, {1, 41.67}, {83.33, 52.08}, {0.5, 1}};
    for (size_t way = 0; way < 4 * LAP_COUNT(periods); way++, next_case()) {
        const size_t count = way % 2 ? 60 : 200;
        const int64_t ns = way / 2 % 2 ? 300 * US : 20 * MS;
        fake.backend.tick_ns = periods[way / 4][0];
        fake.true_tick_ns = periods[way / 4][1];
        run_unhurried(count, ns);
        assert_true(count == 60 || live()->frames_timed > 190);
        flush();
        for (uint64_t number = 0; number < count; number++)
            assert_in_range(span(number, "work")->gpu.ns, ns - ns / 1000, ns + ns / 1000);
        assert_true(fabs(live()->info->tick_ns / fake.true_tick_ns - 1) < 0.001);
        assert_true(live()->info->stated_tick_ns == fake.backend.tick_ns);
        assert_int_equal(live()->info->clock_jumps, 0);
        expect_finding(true, "tick-period", "against the CPU's clock");
    }
}

TEST(a_clock_that_sleeps_is_told_from_a_slow_one_by_a_pause) {
    for (int sleeps = 0; sleeps < 2; sleeps++, next_case()) {
        fake.clock_sleeps = sleeps;
        fake.awake_ns = 10 * MS;
        fake.true_tick_ns = sleeps ? 1 : 3;
        run_unhurried(30, MS);
        for (int pause = 0; pause < 5; pause++) {
            fake_advance(300 * MS);
            run_frames(10, MS);
        }
        flush();
        for (uint64_t number = 0; number < 80; number++)
            assert_in_range(span(number, "work")->gpu.ns, MS - 30 * US, MS + 30 * US);
        expect_finding(!sleeps, "tick-period", "");
    }

    fake.clock_sleeps = true;
    fake.awake_ns = 10 * MS;
    run_unhurried(60, MS);
    flush();
    for (uint64_t number = 0; number < 60; number++)
        if (span(number, "work")->reason != GPULAP_REASON_NO_TICK_PERIOD)
            assert_timed(span(number, "work"), MS);
}

TEST(run_too_short_to_find_the_true_period_gets_no_times) {
    fake.true_tick_ns = 41.67;
    run_unhurried(5, MS);
    flush();
    for (uint64_t number = 0; number < 5; number++)
        assert_untimed(span(number, "work"), GPULAP_REASON_NO_TICK_PERIOD);
}

TEST(right_period_holds_only_the_first_frames) {
    for (int sleeps = 0; sleeps < 2; sleeps++, next_case()) {
        fake.clock_sleeps = sleeps;
        run_unhurried(8, MS);
        assert_int_equal(live()->frames_timed, 7);
        assert_timed(frame(0), MS);
        run_frames(200, MS);
        assert_timed(frame(200), MS);
        expect_finding(false, "tick-period", "");
    }

    run_unhurried(1, MS);
    poll_for(300 * MS, MS);
    assert_timed(frame(0), MS);
}

TEST(begins_shared_by_two_passes_on_a_coarse_clock_or_by_a_submit_are_found) {
    fake.begins_together = true;
    fake.step_ns = US;
    start((gpulap_options){0});
    for (int64_t number = 0; number < 20; number++) {
        void *encoder = fake_encoder();
        compute(encoder, "first", (348 + number) * US);
        compute(encoder, "second", 402 * US);
        submit(encoder);
        end_frame();
    }
    flush();
    assert_timed(span(19, "second"), 402 * US);

    next_case();
    start((gpulap_options){0});
    const uint64_t ends[] = {710841, 1113165, 1567798};
    void *commands[LAP_COUNT(ends)];
    for (size_t index = 0; index < LAP_COUNT(ends); index++) {
        void *encoder = fake_encoder();
        compute_with_ticks(encoder, numbered("", index), 362508, ends[index]);
        commands[index] = finish(encoder, NULL);
    }
    submit_commands(LAP_COUNT(ends), commands);
    end_and_flush();
    assert_timed(span(0, "1"), 402324);
    assert_timed(span(0, "2"), 454633);
}
