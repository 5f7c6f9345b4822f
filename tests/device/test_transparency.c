/* The program's results, stamps and errors are what they would be without gpulap. */
#include "work.h"

#include <pthread.h>

typedef struct results {
    uint8_t computed[RIG_BUFFER_BYTES], rendered[RIG_BUFFER_BYTES];
} results;

static void work_and_read(test_rig *rig, results *to) {
    for (int frame = 0; frame < 3; frame++) {
        submit_every_kind(rig);
        gpulap_end_frame(rig->lap);
    }
    read_buffer(rig, 0, to->computed, sizeof to->computed);
    read_buffer(rig, 1, to->rendered, sizeof to->rendered);
}

static void results_are_the_same_with_and_without_a_profiler(void **state) {
    static results blank, bare, profiled;
    work_and_read(rig_open(state, NO_STAMPS), &bare);
    assert_memory_not_equal(bare.computed, blank.computed, sizeof blank.computed);
    assert_memory_not_equal(bare.rendered, blank.rendered, sizeof blank.rendered);
    for (gpulap_detail detail = 0; detail <= GPULAP_DETAIL_FENCE; detail++) {
        test_rig *rig = rig_open(state, ALL_STAMPS);
        rig_profile(rig, (gpulap_options){.detail = detail});
        work_and_read(rig, &profiled);
        assert_memory_equal(&profiled, &bare, sizeof bare);
    }
}

static void a_pass_needs_no_descriptor(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    rig_profile(rig, (gpulap_options){0});
    WGPUCommandEncoder encoder = new_encoder(rig);
    end_compute(rig, encoder, gpulap_begin_compute_pass(NULL, encoder, NULL));
    WGPUComputePassEncoder pass = gpulap_begin_compute_pass(rig->lap, encoder, NULL);
    dispatch(rig, pass, 0, 1);
    end_compute(rig, encoder, pass);
    submit(rig, encoder);
    const kept_frame *kept = rig_end_frame(rig);
    assert_int_equal(kept->frame.span_count, 1);
    assert_timed(kept, "compute", GPULAP_SOURCE_PASS_STAMPS);
}

/* Returns the frame, and the program's own stamps: a compute pass's two, then a render pass's. */
static const kept_frame *run_self_timed(void **state, rig_stamps stamps, uint64_t ticks[4]) {
    test_rig *rig = rig_open(state, stamps);
    rig_profile(rig, (gpulap_options){0});
    WGPUQuerySet set = wgpuDeviceCreateQuerySet(
        rig->gpu.device, &(WGPUQuerySetDescriptor){.type = WGPUQueryType_Timestamp, .count = 4});
    WGPUCommandEncoder encoder = new_encoder(rig);
    WGPUComputePassDescriptor descriptor = {.label = example_text("compute"),
                                            .timestampWrites =
                                                &(compute_writes){.querySet = set, 0, 1}};
    WGPUComputePassEncoder compute = gpulap_begin_compute_pass(rig->lap, encoder, &descriptor);
    dispatch(rig, compute, 0, 8);
    end_compute(rig, encoder, compute);
    WGPURenderPassEncoder render =
        begin_render(rig, encoder, "render", &(render_writes){.querySet = set, 2, 3});
    draw(rig, render, 1);
    end_render(rig, encoder, render);
    wgpuCommandEncoderResolveQuerySet(encoder, set, 0, 4, rig->buffers[1], 0);
    submit(rig, encoder);
    read_buffer(rig, 1, ticks, 4 * sizeof *ticks);
    wgpuQuerySetRelease(set);
    assert_true(0 < ticks[0] && ticks[0] < ticks[1] && ticks[1] <= ticks[2] && ticks[2] < ticks[3]);
    return rig_end_frame(rig);
}

static void expect_timed_around(void **state, rig_stamps stamps) {
    uint64_t ticks[4];
    const kept_frame *kept = run_self_timed(state, stamps, ticks);
    for (size_t index = 0; index < 2; index++) {
        const gpulap_span *span = &kept->spans[index];
        assert_int_equal(span->source, GPULAP_SOURCE_ENCODER_STAMPS);
        assert_true(span->begin_tick <= ticks[2 * index] && ticks[2 * index + 1] <= span->end_tick);
    }
}

static void a_pass_keeps_its_own_stamps(void **state) {
    expect_timed_around(state, ALL_STAMPS);
    expect_timed_around(state, PASS_STAMPS);
}

static void on_popped(WGPUPopErrorScopeStatus status, WGPUErrorType type, WGPUStringView message,
                      void *result, void *unused) {
    (void)status, (void)message, (void)unused;
    *(WGPUErrorType *)result = type;
}

static WGPUErrorType pop_error_scope(const test_rig *rig) {
    WGPUErrorType type = WGPUErrorType_Unknown;
    wgpuDevicePopErrorScope(
        rig->gpu.device, (WGPUPopErrorScopeCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                         .callback = on_popped,
                                                         .userdata1 = &type});
    return type;
}

static void profile_a_frame(test_rig *rig) {
    rig_profile(rig, (gpulap_options){0});
    submit_every_kind(rig);
    assert_int_equal(rig_end_frame(rig)->frame.reason, GPULAP_MEASURED);
}

static void an_error_scope_sees_nothing_of_gpulap(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    wgpuDevicePushErrorScope(rig->gpu.device, WGPUErrorFilter_Validation);
    profile_a_frame(rig);
    /* gpulap finds this out by provoking an error. */
    wgpuDeviceDestroy(rig->gpu.device);
    assert_int_equal(gpulap_queue_state(gpulap_profiler_completion(rig->lap)), GPULAP_WORK_LOST);
    assert_int_equal(pop_error_scope(rig), WGPUErrorType_NoError);
    assert_int_equal(rig->losses, ON_DAWN); /* wgpu-native does not report a destruction. */
}

static void an_error_scope_keeps_the_program_s_error(void **state) {
    test_rig *rig = rig_open(state, ALL_STAMPS);
    wgpuDevicePushErrorScope(rig->gpu.device, WGPUErrorFilter_Validation);
    wgpuQueueWriteBuffer(rig->gpu.queue, rig->buffers[0], RIG_BUFFER_BYTES, "past the end", 12);
    profile_a_frame(rig);
    assert_int_equal(pop_error_scope(rig), WGPUErrorType_Validation);
}

typedef struct blunderer {
    const test_rig *rig;
    _Atomic bool stop;
    _Atomic unsigned made, heard_in_scope;
    bool scoped;
} blunderer;

static void *blunder(void *user) {
    blunderer *thread = user;
    const test_rig *rig = thread->rig;
    for (; !thread->stop; thread->made++) {
        if (thread->scoped)
            wgpuDevicePushErrorScope(rig->gpu.device, WGPUErrorFilter_Validation);
        wgpuQueueWriteBuffer(rig->gpu.queue, rig->buffers[3], RIG_BUFFER_BYTES, "past the end", 12);
        if (thread->scoped)
            thread->heard_in_scope += pop_error_scope(rig) == WGPUErrorType_Validation;
    }
    return NULL;
}

static void another_thread_hears_each_of_its_errors(void **state) {
    for (int scoped = 0; scoped < 2; scoped++) {
        test_rig *rig = rig_open(state, ALL_STAMPS);
        rig->gpu.quiet = true;
        rig_profile(rig, (gpulap_options){0});
        blunderer thread = {.rig = rig, .scoped = scoped};
        pthread_t running;
        assert_int_equal(pthread_create(&running, NULL, blunder, &thread), 0);
        for (int frame = 0; frame < 20 || thread.made < 1000; frame++) {
            for (int submits = 0; submits < 8; submits++)
                submit_pass(rig);
            gpulap_end_frame(rig->lap);
            gpulap_flush(rig->lap, PATIENCE);
        }
        thread.stop = true;
        pthread_join(running, NULL);
        unsigned uncaptured = rig->gpu.errors;
        rig->gpu.errors = 0;
        assert_int_equal(uncaptured, scoped ? 0 : thread.made);
        assert_int_equal(thread.heard_in_scope, scoped ? thread.made : 0);
        assert_int_equal(rig->frames[1].frame.reason, GPULAP_MEASURED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(results_are_the_same_with_and_without_a_profiler),
        RIG_TEST(a_pass_needs_no_descriptor),
        RIG_TEST(a_pass_keeps_its_own_stamps),
        RIG_TEST(an_error_scope_sees_nothing_of_gpulap),
        RIG_TEST(an_error_scope_keeps_the_program_s_error),
        RIG_TEST(another_thread_hears_each_of_its_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
