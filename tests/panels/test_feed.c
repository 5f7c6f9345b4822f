/* What the panels' data costs a program, and how it fails. web/tests/panels checks what it says. */
#include "graphs.h"
#include "harness.h"

#include <gpulap/panels.h>

TEST(there_is_no_data_without_a_profiler_or_a_kept_run) {
    assert_null(gpulap_panel_data(NULL));
    assert_null(gpulap_run_data(NULL));
    assert_int_equal(gpulap_keep_run(NULL), GPULAP_OK);
    start((gpulap_options){0});
    assert_null(gpulap_run_data(profiler));
    assert_non_null(gpulap_panel_data(profiler));
    assert_null(gpulap_run_data(profiler));
}

TEST(a_run_begins_when_it_is_first_kept) {
    start((gpulap_options){0});
    run_frames(5, MS);
    flush();
    for (int twice = 0; twice < 2; twice++) {
        assert_int_equal(gpulap_keep_run(profiler), GPULAP_OK);
        run_frames(3, MS);
        flush();
    }
    assert_non_null(strstr(gpulap_run_data(profiler), "\"seen\":6,"));
    assert_non_null(strstr(gpulap_panel_data(profiler), "\"seen\":11,"));
}

TEST(feeding_the_panels_stops_allocating) {
    start((gpulap_options){.window = 30});
    size_t requests = 0;
    for (int round = 0; round < 200; round++) {
        assert_non_null(gpulap_panel_data(profiler));
        run_frames(15, MS);
        requests = round == 100 ? heap.requests : requests;
    }
    assert_int_equal(heap.requests, requests);
}

/* Returns the bytes that were asked for, for each pass in each frame. */
static size_t run_passes(size_t frames, size_t passes) {
    size_t before = heap.bytes;
    for (size_t number = 0; number < frames; number++) {
        void *encoder = fake_encoder();
        for (size_t pass = 0; pass < passes; pass++)
            compute(encoder, numbered("pass", pass), 10 * US);
        submit(encoder);
        end_frame();
    }
    flush();
    return (heap.bytes - before) / (frames * passes);
}

/* The first frames fill the budget of spans to trace. After that the summary asks for 64 bytes,
 * since an array that doubles is counted twice. Points that were not packed would add 64 more. */
TEST(a_long_run_needs_few_bytes_for_a_pass_in_a_frame) {
    start((gpulap_options){0});
    assert_int_equal(gpulap_keep_run(profiler), GPULAP_OK);
    run_passes(2000, 64);
    assert_in_range(run_passes(2000, 64), 1, 96);
}

TEST(a_pass_that_ran_once_does_not_get_a_whole_window) {
    start((gpulap_options){.window = 1000});
    size_t without_panels = run_passes(1, 200);
    next_case();
    start((gpulap_options){.window = 1000});
    assert_non_null(gpulap_panel_data(profiler));
    assert_in_range(run_passes(1, 200), without_panels, without_panels + 2000);
}

static void expect_whole(const char *data) {
    assert_true(!data || strcmp(data + strlen(data) - 3, "}]}") == 0);
}

TEST(out_of_memory_gives_whole_data_or_none) {
    bool refused = true;
    for (size_t request = 0; refused; request++, next_case()) {
        start((gpulap_options){0});
        const gpulap_plan *plan = make_plan("main", "AB", 0);
        run_frames(2, MS);
        flush();
        heap.refuse_from = heap.requests + request;
        heap.refuse_until = heap.refuse_from + 1;
        expect_whole(gpulap_panel_data(profiler));
        gpulap_keep_run(profiler);
        run_graph((gpulap_observer){0}, plan, (script){.gpu_ns = {MS, SKIP}});
        end_and_flush();
        expect_whole(gpulap_panel_data(profiler));
        expect_whole(gpulap_run_data(profiler));
        refused = heap.requests > heap.refuse_from;
        lap_plan_release(plan);
    }
}
