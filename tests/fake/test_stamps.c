/* Stamps and readbacks that go wrong in ways akin to the field faults. */
#include "harness.h"

#include "profiler/encoders.h"

static void switch_to_late_resolve(void) {
    fake.stamps_read_zero = true;
    run_frames(1, MS);
    fake.stamps_read_zero = false;
    assert_true(live()->info->late_resolve);
}

static void run_frame_with(bool *fault) {
    *fault = true;
    run_frames(1, 3 * MS);
    flush();
    *fault = false;
}

TEST(rejected_submit_does_not_repeat_old_values) {
    for (int late = 0; late < 2; late++, next_case()) {
        start((gpulap_options){0});
        late ? switch_to_late_resolve() : run_frames(1, MS);
        run_frames(SLOT_CYCLE, MS);
        run_frame_with(&fake.rejects_submits);
        run_frames(1, 2 * MS);
        flush();
        assert_untimed(span(SLOT_CYCLE + 1, "work"), GPULAP_REASON_STALE);
        assert_timed(span(SLOT_CYCLE + 2, "work"), 2 * MS);
    }
}

TEST(skipped_stamps_do_not_repeat_old_values) {
    start((gpulap_options){0});
    run_frames(SLOT_CYCLE, MS);
    run_frame_with(&fake.skips_stamps);
    assert_untimed(span(SLOT_CYCLE, "work"), GPULAP_REASON_STALE);
}

static void leave_by_failed_map(void) {
    run_frame_with(&fake.fails_maps);
}

static void leave_by_early_resolve(void) {
    run_frame_with(&fake.resolves_too_soon);
}

static void leave_by_submit_behind_its_back(void) {
    void *encoder = fake_encoder();
    compute(encoder, "work", 3 * MS);
    void *commands = finish(encoder, NULL);
    fake.backend.call->submit(&fake.backend, &fake, 1, &commands, NULL);
    fake_release(commands);
    lap_abandon_entries(profiler, true);
}

TEST(old_values_that_were_never_read_are_not_taken_for_new) {
    void (*const ways[])(void) = {leave_by_failed_map, leave_by_early_resolve,
                                  leave_by_submit_behind_its_back};
    for (size_t way = 0; way < 2 * LAP_COUNT(ways); way++, next_case()) {
        start((gpulap_options){0});
        ways[way / 2]();
        run_frames(1, MS);
        fake.skips_stamps = way % 2;
        run_frames(SLOT_CYCLE, MS);
        flush();
        assert_int_equal(live()->frames_timed, fake.skips_stamps ? 1 : 1 + SLOT_CYCLE);
    }
}

TEST(early_resolves_do_not_give_one_pass_the_time_of_another) {
    fake.resolves_too_soon = true;
    start((gpulap_options){0});
    for (int number = 0; number < 3; number++) {
        for (int64_t index = 0; index < 80; index++)
            run_pass("work", 100 * US + index);
        end_and_flush();
    }
    for (size_t index = 0; index < 80; index++) {
        assert_int_equal(kept(0)->spans[index].gpu.ns, GPULAP_NO_TIME);
        assert_timed(&kept(2)->spans[index], 100 * US + index);
    }
}

TEST(empty_pass_stops_spoiling_frames_once_it_is_known_to_be_empty) {
    start((gpulap_options){0});
    for (int number = 0; number < 2 * SLOT_CYCLE; number++) {
        void *encoder = fake_encoder();
        compute_with_ticks(encoder, "empty", 0, 0);
        compute(encoder, "work", MS);
        submit(encoder);
        end_and_flush();
    }
    assert_untimed(frame(0), GPULAP_REASON_ZERO_STAMPS);
    assert_int_equal(live()->frames_timed, 2 * SLOT_CYCLE - 1);
    assert_int_equal(live()->gpu.max_ns, MS);
    assert_int_equal(live()->info->detail, GPULAP_DETAIL_SPANS);
}

TEST(counter_reset_between_frames_costs_no_time) {
    start((gpulap_options){0});
    run_frames(2, MS);
    fake.tick_origin = 1 - (uint64_t)fake_now();
    run_frames(2, MS);
    assert_int_equal(live()->frames_timed, 4);
    assert_int_equal(live()->info->clock_jumps, 1);
    assert_in_range(span(2, "work")->gpu_begin_ns - span(1, "work")->gpu_begin_ns, FRAME_NS,
                    FRAME_NS + MS);
}

TEST(counter_leap_within_a_frame_leaves_it_without_a_total) {
    start((gpulap_options){0});
    run_pass("before", MS);
    fake.tick_origin = UINT64_C(1) << 50;
    run_pass("after", 2 * MS);
    end_and_flush();
    assert_timed(span(0, "before"), MS);
    assert_timed(span(0, "after"), 2 * MS);
    assert_untimed(frame(0), GPULAP_REASON_IMPLAUSIBLE);
}

TEST(ticks_near_2_to_the_64_stay_exact_and_may_wrap) {
    start((gpulap_options){0});
    fake.tick_origin = 0 - (uint64_t)(fake_now() + FRAME_NS + MS / 2);
    run_frames(3, MS + 1);
    assert_true(span(0, "work")->end_tick > UINT64_MAX - FRAME_NS);
    assert_timed(span(0, "work"), MS + 1);
    assert_untimed(span(1, "work"), GPULAP_REASON_BACKWARDS);
    assert_timed(span(2, "work"), MS + 1);
}

TEST(wild_stamps_do_not_condemn_their_neighbours) {
    const uint64_t far = UINT64_C(1) << 63;
    start((gpulap_options){0});
    void *encoder = fake_encoder();
    compute_with_ticks(encoder, "far away", far, far + 10);
    compute_with_ticks(encoder, "too long", 1, far);
    compute_with_ticks(encoder, "all ones", 5, UINT64_MAX);
    compute(encoder, "first", MS);
    compute(encoder, "second", MS);
    submit(encoder);
    end_and_flush();
    assert_untimed(span(0, "far away"), GPULAP_REASON_IMPLAUSIBLE);
    assert_untimed(span(0, "too long"), GPULAP_REASON_IMPLAUSIBLE);
    assert_untimed(span(0, "all ones"), GPULAP_REASON_MISSING_STAMP);
    assert_timed(span(0, "first"), MS);
    assert_untimed(frame(0), GPULAP_REASON_IMPLAUSIBLE);
}

TEST(step_of_a_stepping_clock_is_learnt) {
    fake.step_ns = 32;
    start((gpulap_options){0});
    assert_int_equal(live()->info->resolution_ns, GPULAP_NO_TIME);
    run_frames(20, MS + 7);
    assert_int_equal(live()->info->resolution_ns, 32);
}

TEST(failed_readback_costs_one_frame) {
    bool *const faults[] = {&fake.fails_maps, &fake.hides_mapped_range};
    for (size_t index = 0; index < LAP_COUNT(faults); index++, next_case()) {
        start((gpulap_options){.max_readbacks = 1});
        run_frame_with(faults[index]);
        run_frames(1, MS);
        assert_untimed(span(0, "work"), GPULAP_REASON_READBACK_FAILED);
        assert_timed(span(1, "work"), MS);
    }
}

TEST(refused_object_costs_one_frame) {
    for (lap_object type = LAP_RESOLVE_BUFFER; type <= LAP_ENCODER; type++, next_case()) {
        start((gpulap_options){0});
        type == LAP_ENCODER ? switch_to_late_resolve() : end_frame();
        fake.refuses = 1U << type;
        run_frames(1, MS);
        flush();
        fake.refuses = 0;
        run_frames(1, MS);
        flush();
        assert_untimed(span(1, "work"), GPULAP_REASON_READBACK_FAILED);
        assert_timed(span(2, "work"), MS);
    }
}

TEST(readback_that_never_works_gives_way_to_fences) {
    for (int refused = 0; refused < 2; refused++, next_case()) {
        fake.fails_maps = !refused;
        fake.refuses = refused ? 1U << LAP_RESOLVE_BUFFER : 0;
        start((gpulap_options){0});
        run_frames(12, MS);
        assert_reason(live()->info->fallback, GPULAP_REASON_READBACK_FAILED);
        assert_bounds(frame(11)->gpu, MS);
    }
}

TEST(maps_answered_out_of_order_reach_their_own_frames) {
    start((gpulap_options){0});
    for (int64_t number = 0; number < 4; number++) {
        fake.map_delay_ns = (12 - 3 * number) * FRAME_NS;
        run_frames(1, MS + number);
    }
    poll_for(20 * FRAME_NS, MS);
    for (uint64_t number = 0; number < 4; number++)
        assert_timed(frame(number), MS + number);
}

TEST(map_that_never_comes_does_not_hold_up_later_frames) {
    start((gpulap_options){0});
    fake.map_delay_ns = 2 * GPULAP_SECOND;
    run_frames(1, MS);
    fake.map_delay_ns = 0;
    run_frames(200, 2 * MS);
    assert_untimed(frame(0), GPULAP_REASON_READBACK_FAILED);
    assert_int_equal(live()->frames_timed, 200);
}

TEST(answers_inside_submit_spare_the_poll) {
    fake.backend.submit_checks_device = true;
    start((gpulap_options){0});
    run_frames(5, MS);
    assert_int_equal(fake.polls, 0);
    assert_timed(frame(3), MS);
}

TEST(late_resolve_outlasts_a_useless_work_done) {
    for (fake_work_done how = WORK_DONE_FAILS; how <= WORK_DONE_SILENT; how++, next_case()) {
        fake.backend.submit_checks_device = fake.resolves_too_soon = true;
        fake.work_done = how;
        start((gpulap_options){0});
        run_frames(100, MS);
        assert_timed(frame(5), MS);
        assert_timed(frame(95), MS);
    }
}

static int64_t light_or_heavy(uint64_t number) {
    return (number % 3 ? MS : 9 * MS) + (int64_t)number;
}

TEST(copy_that_overtakes_its_resolve_gives_no_frame_the_time_of_another) {
    for (int way = 0; way < 12; way++, next_case()) {
        const uint64_t count = UINT64_C(3) * SLOT_CYCLE, first_overtaken = way % 2 ? 40 : 0;
        fake.backend.submit_checks_device = way / 2 % 2;
        fake.latency_ns = way / 4 * FRAME_NS;
        start((gpulap_options){.every = 1});
        for (uint64_t number = 0; number < count; number++) {
            fake.copy_overtakes = number >= first_overtaken;
            run_frames(1, light_or_heavy(number));
        }
        flush();
        for (uint64_t number = 0; number < count; number++) {
            const gpulap_span *work = span(number, "work");
            if (work->reason == GPULAP_MEASURED || number < first_overtaken || number > 80)
                assert_timed(work, light_or_heavy(number));
        }
        assert_true(live()->frames_timed >= count - 8);
    }
}
