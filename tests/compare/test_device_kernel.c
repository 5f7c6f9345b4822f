/* gpulap_time_kernel on a real device. A busy machine may leave it without a time, so what is
 * checked is that each answer is of a piece. */
#include "chance.h"

#include "workload.h"

#include <string.h>

static example_device gpu;
static workload work;
static unsigned calls;

static void encode(void *user, WGPUComputePassEncoder pass) {
    calls++;
    workload_dispatch(user, pass);
}

static void open_device(bool timestamps) {
    assert_true(example_open(&gpu, timestamps));
    work = workload_create(&gpu, 30000);
    calls = 0;
}

static int close_device(void **state) {
    (void)state;
    workload_release(&work);
    example_close(&gpu);
    return (int)gpu.errors;
}

static void expect_time(bool fence, gpulap_source source) {
    gpulap_kernel_options options = {.items = 64, .max_time_ns = GPULAP_SECOND, .fence = fence};
    gpulap_kernel_time time = {.reason = GPULAP_REASON_UNFINISHED};
    for (int tries = 0; tries < 5 && time.reason != GPULAP_MEASURED; tries++) {
        assert_int_equal(
            gpulap_time_kernel(gpu.adapter, gpu.device, encode, &work, &options, &time, NULL),
            GPULAP_OK);
        options.max_time_ns *= 2;
    }
    assert_int_equal(time.source, source);
    assert_true(time.ns.low < time.ns.value && time.ns.value < time.ns.high);
    /* No device takes 30,000 dependent steps any faster. */
    assert_true(time.ns.value > 10e3);
    assert_near(time.items_per_second.value * time.ns.value, 64e9, 1);
    assert_true(calls > time.batch * time.samples && time.samples > 0);
    assert_int_equal(time.software, gpu.software);
}

TEST(by_timestamps_or_by_choice_a_fence) {
    open_device(true);
    expect_time(false, GPULAP_SOURCE_PASS_STAMPS);
    expect_time(true, GPULAP_SOURCE_FENCE);
}

TEST(without_timestamps) {
    open_device(false);
    expect_time(false, GPULAP_SOURCE_FENCE);
}

static void expect_refusal(WGPUDevice device, gpulap_kernel_encoder callback,
                           gpulap_kernel_options options, gpulap_status status) {
    gpulap_kernel_time time = {0};
    gpulap_error error;
    assert_int_equal(gpulap_time_kernel(NULL, device, callback, &work, &options, &time, &error),
                     status);
    assert_true(error.status == status && strlen(error.message) > 0);
    assert_true(isnan(time.ns.value) && time.reason != GPULAP_MEASURED);
    assert_int_equal(calls, 0);
}

TEST(refusals_run_nothing) {
    const gpulap_kernel_options usual = {0}, bad[] = {{.bytes = -1},
                                                      {.items = NAN},
                                                      {.precision = 5},
                                                      {.warm_up_ns = 3 * GPULAP_SECOND}};
    open_device(true);
    for (size_t index = 0; index < sizeof bad / sizeof *bad; index++)
        expect_refusal(gpu.device, encode, bad[index], GPULAP_ERROR_ARGUMENT);
    expect_refusal(gpu.device, NULL, usual, GPULAP_ERROR_ARGUMENT);
    expect_refusal(NULL, encode, usual, GPULAP_ERROR_ARGUMENT);
    wgpuDeviceDestroy(gpu.device);
    expect_refusal(gpu.device, encode, usual, GPULAP_ERROR_DEVICE_LOST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(by_timestamps_or_by_choice_a_fence, close_device),
        cmocka_unit_test_teardown(without_timestamps, close_device),
        cmocka_unit_test_teardown(refusals_run_nothing, close_device)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
