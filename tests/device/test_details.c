/* The same program, at each detail and on devices that can stamp everything, passes, or nothing. */
#include "work.h"

static const kept_frame *run(void **state, rig_stamps stamps, gpulap_options options) {
    test_rig *rig = rig_open(state, stamps);
    rig_profile(rig, options);
    submit_every_kind(rig);
    const kept_frame *kept = rig_end_frame(rig);
    assert_true(span_named(kept, "cpu")->cpu_ns >= span_named(kept, "group")->cpu_ns);
    assert_true(span_named(kept, "compute")->cpu_ns > 0);
    assert_int_equal(kept->frame.reason, GPULAP_MEASURED);
    assert_true(kept->frame.gpu.ns > 0 && kept->frame.max_fps > 0);
    return kept;
}

static const gpulap_info *info_of(void **state) {
    return gpulap_live(((test_rig *)*state)->lap)->info;
}

static void assert_untimed(const kept_frame *kept, const char *name, gpulap_reason reason) {
    const gpulap_span *span = span_named(kept, name);
    assert_int_equal(span->reason, reason);
    assert_int_equal(span->gpu.ns, GPULAP_NO_TIME);
}

static void assert_inside(const kept_frame *kept, const char *inner_name, const char *outer_name) {
    const gpulap_span *inner = span_named(kept, inner_name), *outer = span_named(kept, outer_name);
    assert_ptr_equal(&kept->spans[inner->parent], outer);
    assert_true(outer->gpu_begin_ns <= inner->gpu_begin_ns);
    assert_true(inner->gpu_begin_ns + inner->gpu.ns <= outer->gpu_begin_ns + outer->gpu.ns);
}

static void assert_passes_timed(const kept_frame *kept, gpulap_source source) {
    assert_timed(kept, "compute", source);
    assert_timed(kept, "render", source);
    assert_timed(kept, "group", GPULAP_SOURCE_CHILDREN);
    assert_inside(kept, "compute", "group");
    assert_inside(kept, "render", "group");
}

static void spans_time_every_kind(void **state) {
    const kept_frame *kept = run(state, ALL_STAMPS, (gpulap_options){0});
    assert_passes_timed(kept, GPULAP_SOURCE_PASS_STAMPS);
    assert_timed(kept, "dispatches", GPULAP_SOURCE_IN_PASS_STAMPS);
    assert_timed(kept, "draws", GPULAP_SOURCE_IN_PASS_STAMPS);
    assert_timed(kept, "copy", GPULAP_SOURCE_ENCODER_STAMPS);
    assert_inside(kept, "dispatches", "compute");
    assert_inside(kept, "draws", "render");
    assert_true(kept->frame.busy_ns < kept->frame.span_ns);
    assert_false(info_of(state)->late_resolve);
}

static void laps_add_up_to_the_frame(void **state) {
    const kept_frame *kept = run(state, ALL_STAMPS, (gpulap_options){.detail = GPULAP_DETAIL_LAPS});
    assert_passes_timed(kept, GPULAP_SOURCE_LAP);
    assert_timed(kept, "copy", GPULAP_SOURCE_LAP);
    assert_int_equal(kept->frame.sum_ns, kept->frame.gpu.ns);
}

static void frame_times_the_encoder_alone(void **state) {
    const kept_frame *kept =
        run(state, ALL_STAMPS, (gpulap_options){.detail = GPULAP_DETAIL_FRAME});
    assert_timed(kept, "encoder", GPULAP_SOURCE_ENCODER_STAMPS);
    assert_int_equal(span_named(kept, "encoder")->gpu.ns, kept->frame.gpu.ns);
    assert_untimed(kept, "compute", GPULAP_REASON_DETAIL);
    assert_untimed(kept, "draws", GPULAP_REASON_DETAIL);
}

static void assert_fenced(const kept_frame *kept, gpulap_reason why) {
    assert_int_equal(kept->frame.detail, GPULAP_DETAIL_FENCE);
    assert_timed(kept, "submit 1", GPULAP_SOURCE_FENCE);
    gpulap_time time = span_named(kept, "submit 1")->gpu;
    assert_in_range(time.ns, time.low_ns, time.high_ns);
    assert_untimed(kept, "compute", why);
}

static void fence_bounds_the_submit(void **state) {
    for (int wait = 0; wait < 2; wait++) {
        gpulap_options options = {.detail = GPULAP_DETAIL_FENCE, .fence_wait = wait};
        assert_fenced(run(state, ALL_STAMPS, options), GPULAP_REASON_DETAIL);
        assert_int_equal(info_of(state)->fallback, GPULAP_MEASURED);
    }
}

static void pass_stamps_time_passes_alone(void **state) {
    for (gpulap_detail detail = 0; detail < GPULAP_DETAIL_FENCE; detail++) {
        const kept_frame *kept = run(state, PASS_STAMPS, (gpulap_options){.detail = detail});
        assert_passes_timed(kept, detail == GPULAP_DETAIL_SPANS ? GPULAP_SOURCE_PASS_STAMPS
                                                                : GPULAP_SOURCE_LAP);
        assert_untimed(kept, "dispatches", GPULAP_REASON_NO_IN_PASS_STAMPS);
        assert_untimed(kept, "draws", GPULAP_REASON_NO_IN_PASS_STAMPS);
        assert_untimed(kept, "copy", GPULAP_REASON_NO_ENCODER_STAMPS);
        assert_int_equal(info_of(state)->fallback, detail == GPULAP_DETAIL_FRAME
                                                       ? GPULAP_REASON_NO_ENCODER_STAMPS
                                                       : GPULAP_MEASURED);
    }
}

static void no_stamps_mean_fences(void **state) {
    for (gpulap_detail detail = 0; detail < GPULAP_DETAIL_FENCE; detail++) {
        assert_fenced(run(state, NO_STAMPS, (gpulap_options){.detail = detail}),
                      GPULAP_REASON_NO_TIMESTAMPS);
        assert_int_equal(info_of(state)->requested, detail);
        assert_int_equal(info_of(state)->fallback, GPULAP_REASON_NO_TIMESTAMPS);
    }
}

static void a_running_loop_has_every_frame_timed(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    for (gpulap_detail detail = 0; detail < GPULAP_DETAIL_FENCE; detail++) {
        rig_profile(rig, (gpulap_options){.detail = detail});
        for (int frame = 0; frame < RIG_MAX_FRAMES; frame++) {
            submit_every_kind(rig);
            gpulap_end_frame(rig->lap);
        }
        assert_int_equal(gpulap_flush(rig->lap, PATIENCE), GPULAP_OK);
        assert_int_equal(gpulap_live(rig->lap)->frames_timed, RIG_MAX_FRAMES);
        for (size_t frame = 0; frame < RIG_MAX_FRAMES; frame++)
            assert_int_equal(rig->frames[frame].frame.number, frame);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(spans_time_every_kind),
        RIG_TEST(laps_add_up_to_the_frame),
        RIG_TEST(frame_times_the_encoder_alone),
        RIG_TEST(fence_bounds_the_submit),
        RIG_TEST(pass_stamps_time_passes_alone),
        RIG_TEST(no_stamps_mean_fences),
        RIG_TEST(a_running_loop_has_every_frame_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
