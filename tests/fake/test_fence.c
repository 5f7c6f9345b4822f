/* The fence detail: bounds that hold the truth, however seldom the program polls. */
#include "harness.h"

static int64_t width(gpulap_time time) {
    return time.high_ns - time.low_ns;
}

TEST(fence_takes_no_stamps_and_never_waits) {
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE});
    run_frames(20, 5 * MS);
    assert_int_equal(fake.made + fake.stamps + fake.sleeps + seen.messages, 0);
    assert_bounds(span(10, "submit 1")->gpu, 5 * MS);
    assert_untimed(span(10, "work"), GPULAP_REASON_DETAIL);
    assert_int_equal(span(10, "work")->parent, 0);
    assert_int_equal(frame(10)->sum_ns, GPULAP_NO_TIME);
    assert_true(frame(10)->max_fps <= 200);
}

TEST(polls_narrow_the_bounds_of_queued_submits) {
    for (fake_work_done how = 0; how <= WORK_DONE_FAILS; how++, next_case()) {
        fake.work_done = how;
        start((gpulap_options){.detail = GPULAP_DETAIL_FENCE});
        poll_for(MS, 10 * US);
        run_pass("a", 3 * MS);
        run_pass("b", 5 * MS);
        poll_for(9 * MS, 10 * US);
        end_and_flush();
        assert_bounds(span(0, "submit 1")->gpu, 3 * MS);
        assert_bounds(span(0, "submit 2")->gpu, 5 * MS);
        assert_bounds(frame(0)->gpu, 8 * MS);
        assert_in_range(width(frame(0)->gpu), 1, 50 * US);
    }
}

TEST(fence_wait_gives_narrow_bounds_without_others_work) {
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE, .fence_wait = true});
    fake_submit_work(20 * MS);
    run_frames(1, 2 * MS);
    assert_bounds(frame(0)->gpu, 2 * MS);
    assert_in_range(width(frame(0)->gpu), 1, 20 * US);
}

TEST(submit_takes_the_name_of_its_first_labelled_buffer) {
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE});
    submit_commands(2, (void *[]){finish(fake_encoder(), NULL), finish(fake_encoder(), "upload")});
    for (int index = 0; index < 70; index++)
        submit_commands(0, NULL);
    end_and_flush();
    assert_int_equal(span(0, "upload")->kind, GPULAP_KIND_SUBMIT);
    assert_int_equal(span(0, "submit 64")->submit, 64);
    assert_int_equal(scope("later submits")->calls, 7);
}

TEST(first_fence_after_a_fallback_is_not_charged_with_earlier_work) {
    fake.stamps_read_zero = true;
    start((gpulap_options){0});
    uint64_t number = 0;
    for (; live()->info->detail != GPULAP_DETAIL_FENCE && number < 100; number++) {
        run_pass("work", 20 * MS);
        poll_for(FRAME_NS, 100 * US);
        gpulap_end_frame(profiler);
    }
    run_pass("work", MS);
    poll_for(20 * FRAME_NS, 100 * US);
    end_and_flush();
    assert_bounds(span(number, "submit 1")->gpu, MS);
}

TEST(more_submits_than_notices_keep_true_bounds) {
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE});
    run_pass("long", 50 * MS);
    for (int index = 0; index < 1100; index++)
        run_pass("short", 20 * US);
    end_and_flush();
    for (size_t index = 2; index < frame(0)->span_count; index += 2)
        assert_bounds(kept(0)->spans[index].gpu, 20 * US);
    assert_bounds(frame(0)->gpu, 72 * MS);
}

static int calls_to_skip;

static void submit_once_more(void) {
    if (calls_to_skip-- == 0)
        run_pass("inner", 3 * MS);
}

TEST(submit_from_a_callback_keeps_true_bounds) {
    for (int skipped = 0; skipped < 3; skipped++, next_case()) {
        start((gpulap_options){.detail = GPULAP_DETAIL_FENCE});
        poll_for(MS, 10 * US);
        calls_to_skip = skipped;
        fake.callback = submit_once_more;
        run_pass("outer", 2 * MS);
        poll_for(6 * MS, 10 * US);
        end_and_flush();
        assert_bounds(kept(0)->spans[span(0, "inner")->parent].gpu, 3 * MS);
        assert_bounds(kept(0)->spans[span(0, "outer")->parent].gpu, 2 * MS);
        assert_bounds(frame(0)->gpu, 5 * MS);
    }
}
