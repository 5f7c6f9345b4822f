/* A backend that cannot be waited for, as in a browser. */
#include "harness.h"

static void start_unblockable(void) {
    fake.backend.sleep = NULL;
    start((gpulap_options){0});
    run_pass("work", 5 * MS);
    gpulap_end_frame(profiler);
}

TEST(a_wait_is_refused_only_while_it_would_block) {
    start_unblockable();
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    gpulap_ticket ticket = gpulap_take_ticket(completion);
    assert_int_equal(gpulap_wait(completion, ticket, GPULAP_SECOND), GPULAP_WORK_WOULD_BLOCK);
    assert_int_equal(gpulap_wait(completion, ticket, 0), GPULAP_WORK_PENDING);
    assert_int_equal(gpulap_flush(profiler, GPULAP_SECOND), GPULAP_ERROR_WOULD_BLOCK);
    fake_advance(FRAME_NS);
    assert_int_equal(gpulap_wait(completion, ticket, GPULAP_SECOND), GPULAP_WORK_DONE);
    assert_int_equal(gpulap_flush(profiler, GPULAP_SECOND), GPULAP_OK);
    assert_timed(span(0, "work"), 5 * MS);
}

TEST(destroying_delivers_what_is_pending_as_unfinished) {
    start_unblockable();
    assert_int_equal(stop(GPULAP_SECOND), GPULAP_ERROR_WOULD_BLOCK);
    assert_untimed(span(0, "work"), GPULAP_REASON_UNFINISHED);
}

TEST(laps_become_spans_where_a_pass_needs_both_stamps) {
    fake.backend.needs_both_stamps = true;
    start((gpulap_options){.detail = GPULAP_DETAIL_LAPS});
    run_frames(1, MS);
    flush();
    assert_int_equal(span(0, "work")->source, GPULAP_SOURCE_PASS_STAMPS);
    assert_reason(live()->info->fallback, GPULAP_REASON_NO_LAPS);
}

TEST(blocking_fences_are_refused) {
    fake.backend.sleep = NULL;
    gpulap_error error;
    assert_int_equal(try_start((gpulap_options){.fence_wait = true}, &error),
                     GPULAP_ERROR_WOULD_BLOCK);
    assert_non_null(strstr(error.message, "fence_wait"));
}
