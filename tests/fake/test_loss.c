/* A device lost at each point of a run in turn. */
#include "harness.h"

enum {
    FRAMES = 6
};

static int chances_left;
static int64_t lost_ns, began_ns[FRAMES];

static void chance_of_loss(void) {
    if (chances_left-- == 0) {
        fake.lost = true;
        lost_ns = fake_now();
    }
}

static void run_until_done(void) {
    for (int number = 0; number < FRAMES; number++) {
        void *encoder = fake_encoder();
        chance_of_loss();
        begin_pass(encoder, GPULAP_KIND_COMPUTE, "work", false);
        began_ns[number] = INT64_MAX / 2;
        fake_work(encoder, 20 * MS, &began_ns[number]);
        end_pass(encoder);
        chance_of_loss();
        void *commands = finish(encoder, NULL);
        chance_of_loss();
        submit_commands(1, &commands);
        chance_of_loss();
        end_frame();
    }
    poll_for(150 * MS, 30 * MS);
}

static void check_frames(void) {
    assert_int_equal(seen.frames.count, FRAMES);
    for (int number = 0; number < FRAMES; number++) {
        if (began_ns[number] + 20 * MS > lost_ns)
            assert_int_equal(frame(number)->gpu.ns, GPULAP_NO_TIME);
        else if (frame(number)->reason == GPULAP_MEASURED)
            assert_bounds(frame(number)->gpu, 20 * MS);
        if (began_ns[number] > lost_ns)
            assert_untimed(frame(number), GPULAP_REASON_DEVICE_LOST);
    }
}

static void lose_at_every_point(gpulap_detail detail, bool late, fake_work_done work_done) {
    for (int point = 0;; point++, next_case()) {
        fake.resolves_too_soon = late;
        fake.work_done = work_done;
        fake.callback = chance_of_loss;
        chances_left = point;
        start((gpulap_options){.detail = detail});
        run_until_done();
        if (!fake.lost)
            break;
        gpulap_status status = stop(INT64_MAX);
        check_frames();
        if (frame(FRAMES - 1)->reason != GPULAP_MEASURED)
            assert_int_equal(status, GPULAP_ERROR_DEVICE_LOST);
    }
    assert_bounds(frame(FRAMES - 1)->gpu, 20 * MS);
    next_case();
}

TEST(loss_at_any_point_gives_no_false_time_and_no_hang) {
    for (gpulap_detail detail = 0; detail <= GPULAP_DETAIL_FENCE; detail++)
        for (fake_work_done how = 0; how <= WORK_DONE_FAILS; how++)
            for (int late = 0; late < 2; late++)
                lose_at_every_point(detail, late, how);
}

TEST(device_may_be_destroyed_before_the_profiler) {
    for (gpulap_detail detail = 0; detail <= GPULAP_DETAIL_FENCE; detail++, next_case()) {
        fake.backend.submit_checks_device = true;
        start((gpulap_options){.detail = detail});
        run_frames(1, MS);
        run_pass("answered but unread", MS);
        fake_advance(2 * MS);
        fake_submit_work(0);
        fake.lost = true;
        assert_int_equal(stop(INT64_MAX), GPULAP_ERROR_DEVICE_LOST);
        assert_bounds(frame(0)->gpu, MS);
        assert_untimed(frame(1), GPULAP_REASON_DEVICE_LOST);
    }
}

TEST(fence_wait_does_not_hang_on_a_lost_device) {
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE, .fence_wait = true});
    fake.lost = true;
    fake.work_done = WORK_DONE_SILENT;
    int64_t began = fake_now();
    run_frames(3, MS);
    assert_in_range(fake_now() - began, 0, 200 * MS);
    assert_untimed(frame(2), GPULAP_REASON_DEVICE_LOST);
}

TEST(cpu_scopes_outlive_the_device) {
    start((gpulap_options){0});
    gpulap_completion_lose_device(gpulap_profiler_completion(profiler));
    gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, "cpu"));
    run_frames(1, MS);
    assert_true(span(0, "cpu")->cpu_ns > 0);
    assert_untimed(span(0, "work"), GPULAP_REASON_DEVICE_LOST);
    assert_int_equal(fake.stamps + fake.polls, 0);
}
