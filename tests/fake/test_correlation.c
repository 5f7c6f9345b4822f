/* The offset between the GPU's clock and the CPU's. */
#include "harness.h"
#include "timeline/correlation.h"

static lap_correlation stored;

/* In milliseconds; the expected values in microseconds. */
static void expect(lap_interval cpu, lap_interval gpu, int64_t offset_us, int64_t uncertainty_us) {
    gpulap_clock_offset found = lap_correlate(&stored, (lap_interval){cpu.begin * MS, cpu.end * MS},
                                              (lap_interval){gpu.begin * MS, gpu.end * MS});
    assert_int_equal(found.offset_ns, offset_us * US);
    assert_int_equal(found.uncertainty_ns,
                     uncertainty_us < 0 ? GPULAP_NO_TIME : uncertainty_us * US);
}

TEST(bounds_intersect_until_they_expire) {
    stored = (lap_correlation){0};
    expect((lap_interval){20, 32}, (lap_interval){700, 706}, -677000, 3000);
    expect((lap_interval){60, 71}, (lap_interval){738, 742}, -676000, 2000);
    expect((lap_interval){90, 92}, (lap_interval){766, 770}, 0, -1);
    expect((lap_interval){1100, 1111}, (lap_interval){1778, 1782}, -674500, 3500);
}

TEST(a_late_completion_stands_alone_and_disjoint_bounds_start_afresh) {
    stored = (lap_correlation){0};
    expect((lap_interval){60, 70}, (lap_interval){0, 8}, 61000, 1000);
    expect((lap_interval){50, 69}, (lap_interval){0, 8}, 55500, 5500);
    expect((lap_interval){70, 90}, (lap_interval){20, 22}, 61000, 1000);
    expect((lap_interval){100, 104}, (lap_interval){30, 32}, 71000, 1000);
}

TEST(each_frames_estimate_holds_the_true_offset) {
    fake.latency_ns = 300 * US;
    int64_t epoch_after, began[20];
    start((gpulap_options){0});
    epoch_after = fake_now();
    for (size_t number = 0; number < LAP_COUNT(began); number++) {
        void *encoder = fake_encoder();
        begin_pass(encoder, GPULAP_KIND_COMPUTE, "work", false);
        fake_work(encoder, MS, &began[number]);
        end_pass(encoder);
        submit(encoder);
        poll_for(3 * MS, number == 0 ? 3 * MS : 100 * US);
        end_frame();
    }
    flush();
    for (size_t number = 0; number < LAP_COUNT(began); number++) {
        gpulap_clock_offset clock = frame(number)->clock;
        int64_t error =
            span(number, "work")->gpu_begin_ns + clock.offset_ns - (began[number] - epoch_after);
        assert_in_range(error < 0 ? -error : error, 0, clock.uncertainty_ns + US);
    }
    assert_in_range(live()->clock.uncertainty_ns, 150 * US, 250 * US);
    assert_true(frame(0)->clock.uncertainty_ns > 500 * US);
}

TEST(a_fence_gives_no_offset) {
    start((gpulap_options){.detail = GPULAP_DETAIL_FENCE});
    run_frames(3, MS);
    assert_int_equal(live()->clock.uncertainty_ns, GPULAP_NO_TIME);
}
