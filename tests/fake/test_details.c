/* What each detail that uses stamps makes of the same frame. */
#include "harness.h"

static void run_scene(gpulap_detail detail) {
    start((gpulap_options){.detail = detail});
    void *encoder = fake_encoder();
    begin_scope(encoder, GPULAP_KIND_GROUP, "group");
    compute(encoder, "first", 100);
    fake_work(encoder, 7, NULL);
    compute(encoder, "second", 200);
    end_scope(encoder, GPULAP_KIND_GROUP);
    copy(encoder, "copy", 50);
    submit_commands(1, (void *[]){finish(encoder, "scene")});
    fake_advance(MS);
    run_pass("later", 400);
    end_and_flush();
}

TEST(spans_leave_out_gaps_and_frame_time_leaves_out_idling) {
    run_scene(GPULAP_DETAIL_SPANS);
    assert_int_equal(fake.stamps, 8);
    assert_timed(span(0, "second"), 200);
    assert_int_equal(span(0, "second")->source, GPULAP_SOURCE_PASS_STAMPS);
    assert_int_equal(span(0, "second")->gpu_begin_ns - span(0, "first")->gpu_begin_ns, 107);
    assert_timed(span(0, "copy"), 50);
    assert_timed(span(0, "group"), 307);
    assert_timed(frame(0), 757);
    assert_int_equal(frame(0)->sum_ns, 750);
    assert_int_equal(frame(0)->busy_ns, 750);
    assert_true(frame(0)->span_ns > MS);
}

TEST(laps_take_in_gaps_for_fewer_stamps) {
    run_scene(GPULAP_DETAIL_LAPS);
    assert_int_equal(fake.stamps, 6);
    assert_timed(span(0, "first"), 100);
    assert_timed(span(0, "second"), 207);
    assert_int_equal(span(0, "second")->source, GPULAP_SOURCE_LAP);
    assert_timed(span(0, "copy"), 50);
    assert_timed(frame(0), 757);
    assert_int_equal(frame(0)->sum_ns, 757);
}

TEST(frame_stamps_only_encoders) {
    run_scene(GPULAP_DETAIL_FRAME);
    assert_int_equal(fake.stamps, 4);
    assert_timed(span(0, "scene"), 357);
    assert_timed(span(0, "encoder"), 400);
    assert_int_equal(span(0, "group")->parent, 0);
    assert_untimed(span(0, "first"), GPULAP_REASON_DETAIL);
    assert_untimed(span(0, "group"), GPULAP_REASON_DETAIL);
    assert_timed(frame(0), 757);
}

TEST(frame_without_encoder_stamps_is_laps) {
    fake.backend.encoder_stamps = false;
    run_scene(GPULAP_DETAIL_FRAME);
    assert_int_equal(frame(0)->detail, GPULAP_DETAIL_LAPS);
    assert_int_equal(live()->info->requested, GPULAP_DETAIL_FRAME);
    assert_reason(live()->info->fallback, GPULAP_REASON_NO_ENCODER_STAMPS);
    assert_timed(span(0, "second"), 207);
}

TEST(frame_gives_the_reason_of_its_encoder) {
    fake.stamps_read_zero = true;
    start((gpulap_options){.detail = GPULAP_DETAIL_FRAME});
    run_frames(2, MS);
    flush();
    assert_untimed(frame(0), GPULAP_REASON_ZERO_STAMPS);
    assert_untimed(frame(1), GPULAP_REASON_ZERO_STAMPS);
}

static void run_laps_ending_at(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    start((gpulap_options){.detail = GPULAP_DETAIL_LAPS});
    void *encoder = fake_encoder();
    compute_with_ticks(encoder, "a", 1000, a);
    compute_with_ticks(encoder, "b", 0, b);
    compute_with_ticks(encoder, "c", 0, c);
    compute_with_ticks(encoder, "d", 0, d);
    submit(encoder);
    end_and_flush();
}

TEST(laps_add_up_where_passes_overlap) {
    run_laps_ending_at(5000, 4000, 6000, 9000);
    assert_untimed(span(0, "b"), GPULAP_REASON_OVERLAPPED);
    assert_timed(span(0, "c"), 1000);
    assert_int_equal(frame(0)->sum_ns, 8000);
}

TEST(bad_end_spoils_two_laps_and_no_more) {
    const uint64_t ends[] = {0, 7, UINT64_C(1) << 40, UINT64_MAX};
    for (size_t index = 0; index < LAP_COUNT(ends); index++, next_case()) {
        run_laps_ending_at(5000, ends[index], 6000, 9000);
        assert_timed(span(0, "a"), 4000);
        assert_int_equal(span(0, "b")->gpu.ns, GPULAP_NO_TIME);
        assert_int_equal(span(0, "c")->gpu.ns, GPULAP_NO_TIME);
        assert_timed(span(0, "d"), 3000);
        assert_int_equal(frame(0)->gpu.ns, GPULAP_NO_TIME);
    }
}

TEST(lap_does_not_swallow_an_untimed_pass) {
    fake.backend.encoder_stamps = false;
    start((gpulap_options){.detail = GPULAP_DETAIL_LAPS});
    void *encoder = fake_encoder();
    compute(encoder, "before", 100);
    begin_pass(encoder, GPULAP_KIND_COMPUTE, "own", true);
    fake_work(encoder, MS, NULL);
    end_pass(encoder);
    compute(encoder, "after", 200);
    submit(encoder);
    end_and_flush();
    assert_timed(span(0, "after"), 200);
}

TEST(every_detail_is_found_by_its_name) {
    gpulap_detail found = GPULAP_DETAIL_FENCE;
    for (gpulap_detail detail = 0; detail <= GPULAP_DETAIL_DISPATCHES; detail++) {
        assert_true(gpulap_detail_from_name(gpulap_detail_name(detail), &found));
        assert_int_equal(found, detail);
    }
    assert_false(gpulap_detail_from_name("span", &found));
    assert_null(gpulap_detail_name(GPULAP_DETAIL_DISPATCHES + 1));
}
