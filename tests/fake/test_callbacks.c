/* Callbacks that call gpulap again. */
#include "harness.h"

static size_t calls, refusals;

static void use_everything(void) {
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    calls++;
    gpulap_end_cpu(profiler, gpulap_begin_cpu(profiler, "callback"));
    gpulap_count(profiler, "callbacks", 1);
    run_pass("nested", 100);
    gpulap_poll(profiler);
    gpulap_test(completion, gpulap_take_ticket(completion));
    live();
}

static void use_everything_and_end_frame(const gpulap_frame *delivered) {
    (void)delivered;
    use_everything();
    gpulap_end_frame(profiler);
}

static void use_everything_when_done(void *user, gpulap_ticket ticket, gpulap_work work) {
    (void)user, (void)ticket, (void)work;
    use_everything_and_end_frame(NULL);
}

TEST(device_callbacks_may_call_anything) {
    for (int variant = 0; variant < 4; variant++, next_case()) {
        fake.resolves_too_soon = variant & 1;
        fake.backend.submit_checks_device = variant & 2;
        start((gpulap_options){0});
        calls = 0;
        fake.callback = use_everything;
        run_frames(4, MS);
        fake.callback = NULL;
        end_and_flush();
        assert_timed(span(3, "work"), MS);
        assert_int_equal(scope("nested")->calls, calls);
        assert_int_equal(scope("nested")->gpu.max_ns, 100);
    }
}

TEST(on_frame_may_call_anything_even_during_destroy) {
    start((gpulap_options){0});
    seen.on_frame = use_everything_and_end_frame;
    run_frames(4, MS);
    assert_int_equal(stop(GPULAP_SECOND), GPULAP_OK);
    assert_timed(span(1, "nested"), 100);
    assert_int_equal(heap.blocks, 0);
}

static void end_another_frame(const gpulap_frame *delivered) {
    if (delivered->number < 1000)
        gpulap_end_frame(profiler);
}

TEST(frames_that_on_frame_ends_wait_for_a_later_call) {
    start((gpulap_options){0});
    seen.on_frame = end_another_frame;
    end_frame();
    assert_int_equal(seen.frames.count, 1);
    gpulap_poll(profiler);
    assert_int_equal(seen.frames.count, 2);
}

TEST(done_callback_may_use_the_profiler_during_destroy) {
    start((gpulap_options){0});
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    run_frames(1, MS);
    fake_submit_work(GPULAP_SECOND);
    gpulap_when_done(completion, gpulap_take_ticket(completion), use_everything_when_done, NULL);
    stop(0);
    assert_untimed(span(1, "nested"), GPULAP_REASON_UNFINISHED);
}

TEST(frame_loop_runs_done_callbacks) {
    fake.backend.submit_checks_device = true;
    start((gpulap_options){0});
    gpulap_completion *completion = gpulap_profiler_completion(profiler);
    calls = 0;
    gpulap_when_done(completion, gpulap_take_ticket(completion), use_everything_when_done, NULL);
    run_frames(3, MS);
    assert_int_equal(calls, 1);
}

static void wait_for_itself(const gpulap_frame *delivered) {
    (void)delivered;
    refusals += gpulap_flush(profiler, INT64_MAX) == GPULAP_ERROR_REENTERED;
    refusals += gpulap_destroy(profiler, INT64_MAX) == GPULAP_ERROR_REENTERED;
}

TEST(on_frame_cannot_wait_for_itself) {
    start((gpulap_options){0});
    refusals = 0;
    seen.on_frame = wait_for_itself;
    run_frames(1, MS);
    assert_int_equal(refusals, 2);
}

static void wait_inside_own_submit(void) {
    if (fake.own_submits == 1 && calls++ == 0)
        refusals += gpulap_flush(profiler, GPULAP_SECOND) == GPULAP_ERROR_REENTERED;
}

TEST(device_callback_cannot_wait_for_the_resolve_that_it_interrupts) {
    fake.resolves_too_soon = true;
    start((gpulap_options){0});
    calls = refusals = 0;
    fake.callback = wait_inside_own_submit;
    run_frames(2, MS);
    flush();
    assert_int_equal(refusals, 1);
    assert_timed(frame(1), MS);
}
