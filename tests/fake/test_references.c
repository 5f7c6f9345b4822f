/* Reference frames, and what the stamps inside a frame are kept from passing for. */
#include "harness.h"

enum {
    PASSES = 33
};
#define PASS_NS (8 * US)
#define LIGHT_NS (PASSES * PASS_NS)
#define STAMP_NS (3 * US)
#define STAMPED_NS (LIGHT_NS + STAMP_NS * 2 * (PASSES - 1))

static void start_device(bool encoder_stamps, gpulap_options options) {
    fake.backend.encoder_stamps = fake.backend.in_pass_stamps = encoder_stamps;
    fake.stamp_ns = STAMP_NS;
    start(options);
}

static void *encode_passes(size_t passes, int64_t ns) {
    void *encoder = fake_encoder();
    begin_scope(encoder, GPULAP_KIND_GROUP, "all");
    for (size_t pass = 0; pass < passes; pass++)
        compute(encoder, "work", ns);
    end_scope(encoder, GPULAP_KIND_GROUP);
    return encoder;
}

static void run_frames_of(size_t count, size_t passes, int64_t ns) {
    for (size_t number = 0; number < count; number++) {
        submit(encode_passes(passes, ns));
        end_frame();
    }
    flush();
}

static void run_wide_frames(size_t count, size_t encoders, int64_t ns) {
    for (size_t number = 0; number < count; number++) {
        void *commands[40];
        for (size_t index = 0; index < encoders; index++)
            commands[index] = finish(encode_passes(1, ns), NULL);
        submit_commands(encoders, commands);
        end_frame();
    }
}

static size_t references(void) {
    size_t count = 0;
    for (size_t index = 0; index < seen.frames.count; index++)
        count += seen.frames.items[index].view.reference;
    return count;
}

#define assert_near(ns, true_ns) assert_in_range(ns, (true_ns)*97 / 100, (true_ns)*103 / 100)

TEST(frame_time_is_the_programs_own_and_counts_stay_exact) {
    for (int encoder_stamps = 0; encoder_stamps < 2; encoder_stamps++, next_case()) {
        start_device(encoder_stamps, (gpulap_options){0});
        run_frames_of(450, PASSES, PASS_NS);
        const gpulap_summary *summary = live();
        /* Without a bracket, the first pass's own stamps still add to the gap that follows it. */
        int64_t own_ns = LIGHT_NS + (encoder_stamps ? 0 : 2 * STAMP_NS);
        assert_int_equal(summary->gpu.p50.ns, own_ns);
        assert_int_equal(summary->gpu.p95.ns, own_ns);
        assert_int_equal(summary->span.p50.ns, own_ns);
        assert_int_equal(summary->reference.p50.ns, own_ns);
        assert_int_equal(summary->stamped.p50.ns, STAMPED_NS);
        assert_int_equal(summary->distortion.ns, STAMPED_NS - own_ns);
        assert_true(summary->max_fps == 1e9 / (double)own_ns);
        assert_true(summary->frames_timed == 450 && summary->gpu.count == 120);
        assert_true(fabs(scope("work")->share - (double)LIGHT_NS / (double)own_ns) < 0.001);
        assert_int_equal(scope("work")->calls, 450 * PASSES);
        assert_int_equal(scope("work")->gpu.p50.ns, PASS_NS);
        assert_near(scope("all")->gpu.p50.ns, own_ns);
        assert_float_equal(scope("all")->share, 1, 0.03);
        assert_reason(scope("all")->reason, GPULAP_REASON_REFERENCE);
        assert_int_equal(scope("all")->references, 50);
        assert_int_equal(live()->scope_count, 2);
        expect_finding(true, "distortion", "longer than reference frames");
        expect_finding(false, "idle-gaps", "");
    }
}

TEST(they_are_one_frame_in_8_at_random_from_frame_50) {
    start_device(true, (gpulap_options){0});
    run_frames_of(1650, 4, PASS_NS);
    size_t phases[8] = {0}, count = 0;
    for (uint64_t number = 0; number < 1650; number++) {
        if (!frame(number)->reference)
            continue;
        assert_int_equal((number - 50) / 8, count++);
        assert_true(frame(number)->sum_ns == GPULAP_NO_TIME);
        assert_true(frame(number)->busy_ns == GPULAP_NO_TIME);
        phases[number % 8]++;
    }
    assert_int_equal(count, 200);
    for (size_t phase = 0; phase < 8; phase++)
        assert_in_range(phases[phase], 12, 38);
}

TEST(a_run_without_them_gives_an_estimate_and_blames_no_gap) {
    const struct {
        uint32_t every;
        size_t frames;
    } cases[] = {{0, 50}, {1, 300}};
    for (size_t index = 0; index < LAP_COUNT(cases); index++, next_case()) {
        start_device(true, (gpulap_options){.every = cases[index].every});
        run_frames_of(cases[index].frames, PASSES, PASS_NS);
        assert_int_equal(references(), 0);
        assert_int_equal(scope("work")->unmeasured, 0);
        assert_int_equal(live()->gpu.p50.ns, STAMPED_NS);
        assert_int_equal(live()->distortion.ns, GPULAP_NO_TIME);
        assert_bounds(live()->distortion, STAMPED_NS - LIGHT_NS);
        expect_finding(true, "distortion", "is estimated at up to");
        expect_finding(false, "idle-gaps", "");
    }
}

TEST(a_heavy_frame_or_a_lone_pass_needs_none) {
    start_device(true, (gpulap_options){0});
    run_frames_of(200, PASSES, 300 * US);
    run_frames_of(200, 1, PASS_NS);
    assert_int_equal(references(), 0);
    assert_int_equal(live()->distortion.high_ns, GPULAP_NO_TIME);
    expect_finding(false, "distortion", "");
}

TEST(stamps_that_are_found_to_cost_nothing_are_no_finding) {
    start_device(true, (gpulap_options){0});
    fake.stamp_ns = 0;
    run_frames_of(200, PASSES, PASS_NS);
    assert_int_equal(live()->distortion.ns, 0);
    expect_finding(false, "distortion", "");
}

TEST(the_programs_own_gaps_are_still_found) {
    start_device(true, (gpulap_options){0});
    for (int number = 0; number < 200; number++) {
        void *encoder = encode_passes(PASSES - 1, PASS_NS);
        fake_work(encoder, 400 * US, NULL);
        compute(encoder, "last", PASS_NS);
        submit(encoder);
        end_frame();
    }
    expect_finding(true, "idle-gaps", "at least 400 µs of the 664 µs");
}

TEST(slow_frames_and_other_phases_keep_their_time) {
    start_device(true, (gpulap_options){.window = 2000});
    run_frames_of(300, PASSES, 300 * US);
    for (int round = 0; round < 20; round++) {
        run_frames_of(39, PASSES, PASS_NS);
        run_frames_of(1, PASSES, 400 * US);
    }
    assert_int_equal(live()->gpu.p50.ns, LIGHT_NS);
    assert_near(live()->gpu.p95.ns, 300 * US * PASSES);
    assert_near(live()->gpu.max_ns, 400 * US * PASSES);
    assert_near(live()->gpu.total_ns, PASSES * (300 * US * 300 + 780 * PASS_NS + 400 * US * 20));
}

TEST(the_programs_own_variation_is_not_taken_for_the_stamps) {
    for (int64_t stamp_ns = 0; stamp_ns <= STAMP_NS; stamp_ns += STAMP_NS, next_case()) {
        start_device(true, (gpulap_options){.window = 1000});
        fake.stamp_ns = stamp_ns;
        for (int64_t number = 0; number < 600; number++)
            run_frames_of(1, PASSES, (number % 2 ? 12 * US : PASS_NS) + number % 7);
        assert_in_range(live()->distortion.ns, 64 * stamp_ns, 64 * stamp_ns + 200);
        assert_near(live()->gpu.p95.ns, 12 * US * PASSES);
        assert_near(live()->gpu.total_ns, 10 * US * PASSES * 600);
    }
}

TEST(frames_too_unlike_to_compare_leave_an_estimate) {
    start_device(true, (gpulap_options){0});
    for (int64_t number = 0; number < 160; number++)
        run_frames_of(1, PASSES, PASS_NS + number * 37 % 101 * US);
    assert_true(references() > 10);
    assert_int_equal(live()->distortion.ns, GPULAP_NO_TIME);
    expect_finding(true, "distortion", "too few or too varied");
}

TEST(many_encoders_in_a_submit_are_enclosed_as_one) {
    for (int encoder_stamps = 0; encoder_stamps < 2; encoder_stamps++, next_case()) {
        start_device(encoder_stamps, (gpulap_options){0});
        run_wide_frames(200, PASSES, PASS_NS);
        assert_near(live()->gpu.p50.ns, LIGHT_NS);
    }
}

TEST(a_frame_that_ends_sooner_than_foreseen_gets_no_short_time) {
    start_device(false, (gpulap_options){0});
    size_t withheld = 0;
    for (uint64_t number = 0; number < 1200; number++) {
        size_t passes = number % 12 == 11 ? PASSES - 10 : PASSES;
        run_frames_of(1, passes, PASS_NS);
        if (frame(number)->reason == GPULAP_MEASURED)
            assert_true(frame(number)->gpu.ns >= (int64_t)passes * PASS_NS);
        else
            withheld++;
    }
    assert_in_range(withheld, 1, 25);
}

TEST(work_encoded_ahead_keeps_its_frame_time_and_its_share_of_stamps) {
    start_device(true, (gpulap_options){0});
    void *ahead[20];
    for (size_t number = 0; number < 800; number++) {
        for (size_t index = 0; number % 20 == 0 && index < 20; index++)
            ahead[index] = finish(encode_passes(PASSES, PASS_NS), NULL);
        submit_commands(1, &ahead[number % 20]);
        end_frame();
    }
    flush();
    assert_int_equal(live()->frames_timed, 800);
    assert_true(references() <= 800 / 8);
}

TEST(a_coarse_clock_sets_mean_against_mean) {
    fake.step_ns = 65536;
    start_device(false, (gpulap_options){.window = 1000});
    for (int64_t number = 0; number < 1000; number++) {
        fake_advance(number * 7919 % 65536);
        run_frames_of(1, PASSES, PASS_NS);
    }
    assert_bounds(live()->gpu_mean.time, LIGHT_NS + 2 * STAMP_NS);
    assert_true(live()->gpu_mean.time.ns < (LIGHT_NS + STAMPED_NS) / 2);
    assert_true(live()->distortion.ns > 0);
}

/* By chance, most reference frames can fall among the light frames and most others among the heavy.
 */
TEST(a_load_that_comes_and_goes_is_not_taken_for_the_stamps) {
    const size_t spells[][2] = {{4, 6}, {6, 10}, {12, 14}, {12, 20}};
    for (size_t index = 0; index < 2 * LAP_COUNT(spells); index++, next_case()) {
        const size_t *spell = spells[index / 2];
        start_device(index % 2, (gpulap_options){0});
        for (size_t number = 0; number < 500; number++) {
            bool heavy = number % (spell[0] + spell[1]) >= spell[0];
            run_frames_of(1, 10, heavy ? 150 * US : PASS_NS);
            assert_true(live()->distortion.ns <= 18 * STAMP_NS);
        }
    }
}

TEST(a_scope_with_many_calls_keeps_its_live_time) {
    start_device(true, (gpulap_options){0});
    for (int number = 0; number < 100; number++) {
        run_frames_of(1, 128, PASS_NS);
        assert_int_equal(scope("work")->gpu.p50.ns, PASS_NS);
    }
    assert_true(references() > 0);
}

TEST(frames_that_mix_early_work_with_new_take_none) {
    start_device(true, (gpulap_options){0});
    void *held = finish(encode_passes(PASSES, PASS_NS), NULL);
    for (int number = 0; number < 200; number++) {
        submit_commands(1, &held);
        submit(encode_passes(PASSES, PASS_NS));
        held = finish(encode_passes(PASSES, PASS_NS), NULL);
        end_frame();
    }
    submit_commands(1, &held);
    assert_int_equal(scope("work")->unmeasured, 0);
    expect_finding(true, "distortion", "is estimated at up to");
}

TEST(a_discarded_encoder_does_not_stop_them) {
    start_device(true, (gpulap_options){0});
    for (int number = 0; number < 200; number++) {
        void *unwanted = encode_passes(1, US);
        lap_discard(profiler, unwanted);
        fake_release(unwanted);
        run_frames_of(1, PASSES, PASS_NS);
    }
    assert_int_equal(live()->gpu.p50.ns, LIGHT_NS);
}

TEST(passes_that_begin_together_all_keep_their_stamps) {
    fake.begins_together = true;
    start_device(false, (gpulap_options){0});
    run_frames_of(200, 20, 50 * US);
    for (uint64_t number = 50; number < 200; number++)
        assert_reason(frame(number)->reason, GPULAP_MEASURED);
}

TEST(a_groups_share_holds_those_of_its_passes_where_stamps_lengthen_them) {
    fake.stamps_cost_within = true;
    start_device(true, (gpulap_options){0});
    run_frames_of(450, PASSES, PASS_NS);
    assert_int_equal(scope("work")->gpu.p50.ns, PASS_NS + 2 * STAMP_NS);
    assert_near(scope("all")->gpu.p50.ns, LIGHT_NS);
    assert_float_equal(scope("work")->share, 1, 0.03);
    assert_float_equal(scope("all")->share, 1, 0.03);
}

TEST(readbacks_within_a_submit_are_gpulaps_cost_too) {
    fake.resolve_ns = 20 * US;
    start_device(true, (gpulap_options){0});
    run_wide_frames(200, 8, 200 * US);
    assert_near(live()->gpu.p50.ns, 1600 * US);

    next_case();
    fake.resolve_ns = 20 * US;
    start_device(true, (gpulap_options){.every = 1});
    run_wide_frames(40, 16, 10 * US);
    expect_finding(false, "idle-gaps", "");
}

TEST(a_steady_run_with_wide_submits_allocates_nothing) {
    start_device(true, (gpulap_options){0});
    run_wide_frames(300, 40, PASS_NS);
    size_t requests = heap.requests;
    run_wide_frames(100, 40, PASS_NS);
    assert_int_equal(heap.requests, requests);
}
