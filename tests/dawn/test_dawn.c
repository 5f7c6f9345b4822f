/* What only Dawn has: toggles, rounded timestamps, and a loss that can be forced. */
#include "work.h"

enum {
    ROUNDING_NS = 65536
};

static const char rounding[] = "timestamp_quantization";

static WGPUDawnTogglesDescriptor toggles(const char *const *enabled, const char *const *disabled) {
    return (WGPUDawnTogglesDescriptor){.chain.sType = WGPUSType_DawnTogglesDescriptor,
                                       .enabledToggleCount = enabled != NULL,
                                       .enabledToggles = enabled,
                                       .disabledToggleCount = disabled != NULL,
                                       .disabledToggles = disabled};
}

/* Opens a device with this chain, through the helper, which is called twice. */
static bool rounds_stamps(void **state, WGPUChainedStruct *chain) {
    test_rig *rig = rig_open(state, NO_STAMPS);
    rig_release_device(rig);
    rig_open_adapter(&rig->gpu, PASS_STAMPS);
    WGPUDeviceDescriptor descriptor = {.nextInChain = chain};
    gpulap_features storage;
    for (int repeat = 0; repeat < 2; repeat++)
        assert_int_equal(gpulap_request_timestamps(rig->gpu.adapter, &descriptor, &storage),
                         GPULAP_OK);
    assert_true(example_open_device(&rig->gpu, descriptor));
    rig_profile(rig, (gpulap_options){0});
    uint64_t bits = 0;
    for (int frame = 0; frame < 4; frame++) {
        WGPUCommandEncoder encoder = new_encoder(rig);
        end_compute(rig, encoder, begin_compute(rig, encoder, "empty"));
        submit(rig, encoder);
        bits |= rig_end_frame(rig)->spans[0].end_tick;
    }
    assert_int_not_equal(bits, 0);
    return bits % ROUNDING_NS == 0;
}

static void the_helper_switches_rounding_off(void **state) {
    assert_false(rounds_stamps(state, NULL));
    WGPUDawnCacheDeviceDescriptor other = WGPU_DAWN_CACHE_DEVICE_DESCRIPTOR_INIT;
    assert_false(rounds_stamps(state, &other.chain));
}

static void the_program_s_toggles_are_kept(void **state) {
    WGPUDawnTogglesDescriptor own = toggles(&(const char *){"skip_validation"},
                                            &(const char *){"lazy_clear_resource_on_first_use"});
    assert_false(rounds_stamps(state, &own.chain));
    assert_int_equal(own.disabledToggleCount, 1);

    const test_rig *rig = *state;
    WGPUDeviceDescriptor descriptor = {.nextInChain = &own.chain};
    gpulap_features storage;
    gpulap_request_timestamps(rig->gpu.adapter, &descriptor, &storage);
    const WGPUDawnTogglesDescriptor *merged = (const void *)descriptor.nextInChain;
    assert_null(merged->chain.next);
    assert_int_equal(merged->enabledToggleCount, 1);
    assert_string_equal(merged->enabledToggles[0], own.enabledToggles[0]);
    assert_int_equal(merged->disabledToggleCount, 2);
    assert_string_equal(merged->disabledToggles[0], own.disabledToggles[0]);
}

static void rounding_stays_where_it_was_asked_for_or_cannot_be_reached(void **state) {
    WGPUDawnTogglesDescriptor own = toggles(&(const char *){rounding}, NULL);
    assert_true(rounds_stamps(state, &own.chain));
    own = toggles(NULL, NULL);
    WGPUDawnCacheDeviceDescriptor first = WGPU_DAWN_CACHE_DEVICE_DESCRIPTOR_INIT;
    first.chain.next = &own.chain;
    assert_true(rounds_stamps(state, &first.chain));
}

static void a_lost_device_finishes_no_work(void **state) {
    test_rig *rig = rig_open(state, PASS_STAMPS);
    rig_profile(rig, (gpulap_options){0});
    submit_pass(rig);
    assert_timed(rig_end_frame(rig), "pass", GPULAP_SOURCE_PASS_STAMPS);
    wgpuDeviceForceLoss(rig->gpu.device, WGPUDeviceLostReason_Unknown, example_text("a test"));
    submit_pass(rig);
    gpulap_completion *completion = gpulap_profiler_completion(rig->lap);
    assert_int_equal(gpulap_wait(completion, gpulap_take_ticket(completion), PATIENCE),
                     GPULAP_WORK_LOST);
    assert_int_equal(rig_destroy_profiler(rig, PATIENCE), GPULAP_ERROR_DEVICE_LOST);
    assert_int_equal(rig->frames[1].frame.reason, GPULAP_REASON_DEVICE_LOST);
    assert_int_equal(rig->losses, 1);
}

static void count_call(WGPUQueueWorkDoneStatus status, WGPUStringView message, void *calls,
                       void *unused) {
    (void)status, (void)message, (void)unused;
    ++*(int *)calls;
}

static void callbacks_that_wait_for_the_program_s_poll_still_do(void **state) {
    test_rig *rig = rig_open(state, PASS_STAMPS);
    rig_profile(rig, (gpulap_options){0});
    submit_pass(rig);
    static int calls;
    wgpuQueueOnSubmittedWorkDone(
        rig->gpu.queue, (WGPUQueueWorkDoneCallbackInfo){.mode = WGPUCallbackMode_AllowProcessEvents,
                                                        .callback = count_call,
                                                        .userdata1 = &calls});
    assert_timed(rig_end_frame(rig), "pass", GPULAP_SOURCE_PASS_STAMPS);
    assert_int_equal(calls, 0);
    wgpuInstanceProcessEvents(rig->gpu.instance);
    assert_int_equal(calls, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_helper_switches_rounding_off),
        RIG_TEST(the_program_s_toggles_are_kept),
        RIG_TEST(rounding_stays_where_it_was_asked_for_or_cannot_be_reached),
        RIG_TEST(a_lost_device_finishes_no_work),
        RIG_TEST(callbacks_that_wait_for_the_program_s_poll_still_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
