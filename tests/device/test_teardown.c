/* The orders in which programs take things down, and calls from inside their callbacks. */
#include "work.h"

enum {
    FRAMES = 4
};

static gpulap_detail detail;

/* The first frame is delivered. The last is submitted but not ended, so it is surely pending. */
static test_rig *open_busy(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){.detail = detail});
    submit_every_kind(rig);
    assert_int_equal(rig_end_frame(rig)->frame.reason, GPULAP_MEASURED);
    for (int frame = 1; frame < FRAMES; frame++) {
        if (frame > 1)
            gpulap_end_frame(rig->lap);
        WGPUCommandEncoder encoder = new_encoder(rig);
        compute_pass(rig, encoder, "pass", 0, 256);
        submit(rig, encoder);
    }
    return rig;
}

static gpulap_reason last_reason(const test_rig *rig) {
    assert_int_equal(rig->frame_count, FRAMES);
    return rig->frames[FRAMES - 1].frame.reason;
}

static void the_device_and_instance_are_released_first(void **state) {
    test_rig *rig = open_busy(state);
    wgpuInstanceRelease(rig->gpu.instance);
    rig->gpu.instance = NULL;
    rig_release_device(rig);
    assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_OK);
    assert_int_equal(last_reason(rig), GPULAP_MEASURED);
}

static void the_device_is_destroyed_first(void **state) {
    for (int steps = 0; steps < 4; steps++) {
        test_rig *rig = open_busy(state);
        wgpuDeviceDestroy(rig->gpu.device);
        if (steps & 1)
            rig_poll(rig, true);
        if (steps & 2)
            rig_release_device(rig);
        assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_ERROR_DEVICE_LOST);
        assert_int_equal(last_reason(rig), GPULAP_REASON_DEVICE_LOST);
    }
}

static void the_device_is_destroyed_with_results_waiting(void **state) {
    test_rig *rig = open_busy(state);
    rig_poll(rig, true);
    wgpuDeviceDestroy(rig->gpu.device);
    assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_ERROR_DEVICE_LOST);
    assert_int_equal(last_reason(rig), GPULAP_REASON_DEVICE_LOST);
}

static void the_profiler_is_destroyed_without_waiting(void **state) {
    test_rig *rig = open_busy(state);
    bool finished = rig_destroy_profiler(rig, 0) == GPULAP_OK;
    rig_poll(rig, true);
    assert_int_equal(last_reason(rig), finished ? GPULAP_MEASURED : GPULAP_REASON_UNFINISHED);
}

static void an_encoder_outlives_the_profiler(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){.detail = detail});
    WGPUCommandEncoder encoder = new_encoder(rig);
    compute_pass(rig, encoder, "pass", 0, 1);
    assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_OK);
    submit(rig, encoder);
    uint32_t result;
    read_buffer(rig, 0, &result, sizeof result);
    assert_int_not_equal(result, 0);
}

static void run_a_frame(test_rig *rig) {
    submit_every_kind(rig);
    gpulap_end_frame(rig->lap);
    gpulap_poll(rig->lap);
    gpulap_queue_state(gpulap_profiler_completion(rig->lap));
    gpulap_live(rig->lap);
}

static void a_callback_runs_whole_frames(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){.detail = detail});
    for (int frame = 0; frame < FRAMES; frame++) {
        run_a_frame(rig);
        rig_when_work_is_done(rig, run_a_frame);
    }
    while (!rig_poll(rig, true) ||
           gpulap_queue_state(gpulap_profiler_completion(rig->lap)) != GPULAP_WORK_DONE) {
    }
    assert_int_equal(gpulap_flush(rig->lap, PATIENCE), GPULAP_OK);
    const gpulap_summary *summary = gpulap_live(rig->lap);
    assert_int_equal(summary->frames_seen, 2 * FRAMES);
    size_t spans = 0;
    for (size_t frame = 0; frame < rig->frame_count; frame++)
        spans += rig->frames[frame].frame.span_count;
    assert_int_equal(spans, 2 * FRAMES * (detail < GPULAP_DETAIL_FRAME ? 7 : 8));
}

static void destroy_device(test_rig *rig) {
    wgpuDeviceDestroy(rig->gpu.device);
}

/* wgpu-native runs the callback inside gpulap's submit, which then has a buffer to map and one to
 * read. */
static void a_callback_destroys_the_device(void **state) {
    test_rig *rig = open_busy(state);
    rig_poll(rig, true);
    rig_when_work_is_done(rig, destroy_device);
    /* Dawn runs it only when polled. After the submit, the pass might already have its time. */
    if (ON_DAWN)
        rig_poll(rig, false);
    submit_pass(rig);
    assert_int_equal(gpulap_queue_state(gpulap_profiler_completion(rig->lap)), GPULAP_WORK_LOST);
    assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_ERROR_DEVICE_LOST);
    assert_int_not_equal(last_reason(rig), GPULAP_MEASURED);
}

static void destroy_profiler(test_rig *rig) {
    rig_destroy_profiler(rig, PATIENCE);
}

static void a_callback_destroys_the_profiler(void **state) {
    test_rig *rig = open_busy(state);
    rig_when_work_is_done(rig, destroy_profiler);
    rig_poll(rig, true);
    assert_null(rig->lap);
    assert_int_equal(last_reason(rig), GPULAP_MEASURED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_device_and_instance_are_released_first),
        RIG_TEST(the_device_is_destroyed_first),
        RIG_TEST(the_device_is_destroyed_with_results_waiting),
        RIG_TEST(the_profiler_is_destroyed_without_waiting),
        RIG_TEST(an_encoder_outlives_the_profiler),
        RIG_TEST(a_callback_runs_whole_frames),
        RIG_TEST(a_callback_destroys_the_profiler),
        RIG_TEST(a_callback_destroys_the_device),
    };
    detail = GPULAP_DETAIL_SPANS;
    int failures = cmocka_run_group_tests_name("spans", tests, NULL, NULL);
    detail = GPULAP_DETAIL_FENCE;
    return failures + cmocka_run_group_tests_name("fence", tests, NULL, NULL);
}
