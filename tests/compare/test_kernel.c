/* The call for one kernel, on a simulated device whose true times are known. */
#include "chance.h"

#include "library/kernel.h"
#include "timeline/frame.h"

static struct simulation {
    double kernel_ns, floor_ns, noise;
    double cold_ns;  /* Until then it runs at half speed. */
    double slowing;  /* For each second. */
    int64_t step_ns; /* 0 for a fence. */
    gpulap_reason untimed;
    int64_t lost_ns, now_ns, longest_ns;
    double ripple;
} device;

static int64_t now(void) {
    return device.now_ns;
}

static lap_batch_time run(void *user, uint32_t calls) {
    (void)user;
    double speed = ((double)device.now_ns < device.cold_ns ? 2 : 1) *
                   (1 + device.slowing * (double)device.now_ns / GPULAP_SECOND);
    int64_t ns = llround((device.floor_ns + calls * device.kernel_ns * speed) *
                         exp(wander(&device.ripple, 0.5, device.noise)));
    int64_t began_ns = device.now_ns, step_ns = device.step_ns;
    device.now_ns += ns + 50000;
    device.longest_ns = LAP_MAX(device.longest_ns, ns);
    if (device.lost_ns && device.now_ns > device.lost_ns)
        return (lap_batch_time){GPULAP_ERROR_DEVICE_LOST, .reason = GPULAP_REASON_DEVICE_LOST};
    if (device.untimed)
        return (lap_batch_time){.reason = device.untimed, .time = LAP_NO_TIME};
    if (!step_ns)
        return (lap_batch_time){.fenced = true, .time = lap_between(ns - 1000, ns + 1000)};
    return (lap_batch_time){
        .time = lap_exactly(((began_ns + ns) / step_ns - began_ns / step_ns) * step_ns),
        .step_ns = step_ns};
}

static gpulap_kernel_time time_on(struct simulation script, gpulap_kernel_options options) {
    gpulap_kernel_time time;
    device = script;
    assert_int_equal(lap_time_kernel((lap_kernel){run, now, NULL}, options, &time, NULL),
                     GPULAP_OK);
    return time;
}

static const gpulap_kernel_options usual = {0};

TEST(it_warms_up_and_gives_rates) {
    gpulap_kernel_time time = time_on((struct simulation){100e3, 1100, 0.002, 60e6, .step_ns = 32},
                                      (gpulap_kernel_options){.bytes = 1e6});
    assert_near(time.ns.value, 100e3, 200);
    assert_true(time.precise && !time.drifted && time.source == GPULAP_SOURCE_PASS_STAMPS);
    assert_near(time.bytes_per_second.value, 1e10, 2e7);
    assert_near(time.bytes_per_second.low, 1e15 / time.ns.high, 1);
    assert_true(isnan(time.items_per_second.value));
    assert_in_range(device.now_ns, 100e6, 300e6);
}

TEST(it_batches_past_the_fence_floor) {
    gpulap_kernel_time time = time_on((struct simulation){100e3, 37e3, .noise = 0.005}, usual);
    assert_near(time.ns.value, 100e3, 500);
    assert_in_range(time.batch, 36, 60);
    assert_near(time.floor_ns, 38e3, 1000);
    assert_int_equal(time.source, GPULAP_SOURCE_FENCE);
}

TEST(and_past_a_coarse_clock) {
    gpulap_kernel_time time = time_on((struct simulation){2500.5, .step_ns = 65536}, usual);
    assert_near(time.ns.value, 2500.5, 10);
    assert_true(time.ns.low < 2500.5 && time.ns.high > 2500.5 && time.ns.high < 2550);
}

TEST(its_interval_holds) {
    unsigned missed = 0;
    for (int tries = 0; tries < 300; tries++) {
        gpulap_kernel_time time = time_on((struct simulation){5e3, 30e3, .noise = 0.03}, usual);
        missed += !(time.ns.low <= 5e3 && 5e3 <= time.ns.high);
    }
    assert_in_range(missed, 0, 3);
}

TEST(a_floor_that_cannot_be_cleared_gives_no_time) {
    gpulap_kernel_time time = time_on((struct simulation){1e6, .floor_ns = 103e6}, usual);
    assert_int_equal(time.reason, GPULAP_REASON_BELOW_FENCE_FLOOR);
    assert_true(isnan(time.ns.value) && isnan(time.ns.high));
    assert_near(time.floor_ns, 103e6, 1e4);
    assert_in_range(device.longest_ns, 0, 260e6);
}

TEST(drift_is_owned_up_to) {
    gpulap_kernel_time time =
        time_on((struct simulation){1e6, 1000, 0.001, .slowing = 2, .step_ns = 1}, usual);
    assert_true(time.drifted && !time.precise);
    assert_true(time.ns.high / time.ns.low > 2);
    assert_in_range(device.now_ns, 2e9, 2.1e9);
}

TEST(a_slow_kernel_is_run_few_times) {
    gpulap_kernel_time time = time_on((struct simulation){3e9, 1000, 0.001, .step_ns = 1}, usual);
    assert_near(time.ns.value, 3e9, 1e7);
    assert_in_range(device.now_ns, 12e9, 16e9);
}

TEST(failures_give_no_time) {
    gpulap_kernel_time time =
        time_on((struct simulation){1e6, .untimed = GPULAP_REASON_BACKWARDS}, usual);
    assert_int_equal(time.reason, GPULAP_REASON_BACKWARDS);
    device = (struct simulation){1e6, 1000, 0.2, .step_ns = 1, .lost_ns = GPULAP_SECOND / 2};
    gpulap_error error;
    assert_int_equal(lap_time_kernel((lap_kernel){run, now, NULL}, usual, &time, &error),
                     GPULAP_ERROR_DEVICE_LOST);
    assert_true(isnan(time.ns.value) && time.reason == GPULAP_REASON_DEVICE_LOST);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_warms_up_and_gives_rates),
        cmocka_unit_test(it_batches_past_the_fence_floor),
        cmocka_unit_test(and_past_a_coarse_clock),
        cmocka_unit_test(its_interval_holds),
        cmocka_unit_test(a_floor_that_cannot_be_cleared_gives_no_time),
        cmocka_unit_test(drift_is_owned_up_to),
        cmocka_unit_test(a_slow_kernel_is_run_few_times),
        cmocka_unit_test(failures_give_no_time)};
    seed_chance(8);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
