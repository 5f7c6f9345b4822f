/* Many passes, encoders, submits and threads in one frame. */
#include "work.h"

#include <pthread.h>

static test_rig *open_profiled(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){0});
    return rig;
}

static void assert_timed_in_order(const kept_frame *kept, size_t count) {
    assert_int_equal(kept->frame.reason, GPULAP_MEASURED);
    assert_int_equal(kept->frame.span_count, count);
    for (size_t index = 0; index < count; index++) {
        assert_int_equal(kept->spans[index].reason, GPULAP_MEASURED);
        assert_true(index == 0 || kept->spans[index - 1].end_tick <= kept->spans[index].begin_tick);
    }
}

static void passes_spill_into_more_query_sets(void **state) {
    const size_t passes = 2100;
    test_rig *rig = open_profiled(state);
    for (int frame = 0; frame < 2; frame++) {
        WGPUCommandEncoder encoder = new_encoder(rig);
        for (size_t pass = 0; pass < passes; pass++)
            compute_pass(rig, encoder, "pass", 0, 1);
        submit(rig, encoder);
        assert_timed_in_order(rig_end_frame(rig), passes);
    }
}

static void scopes_in_one_pass_spill_too(void **state) {
    const size_t scopes = 2100;
    test_rig *rig = open_profiled(state);
    WGPUCommandEncoder encoder = new_encoder(rig);
    WGPURenderPassEncoder pass = begin_render(rig, encoder, "pass", NULL);
    for (size_t scope = 0; scope < scopes; scope++) {
        gpulap_begin_draws(rig->lap, encoder, pass, "draws");
        draw(rig, pass, 1);
        gpulap_end_draws(rig->lap, encoder, pass);
    }
    end_render(rig, encoder, pass);
    submit(rig, encoder);
    rig_end_frame(rig);
    const gpulap_scope_summary *draws = gpulap_summary_find(gpulap_live(rig->lap), "draws");
    assert_int_equal(draws->calls, scopes);
    assert_int_equal(draws->unmeasured, 0);
}

static WGPUCommandEncoder encode(test_rig *rig, const char *name) {
    WGPUCommandEncoder encoder = new_encoder(rig);
    compute_pass(rig, encoder, name, 0, 2);
    return encoder;
}

static WGPUCommandBuffer finish(gpulap_profiler *lap, WGPUCommandEncoder encoder) {
    WGPUCommandBuffer commands = gpulap_finish(lap, encoder, NULL);
    wgpuCommandEncoderRelease(encoder);
    return commands;
}

static void spans_follow_the_order_of_submission(void **state) {
    test_rig *rig = open_profiled(state);
    WGPUCommandEncoder next_frame = encode(rig, "next frame"), third = encode(rig, "third");
    WGPUCommandBuffer commands[3];
    commands[2] = finish(rig->lap, encode(rig, "second"));
    commands[1] = finish(NULL, new_encoder(rig));
    commands[0] = finish(rig->lap, encode(rig, "first"));
    gpulap_submit(rig->lap, rig->gpu.queue, COUNT(commands), commands);
    for (size_t index = 0; index < COUNT(commands); index++)
        wgpuCommandBufferRelease(commands[index]);
    submit(rig, third);

    const kept_frame *kept = rig_end_frame(rig);
    assert_int_equal(kept->frame.reason, GPULAP_MEASURED);
    assert_true(span_named(kept, "first") + 1 == span_named(kept, "second"));
    assert_true(span_named(kept, "first")->end_tick <= span_named(kept, "second")->begin_tick);
    assert_true(span_named(kept, "second")->end_tick <= span_named(kept, "third")->begin_tick);
    assert_int_equal(span_named(kept, "second")->submit, 1);
    assert_int_equal(span_named(kept, "third")->submit, 2);
    submit(rig, next_frame);
    assert_timed(rig_end_frame(rig), "next frame", GPULAP_SOURCE_PASS_STAMPS);
}

static void dropped_work_leaves_no_spans(void **state) {
    test_rig *rig = open_profiled(state);
    for (int frame = 0; frame < 8; frame++) {
        gpulap_profiler *told = frame % 2 ? rig->lap : NULL;
        WGPUCommandEncoder encoder = encode(rig, "dropped");
        gpulap_discard_encoder(told, encoder);
        wgpuCommandEncoderRelease(encoder);
        WGPUCommandBuffer commands = finish(rig->lap, encode(rig, "dropped"));
        gpulap_discard_commands(told, commands);
        wgpuCommandBufferRelease(commands);
        submit_pass(rig);
        assert_timed_in_order(rig_end_frame(rig), 1);
    }
    assert_null(gpulap_summary_find(gpulap_live(rig->lap), "dropped"));
}

enum {
    THREADS = 4,
    SUBMITS = 40
};

static void *submit_passes(void *rig) {
    for (int index = 0; index < SUBMITS; index++) {
        submit_pass(rig);
        gpulap_poll(((test_rig *)rig)->lap);
    }
    return NULL;
}

static void threads_share_a_frame(void **state) {
    test_rig *rig = open_profiled(state);
    pthread_t threads[THREADS];
    for (size_t index = 0; index < THREADS; index++)
        assert_int_equal(pthread_create(&threads[index], NULL, submit_passes, rig), 0);
    for (size_t index = 0; index < THREADS; index++)
        pthread_join(threads[index], NULL);

    const kept_frame *kept = rig_end_frame(rig);
    assert_int_equal(kept->frame.reason, GPULAP_MEASURED);
    assert_int_equal(kept->frame.span_count, THREADS * SUBMITS);
    size_t by_first_thread = 0;
    for (size_t index = 0; index < kept->frame.span_count; index++) {
        assert_int_equal(kept->spans[index].reason, GPULAP_MEASURED);
        by_first_thread += kept->spans[index].thread == kept->spans[0].thread;
    }
    assert_int_equal(by_first_thread, SUBMITS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(passes_spill_into_more_query_sets),
        RIG_TEST(scopes_in_one_pass_spill_too),
        RIG_TEST(spans_follow_the_order_of_submission),
        RIG_TEST(dropped_work_leaves_no_spans),
        RIG_TEST(threads_share_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
