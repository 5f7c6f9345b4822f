/* A steady frame asks for nothing, and a refusal of memory does no harm. */
#include "harness.h"

static void run_rich_frame(void) {
    gpulap_cpu_scope whole = gpulap_begin_cpu(profiler, "frame");
    void *encoder = fake_encoder();
    begin_scope(encoder, GPULAP_KIND_GROUP, "group");
    for (int index = 0; index < 70; index++)
        compute(encoder, "pass", 10 * US);
    copy(encoder, "copy", 300 * US);
    end_scope(encoder, GPULAP_KIND_GROUP);
    submit(encoder);
    run_pass("pass", 10 * US);
    for (size_t index = 0; index < 20; index++)
        gpulap_count(profiler, numbered("counter ", index), 1);
    gpulap_end_cpu(profiler, whole);
    end_frame();
    gpulap_live(profiler);
}

TEST(steady_frame_neither_allocates_nor_sleeps) {
    for (int variant = 0; variant < 8; variant++, next_case()) {
        fake.resolves_too_soon = variant / 4;
        fake.map_delay_ns = 2 * FRAME_NS;
        start((gpulap_options){.detail = variant % 4, .recording = "/dev/null"});
        /* The pools grow until a probe has met the longest backlog. */
        for (int number = 0; number < 30; number++)
            run_rich_frame();
        size_t requests = heap.requests, buffers = fake.made - fake.encoders_made;
        for (int number = 0; number < 150; number++)
            run_rich_frame();
        assert_int_equal(heap.requests, requests);
        assert_true(fake.made - fake.encoders_made == buffers);
        assert_int_equal(fake.sleeps, 0);
        assert_bounds(frame(160)->gpu, 1010 * US);
    }
}

TEST(a_million_frames_take_no_more_memory_than_a_thousand) {
    profiler =
        lap_library_create(fake_open(), (gpulap_options){.allocator = counted_allocator}, NULL);
    run_frames(1000, MS);
    gpulap_live(profiler);
    size_t requests = heap.requests;
    for (int round = 1; round < 1000; round++) {
        run_frames(1000, MS);
        flush();
        fake_free_released();
    }
    assert_int_equal(live()->frames_timed, 1000000);
    assert_int_equal(heap.requests, requests);
}

static void check_that_times_are_true(void) {
    for (size_t index = 0; index < seen.frames.count; index++) {
        const kept_frame *each = &seen.frames.items[index];
        if (each->view.reason == GPULAP_MEASURED)
            assert_bounds(each->view.gpu, 1010 * US);
        for (const gpulap_span *at = each->spans; at < each->spans + each->view.span_count; at++)
            if (at->reason == GPULAP_MEASURED && at->kind <= GPULAP_KIND_GROUP)
                assert_int_equal(at->gpu.ns, at->kind == GPULAP_KIND_GROUP  ? MS
                                             : at->kind == GPULAP_KIND_COPY ? 300 * US
                                                                            : 10 * US);
    }
}

/* Returns whether the run came as far as the refusal. */
static bool run_short_of_memory(gpulap_options options, size_t first, size_t count) {
    heap.refuse_from = first;
    heap.refuse_until = first + count;
    gpulap_error error;
    if (try_start(options, &error) != GPULAP_OK) {
        assert_int_equal(error.status, GPULAP_ERROR_MEMORY);
        return true;
    }
    run_rich_frame();
    run_rich_frame();
    bool refused = heap.requests > first;
    if (count == 1 && refused) {
        run_rich_frame();
        run_rich_frame();
        assert_reason(frame(3)->reason, GPULAP_MEASURED);
    }
    assert_int_equal(stop(GPULAP_SECOND), GPULAP_OK);
    check_that_times_are_true();
    return refused;
}

TEST(each_allocation_may_fail_once_or_for_good) {
    for (int variant = 0; variant < 8; variant++) {
        gpulap_options options = {.detail = variant % 4, .max_readbacks = 8};
        size_t first = 0;
        for (; run_short_of_memory(options, first, variant / 4 ? SIZE_MAX / 2 : 1); next_case())
            first++;
        assert_true(first > 50);
        next_case();
    }
}

TEST(each_allocation_of_a_recording_may_fail) {
    for (size_t first = 0; first < 24; first++, next_case())
        assert_true(run_short_of_memory((gpulap_options){.recording = "/dev/null"}, first, 1));
}

static void never_run(void *user, gpulap_ticket ticket, gpulap_work work) {
    (void)user, (void)ticket, (void)work;
    fake.broken_rule = "a refused callback ran";
}

TEST(calls_that_need_memory_say_when_there_is_none) {
    start((gpulap_options){0});
    heap.refuse_until = SIZE_MAX;
    assert_int_equal(gpulap_when_done(gpulap_profiler_completion(profiler), 0, never_run, NULL),
                     GPULAP_ERROR_MEMORY);
    assert_int_not_equal(gpulap_count(profiler, "bytes", 1), GPULAP_OK);
    assert_null(gpulap_live(profiler));
}
