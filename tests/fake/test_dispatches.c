/* The dispatches detail, by stamps inside passes and by splitting them. */
#include "harness.h"
#include "profiler/dispatches.h"

/* What a real device spends between two passes, and so what each split adds. */
#define GAP_NS 1000

typedef struct open_pass {
    void *encoder, *handle;
    lap_dispatch_method method;
    size_t splits;
} open_pass;

static open_pass open_kernels(void *encoder, bool has_own_stamps) {
    void *handle = begin_pass(encoder, GPULAP_KIND_COMPUTE, "pass", has_own_stamps);
    return (open_pass){encoder, handle, lap_choose_method(profiler, encoder), 0};
}

static void follow(open_pass *pass, lap_split split) {
    if (!split.needed)
        return;
    assert_int_equal(pass->method, LAP_BY_SPLITTING);
    fake_end_pass(pass->encoder);
    fake_work(pass->encoder, GAP_NS, NULL);
    pass->handle = fake_begin_pass(pass->encoder, LAP_COMPUTE_PASS, split.stamps.set,
                                   split.stamps.begin, split.stamps.end);
    pass->splits++;
}

static void dispatch(open_pass *pass, const char *pipeline, uint32_t x, int64_t ns) {
    bool timed = pass->method != LAP_PASS_ONLY;
    if (timed)
        follow(pass, lap_begin_work(profiler, pass->encoder, pass->handle,
                                    (lap_dispatch){pipeline, {x, 1, 1}, x == 0, NULL}));
    fake_work(pass->encoder, ns, NULL);
    if (timed)
        lap_end_work(profiler, pass->encoder, pass->handle);
}

static void close_and_submit(const open_pass *pass) {
    end_pass(pass->encoder);
    submit(pass->encoder);
}

static void run_layer(void) {
    open_pass pass = open_kernels(fake_encoder(), false);
    dispatch(&pass, "norm", 4, 1000);
    if (pass.method != LAP_PASS_ONLY)
        lap_push_work_group(profiler, pass.encoder, label("attention"));
    dispatch(&pass, "matmul", 8, 2000);
    dispatch(&pass, "matmul", 16, 4000);
    if (pass.method != LAP_PASS_ONLY)
        lap_pop_work_group(profiler, pass.encoder);
    dispatch(&pass, NULL, 0, 3000);
    close_and_submit(&pass);
}

static void start_detail(bool in_pass_stamps, bool split_passes) {
    fake.backend.in_pass_stamps = in_pass_stamps;
    start((gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES, .split_passes = split_passes});
}

TEST(each_method_gives_each_dispatch_its_own_time) {
    for (int way = 0; way < 3; way++, next_case()) {
        start_detail(way != 1, way == 2);
        run_layer();
        end_and_flush();
        int64_t gap = way ? GAP_NS : 0;
        assert_timed(span(0, "norm 4x1x1"), 1000);
        assert_timed(span(0, "matmul 8x1x1"), 2000);
        assert_timed(span(0, "matmul 16x1x1"), 4000);
        assert_timed(span(0, "dispatch indirect"), 3000);
        assert_int_equal(span(0, "norm 4x1x1")->source,
                         way ? GPULAP_SOURCE_SPLIT_PASS : GPULAP_SOURCE_IN_PASS_STAMPS);
        assert_ptr_equal(&kept(0)->spans[span(0, "matmul 8x1x1")->parent], span(0, "attention"));
        assert_timed(span(0, "attention"), 6000 + gap);
        assert_timed(span(0, "pass"), 10000 + 3 * gap);
        assert_int_equal(frame(0)->sum_ns, 10000 + 3 * gap);
        expect_finding(true, "distortion", "is unknown. Measuring it takes three frames");
    }
}

TEST(one_frame_in_four_shows_the_distortion_and_stays_out_of_the_rows) {
    start_detail(false, false);
    for (int count = 0; count < 100; count++) {
        run_layer();
        end_frame();
    }
    flush();
    assert_int_equal(frame(1)->detail, GPULAP_DETAIL_DISPATCHES);
    assert_int_equal(frame(2)->detail, GPULAP_DETAIL_SPANS);
    uint64_t left_alone = live()->undisturbed.count;
    assert_in_range(left_alone, 23, 27);
    assert_int_equal(live()->frames_timed, 100);
    assert_int_equal(live()->undisturbed.p95.ns, 10000);
    assert_int_equal(live()->gpu.min_ns, 13000);
    assert_int_equal(scope("pass")->calls, 100 - left_alone);
    assert_int_equal(scope("norm 4x1x1")->gpu.count, 100 - left_alone);
    assert_true(fabs(scope("matmul 16x1x1")->share - 4 / 13.0) < 1e-9);
    expect_finding(true, "distortion",
                   "took 13.0 µs. That is 1.30 times (1.30 to 1.30) the 10.0 µs");
}

TEST(frames_of_very_different_work_give_no_figure_for_the_distortion) {
    start_detail(false, false);
    for (int count = 0; count < 12; count++) {
        for (int layers = count % 2 ? 10 : 1; layers > 0; layers--)
            run_layer();
        end_frame();
    }
    flush();
    expect_finding(true, "distortion", "unknown, because frame times vary too much");
}

TEST(a_program_that_shows_no_dispatch_keeps_every_frame) {
    start_detail(true, false);
    run_frames(20, 5000);
    flush();
    assert_int_equal(scope("work")->gpu.count, 20);
    expect_finding(true, "no-dispatches", "");
    expect_finding(false, "distortion", "");
}

TEST(long_pipeline_names_keep_their_own_rows_and_sizes) {
    start_detail(true, false);
    open_pass pass = open_kernels(fake_encoder(), false);
    for (int number = 0; number < 2; number++) {
        char name[256];
        snprintf(name, sizeof name, "%0255d", number);
        dispatch(&pass, name, 7, 100);
    }
    close_and_submit(&pass);
    end_and_flush();
    assert_string_not_equal(kept(0)->spans[1].name, kept(0)->spans[2].name);
    assert_non_null(strstr(kept(0)->spans[2].name, "01 7x1x1"));
}

TEST(a_pass_with_its_own_stamps_is_not_split) {
    start_detail(false, false);
    open_pass pass = open_kernels(fake_encoder(), true);
    dispatch(&pass, "first", 1, 100);
    dispatch(&pass, "second", 1, 200);
    close_and_submit(&pass);
    end_and_flush();
    assert_int_equal(pass.splits, 0);
    assert_untimed(span(0, "second 1x1x1"), GPULAP_REASON_UNSPLIT);
    assert_timed(span(0, "pass"), 300);
}

TEST(work_after_the_last_split_is_in_no_other_dispatch) {
    start_detail(false, false);
    open_pass pass = open_kernels(fake_encoder(), false);
    dispatch(&pass, "before", 1, 100);
    follow(&pass, lap_stop_splitting(profiler, pass.encoder));
    dispatch(&pass, "after", 1, 200);
    dispatch(&pass, "after", 1, 200);
    close_and_submit(&pass);
    end_and_flush();
    assert_timed(span(0, "before 1x1x1"), 100);
    assert_untimed(span(0, "after 1x1x1"), GPULAP_REASON_UNSPLIT);
    assert_timed(span(0, "pass"), 500 + GAP_NS);
}

TEST(running_out_of_slots_spoils_no_time_that_is_given) {
    for (int in_pass = 0; in_pass < 2; in_pass++, next_case()) {
        fake.max_sets = 1;
        start_detail(in_pass, false);
        open_pass pass = open_kernels(fake_encoder(), false);
        for (int count = 0; count < 3000; count++)
            dispatch(&pass, "kernel", 1, 100);
        close_and_submit(&pass);
        end_and_flush();
        const gpulap_scope_summary *kernel = scope("kernel 1x1x1");
        assert_int_equal(kernel->unmeasured, 3000 - 2048 + in_pass);
        assert_reason(kernel->reason, GPULAP_REASON_NO_SLOTS);
        for (size_t index = 1; index < frame(0)->span_count; index++)
            if (kept(0)->spans[index].reason == GPULAP_MEASURED)
                assert_int_equal(kept(0)->spans[index].gpu.ns, 100);
        if (in_pass)
            assert_timed(span(0, "pass"), 300000);
        else
            assert_untimed(span(0, "pass"), GPULAP_REASON_NO_SLOTS);
    }
}

TEST(a_group_left_open_ends_with_its_pass) {
    start_detail(true, false);
    open_pass pass = open_kernels(fake_encoder(), false);
    lap_pop_work_group(profiler, pass.encoder);
    lap_push_work_group(profiler, pass.encoder, label("open"));
    dispatch(&pass, "kernel", 1, 100);
    end_pass(pass.encoder);
    compute(pass.encoder, "next", 200);
    submit(pass.encoder);
    end_and_flush();
    assert_untimed(span(0, "open"), GPULAP_REASON_UNCLOSED);
    assert_int_equal(span(0, "next")->parent, -1);
    assert_timed(frame(0), 300);
}

TEST(a_render_pass_is_never_split) {
    for (int in_pass = 0; in_pass < 2; in_pass++, next_case()) {
        start_detail(in_pass, true);
        void *encoder = fake_encoder();
        begin_pass(encoder, GPULAP_KIND_RENDER, "scene", false);
        assert_int_equal(lap_choose_method(profiler, encoder),
                         in_pass ? LAP_IN_PLACE : LAP_PASS_ONLY);
        end_pass(encoder);
        submit(encoder);
    }
}

TEST(a_budget_is_refused) {
    gpulap_error error;
    assert_int_equal(
        try_start((gpulap_options){.detail = GPULAP_DETAIL_DISPATCHES, .overhead = 0.01}, &error),
        GPULAP_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "use the option every"));
}
