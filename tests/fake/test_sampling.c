/* Timing one frame in so many, or as many as a budget allows. */
#include "harness.h"

/* Returns the wall time that they took. */
static int64_t run_busy_frames(size_t count, size_t passes, int64_t frame_ns) {
    int64_t began = fake_now();
    for (size_t number = 0; number < count; number++) {
        void *encoder = fake_encoder();
        for (size_t pass = 0; pass < passes; pass++)
            compute(encoder, "work", US);
        submit(encoder);
        fake_advance(frame_ns);
        gpulap_end_frame(profiler);
    }
    flush();
    return fake_now() - began;
}

TEST(one_frame_in_each_run_is_timed_and_the_rest_cost_no_stamps) {
    start((gpulap_options){.every = 8, .max_readbacks = FEW_READBACKS});
    run_frames(400, MS);
    assert_int_equal(seen.frames.count, 50);
    assert_int_equal(fake.stamps, 2 * 50);
    assert_int_equal(fake.resolves, 50);
    for (size_t index = 0; index < seen.frames.count; index++) {
        assert_int_equal(seen.frames.items[index].view.number / 8, index);
        assert_timed(&seen.frames.items[index].view, MS);
    }
    assert_true(live()->frames_seen == 400 && live()->frames_timed == 50);
    assert_true(live()->frames_dropped == 0 && live()->info->frames_unsampled == 350);
    assert_reason(live()->reason, GPULAP_REASON_NOT_SAMPLED);
    assert_true(isnan(live()->info->overhead_high));
    assert_int_equal(seen.messages, 0);
}

TEST(no_period_in_the_work_is_locked_on) {
    start((gpulap_options){.every = 4});
    run_frames(4800, US);
    for (size_t period = 2; period <= 8; period++) {
        size_t phases[8] = {0}, fair = seen.frames.count / period;
        for (size_t index = 0; index < seen.frames.count; index++)
            phases[seen.frames.items[index].view.number % period]++;
        for (size_t phase = 0; phase < period; phase++)
            assert_in_range(phases[phase], fair * 3 / 4, fair * 5 / 4);
    }
}

TEST(every_kind_of_scope_passes_quietly_through_an_unsampled_frame) {
    for (gpulap_detail detail = 0; detail <= GPULAP_DETAIL_FENCE; detail++, next_case()) {
        start((gpulap_options){.every = 5, .detail = detail});
        for (int number = 0; number < 20; number++) {
            gpulap_cpu_scope encoding = gpulap_begin_cpu(profiler, "encode");
            void *encoder = fake_encoder();
            assert_int_equal(begin_scope(encoder, GPULAP_KIND_GROUP, "group"), GPULAP_OK);
            compute(encoder, "work", 2 * MS);
            copy(encoder, "copy", MS);
            assert_int_equal(end_scope(encoder, GPULAP_KIND_GROUP), GPULAP_OK);
            submit(encoder);
            gpulap_end_cpu(profiler, encoding);
            gpulap_count(profiler, "items", 3);
            poll_for(5 * MS, 50 * US);
            end_frame();
        }
        flush();
        assert_int_equal(seen.frames.count, 4);
        for (size_t index = 0; index < seen.frames.count; index++) {
            assert_bounds(seen.frames.items[index].view.gpu, 3 * MS);
            assert_true(seen.frames.items[index].view.gpu.low_ns > 2 * MS);
            assert_true(seen.frames.items[index].counters->value == 3);
        }
        assert_int_equal(scope("encode")->calls, 4);
    }
}

TEST(work_encoded_a_frame_ahead_is_timed_whole_or_not_at_all) {
    start((gpulap_options){.every = 10});
    void *ahead = fake_encoder();
    compute(ahead, "ahead", 2 * MS);
    for (int number = 0; number < 200; number++) {
        submit(ahead);
        run_pass("now", MS);
        ahead = fake_encoder();
        compute(ahead, "ahead", 2 * MS);
        end_frame();
    }
    submit(ahead);
    flush();
    assert_in_range(seen.frames.count, 17, 20);
    for (size_t index = 0; index < seen.frames.count; index++)
        assert_timed(&seen.frames.items[index].view, 3 * MS);
    assert_int_equal(live()->frames_seen, 200);
}

TEST(a_budget_takes_the_finest_detail_that_it_can_use_often) {
    const struct {
        int64_t frame_ns;
        bool keep_detail;
        gpulap_detail detail;
        size_t least_timed;
    } cases[] = {{50 * MS, false, GPULAP_DETAIL_SPANS, 1990},
                 {10 * MS, false, GPULAP_DETAIL_SPANS, 600},
                 {400 * US, false, GPULAP_DETAIL_LAPS, 45},
                 {400 * US, true, GPULAP_DETAIL_SPANS, 25}};
    for (size_t index = 0; index < LAP_COUNT(cases); index++, next_case()) {
        start((gpulap_options){.overhead = 0.01, .keep_detail = cases[index].keep_detail});
        int64_t wall_ns = run_busy_frames(2000, 33, cases[index].frame_ns);
        assert_in_range(seen.frames.count, cases[index].least_timed, 2000);
        for (size_t kept = 0; kept < seen.frames.count; kept++)
            assert_int_equal(seen.frames.items[kept].view.detail, cases[index].detail);
        /* The dearest stamp that was measured took 2.8 µs. */
        double spent = 2800 * (double)fake.stamps / (double)wall_ns;
        const gpulap_info *info = live()->info;
        assert_true(info->overhead_low < spent && spent < info->overhead_high);
        assert_true(info->overhead_high < 0.0105);
        assert_int_equal(info->detail, cases[index].detail);
    }
}

TEST(a_budget_follows_the_load_and_banks_no_pause) {
    start((gpulap_options){.overhead = 0.01});
    run_busy_frames(200, 2, 20 * MS);
    assert_int_equal(live()->info->every, 1);
    run_busy_frames(500, 33, MS);
    uint32_t every = live()->info->every;
    assert_in_range(every, 20, 30);
    size_t before = seen.frames.count;
    run_busy_frames(1, 33, 60 * GPULAP_SECOND);
    run_busy_frames(10 * (size_t)every, 33, MS);
    assert_in_range(seen.frames.count - before, 8, 13);
}

TEST(a_budget_times_no_more_often_than_asked) {
    start((gpulap_options){.overhead = 0.5, .every = 10});
    run_busy_frames(108, 1, MS);
    assert_int_equal(seen.frames.count, 10);
}

TEST(a_budget_outside_0_to_1_is_refused) {
    const double budgets[] = {-0.01, 5, NAN};
    for (size_t index = 0; index < LAP_COUNT(budgets); index++, next_case()) {
        gpulap_error error;
        assert_int_equal(try_start((gpulap_options){.overhead = budgets[index]}, &error),
                         GPULAP_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "overhead"));
    }
}
