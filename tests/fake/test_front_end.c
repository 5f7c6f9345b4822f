/* Frames from a front end that is not the profiler: one with several queues, work that is submitted
 * again, and a clock that can be read. A tick is a nanosecond of the GPU's own. */
#include "harness.h"

#include "frames/boundaries.h"
#include "frames/delivery.h"
#include "frames/life.h"
#include "frames/submits.h"
#include "frames/timing.h"

#include <stdlib.h>

static lap_frames frames;
static _Atomic bool lost;
static double drift;
static struct {
    size_t count;
    gpulap_frame last;
    gpulap_span spans[8];
} delivered;

static void keep(void *user, const gpulap_frame *frame) {
    (void)user;
    assert_int_equal(frame->number, delivered.count++);
    delivered.last = *frame;
    for (size_t index = 0; index < frame->span_count; index++)
        delivered.spans[index] = *gpulap_frame_span(frame, index);
}

static void open_frames(double its_drift) {
    memset(&frames, 0, sizeof frames);
    memset(&delivered, 0, sizeof delivered);
    drift = its_drift;
    lap_frames_init(&frames, &(gpulap_options){.allocator = counted_allocator, .on_frame = keep},
                    &(lap_frames_device){.name = "",
                                         .driver = "",
                                         .api = "",
                                         .now = fake_now,
                                         .tick_ns = 1,
                                         .pass_stamps = true,
                                         .calibrates = true,
                                         .lost = &lost});
    lap_frames_start(&frames, (lap_window){0});
}

static uint64_t tick_at(int64_t cpu_ns) {
    return (uint64_t)(1e12 + (double)cpu_ns * (1 + drift));
}

static lap_pending submit_to(uint32_t queue) {
    gpulap_span pass = {.name = "work",
                        .parent = -1,
                        .queue = queue,
                        .source = GPULAP_SOURCE_ENCODER_STAMPS,
                        .reason = GPULAP_REASON_UNFINISHED,
                        .gpu = LAP_NO_TIME};
    lap_encoded encoded = {.spans = {.items = &pass, .count = 1}, .passes = 1};
    lap_frames_begin_encoding(&frames, &encoded);
    lap_frames_begin_submit(&frames);
    int64_t now = fake_now();
    return lap_frames_submit(&frames, &encoded, -1, (lap_interval){now, now});
}

/* The work began so long after its submit. */
static void resolve(lap_pending pending, int64_t after_ns, int64_t ns) {
    gpulap_span *pass = lap_pending_spans(pending);
    pass->begin_tick = tick_at(pending.submitted.end + after_ns);
    pass->end_tick = tick_at(pending.submitted.end + after_ns + ns);
    lap_frames_resolve(&frames, pending, fake_now(), false);
}

TEST(queues_that_finish_out_of_order_give_frames_in_order) {
    open_frames(0);
    lap_pending slow = submit_to(0), beside = submit_to(1);
    lap_frames_end(&frames, LAP_BY_CALL);
    lap_pending next = submit_to(1);
    lap_frames_end(&frames, LAP_BY_CALL);
    fake_advance(FRAME_NS);
    resolve(beside, MS, 2 * MS);
    lap_frames_fail(&frames, next, GPULAP_REASON_READBACK_FAILED);
    assert_int_equal(lap_frames_deliver(&frames), 0);
    resolve(slow, 0, 5 * MS);
    lap_pending late = submit_to(0);
    lap_frames_end(&frames, LAP_BY_CALL);
    assert_int_equal(lap_frames_deliver(&frames), 2);
    assert_reason(delivered.last.reason, GPULAP_REASON_READBACK_FAILED);
    lap_frames_fail(&frames, late, GPULAP_REASON_UNFINISHED);
    lap_frames_free(&frames);
}

TEST(work_on_two_queues_at_once_counts_once_in_frame_time) {
    open_frames(0);
    lap_pending slow = submit_to(0), beside = submit_to(1);
    lap_frames_end(&frames, LAP_BY_CALL);
    fake_advance(FRAME_NS);
    resolve(beside, MS, 2 * MS);
    resolve(slow, 0, 5 * MS);
    lap_frames_deliver(&frames);
    assert_timed(&delivered.last, 5 * MS);
    assert_int_equal(delivered.last.sum_ns, 7 * MS);
    assert_int_equal(delivered.spans[1].queue, 1);
    lap_frames_free(&frames);
}

/* Returns the uncertainty of the last frame's offset. Each must hold the true one. */
static int64_t run_calibrated(int64_t misreading_ns) {
    for (int round = 0; round < 400; round++) {
        lap_pending pending = submit_to(0);
        fake_advance(FRAME_NS);
        int64_t now = fake_now();
        if (lap_frames_calibration_is_due(&frames))
            lap_frames_calibrate(&frames, tick_at(now + misreading_ns + (round % 3 - 1) * (2 * US)),
                                 now, 2 * US);
        resolve(pending, 3 * MS, 4 * MS);
        lap_frames_end(&frames, LAP_BY_CALL);
        lap_frames_deliver(&frames);
        gpulap_clock_offset clock = delivered.last.clock;
        int64_t error_ns = delivered.spans[0].gpu_begin_ns + clock.offset_ns -
                           (pending.submitted.end + 3 * MS - frames.epoch_ns);
        assert_true(clock.uncertainty_ns >= 0 && llabs(error_ns) <= clock.uncertainty_ns + 2);
    }
    lap_frames_free(&frames);
    return delivered.last.clock.uncertainty_ns;
}

TEST(calibration_places_work_within_its_stated_uncertainty_as_the_clocks_drift) {
    open_frames(20e-6);
    assert_in_range(run_calibrated(0), 2 * US, 4 * US);
    open_frames(-2000e-6);
    assert_in_range(run_calibrated(0), 2 * US, 150 * US);
}

/* How many frames go to each that is timed, when 1% of them may be spent on it. */
static uint32_t every_within_budget(bool cheap_stamps) {
    lap_sampler sampler =
        lap_sampler_start(&(gpulap_options){.overhead = 0.01, .keep_detail = true},
                          &(gpulap_info){.cheap_stamps = cheap_stamps}, (lap_window){0}, 0);
    for (int64_t frame = 1; frame <= 8; frame++)
        lap_sampler_advance(&sampler, (lap_load){.passes = 10, .encoders = 1}, false, frame * MS);
    return sampler.every;
}

TEST(a_budget_buys_more_frames_where_stamps_are_cheap) {
    assert_int_equal(every_within_budget(false), 10);
    assert_int_equal(every_within_budget(true), 5);
}

TEST(stamps_that_run_in_every_frame_are_in_the_estimate_and_thin_no_frames) {
    gpulap_info info = {.cheap_stamps = true};
    lap_sampler sampler =
        lap_sampler_start(&(gpulap_options){.overhead = 0.01}, &info, (lap_window){0}, 0);
    const lap_load reused = {.passes = 50, .encoders = 1, .stamps = 100, .reused_passes = 50};
    for (int64_t frame = 1; frame <= 100; frame++)
        lap_sampler_advance(&sampler, reused, false, frame * 2 * MS);
    lap_sampler_describe(&sampler, &info);
    assert_int_equal(sampler.detail, GPULAP_DETAIL_SPANS);
    assert_int_equal(info.every, 1);
    assert_true(info.overhead_high > 0.10 && info.overhead_high < 0.11);
}

TEST(a_calibration_that_the_submits_contradict_is_not_used) {
    open_frames(0);
    assert_true(run_calibrated(GPULAP_SECOND) > MS);
}
