/* How heavy work is cut up. */
#include "script.h"

static struct {
    double overhead_ms, each_ms;
    bool stamps;
    uint64_t submitted, stop_at;
    char sizes[512], places[512], reported[512];
} gpu;

static gpulap_pacer *pacer;

static int64_t cost_ns(const gpulap_slice *slice) {
    return ms(gpu.overhead_ms + gpu.each_ms * slice->count * (slice->width ? slice->width : 1));
}

static bool submit_slice(void *blocks, const gpulap_slice *slice) {
    if (gpu.stop_at && slice->number == gpu.stop_at)
        return false;
    assert_int_equal(slice->number, gpu.submitted++);
    note(gpu.sizes, "%u ", slice->count);
    note(gpu.places, "%u+%u,%u+%u ", slice->first, slice->count, slice->x, slice->width);
    if (blocks)
        script.now_ns += cost_ns(slice);
    return true;
}

static int64_t wait_for_slice(void *unused, const gpulap_slice *slice) {
    (void)unused;
    script.now_ns += cost_ns(slice);
    freeze(MS);
    return gpu.stamps ? cost_ns(slice) : NO_TIME;
}

static void on_slice(void *unused, const gpulap_slice *slice, int64_t work_ns) {
    (void)unused;
    note(gpu.reported, "%u/%u:%g ", (unsigned)slice->number, (unsigned)gpu.submitted,
         work_ns < 0 ? -1 : (double)work_ns / MS);
}

static void begin(double overhead_ms, double each_ms, uint32_t taught) {
    memset(&gpu, 0, sizeof gpu);
    gpu.overhead_ms = overhead_ms;
    gpu.each_ms = each_ms;
    gpu.stamps = true;
    start_pace((gpulap_pace_options){0});
    pacer = gpulap_pacer_create(
        &(gpulap_pacer_options){.pace = pace, .allocator = counted_allocator}, NULL);
    if (taught)
        assert_int_equal(gpulap_pacer_teach(pacer, "rays", taught), GPULAP_OK);
}

static const gpulap_pacer_stats *run(gpulap_heavy_work work) {
    work.label = work.label ? work.label : "rays";
    work.submit = submit_slice;
    work.wait = work.user ? NULL : wait_for_slice;
    work.on_slice = on_slice;
    gpu.submitted = 0;
    *gpu.sizes = *gpu.reported = '\0';
    assert_int_equal(gpulap_pacer_run(pacer, &work, NULL), GPULAP_OK);
    return gpulap_pacer_find(pacer, work.label);
}

static void end(void) {
    gpulap_pacer_destroy(pacer);
    finish_pace();
}

static void expect_sizes(gpulap_heavy_work work, const char *sizes, uint32_t learned) {
    uint32_t size = run(work)->size;
    assert_string_equal(gpu.sizes, sizes);
    assert_int_equal(size, learned);
}

TEST(slices_double_until_they_reach_the_target) {
    begin(0, 1.0 / 8, 0);
    expect_sizes((gpulap_heavy_work){.total = 200}, "1 1 2 2 4 4 8 8 16 16 28 28 28 28 26 ", 28);
    expect_sizes((gpulap_heavy_work){.total = 57}, "28 28 1 ", 28);
    expect_sizes((gpulap_heavy_work){.total = 4, .label = "other"}, "1 1 2 ", 4);
    end();
}

TEST(a_fixed_overhead_is_fitted) {
    begin(1, 1.0 / 16, 0);
    expect_sizes((gpulap_heavy_work){.total = 300}, "1 1 2 2 4 4 8 8 16 16 32 32 40 40 40 40 14 ",
                 40);
    end();
}

TEST(past_the_ceiling_slices_shrink_at_once_and_regrow_slowly) {
    begin(0, 1.0 / 8, 64);
    expect_sizes((gpulap_heavy_work){.total = 240}, "64 64 22 22 28 28 12 ", 28);
    gpu.each_ms = 1;
    expect_sizes((gpulap_heavy_work){.total = 28}, "28 ", 2);
    gpu.each_ms = 1.0 / 64;
    expect_sizes((gpulap_heavy_work){.total = 79}, "2 2 3 4 5 7 9 12 18 17 ", 48);
    end();
}

TEST(limits_hold) {
    begin(0, 1.0 / 8, 0);
    expect_sizes((gpulap_heavy_work){.total = 25, .fixed_size = 10}, "10 10 5 ", 1);
    expect_sizes((gpulap_heavy_work){.total = 15, .max_size = 3}, "1 1 2 2 3 3 3 ", 3);
    end();
}

TEST(a_step_is_gained_only_within_the_ceiling) {
    begin(0, 1.0 / 8, 24);
    expect_sizes((gpulap_heavy_work){.total = 48, .step = 16}, "16 16 16 ", 32);
    end();
    begin(0, 0.33, 8);
    expect_sizes((gpulap_heavy_work){.total = 16, .step = 8}, "8 8 ", 16);
    end();
    begin(0, 0.16, 20);
    expect_sizes((gpulap_heavy_work){.total = 60, .step = 20}, "20 20 20 ", 20);
    end();
}

TEST(tiles_go_left_to_right_and_a_band_keeps_its_height) {
    begin(0, 1.0 / 80, 2);
    run((gpulap_heavy_work){.total = 9, .width = 25, .tile_width = 10});
    assert_string_equal(gpu.places, "0+2,0+10 0+2,10+10 0+2,20+5 2+4,0+10 2+4,10+10 2+4,20+5 "
                                    "6+3,0+10 6+3,10+10 6+3,20+5 ");
    end();
}

TEST(a_slice_is_measured_once_the_next_is_submitted) {
    begin(0, 1, 0);
    const gpulap_pacer_stats *stats = run((gpulap_heavy_work){.total = 7, .fixed_size = 2});
    assert_string_equal(gpu.reported, "0/2:2 1/3:2 2/4:2 3/4:1 ");
    assert_true(stats->slices == 4 && stats->timed == 4 && stats->timed_on_cpu == 0);
    assert_true(stats->p50_ns == 2 * MS && stats->max_ns == 2 * MS && stats->total_ns == 7 * MS);
    gpu.stop_at = 2;
    assert_int_equal(run((gpulap_heavy_work){.total = 7, .fixed_size = 2})->slices, 2);
    gpulap_pacer_destroy(pacer);
    expect_turns("", "(11, 2) ");
}

TEST(cpu_times_leave_out_freezes_and_the_first_is_not_work) {
    begin(0, 1, 0);
    gpu.stamps = false;
    assert_int_equal(run((gpulap_heavy_work){.total = 4})->timed_on_cpu, 2);
    assert_string_equal(gpu.reported, "0/2:-1 1/3:1 2/3:2 ");
    end();
}

TEST(blocking_submits_teach_but_are_never_work) {
    begin(0, 1, 0);
    const gpulap_pacer_stats *stats = run((gpulap_heavy_work){.total = 4, .user = &gpu});
    assert_string_equal(gpu.sizes, "1 1 2 ");
    assert_true(stats->timed == 0 && stats->p50_ns == NO_TIME);
    gpulap_pacer_destroy(pacer);
    expect_turns("", "");
}

TEST(bad_arguments_are_named) {
    gpulap_error error;
    assert_null(gpulap_pacer_create(&(gpulap_pacer_options){.target_ns = 7 * MS}, &error));
    assert_non_null(strstr(error.message, "target_ns"));
    assert_null(gpulap_pacer_create(&(gpulap_pacer_options){.ceiling_ns = 3 * MS}, &error));
    assert_non_null(strstr(error.message, "ceiling_ns"));
    begin(0, 1, 0);
    gpulap_heavy_work work = {.submit = submit_slice};
    assert_int_equal(gpulap_pacer_run(pacer, &work, &error), GPULAP_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "empty"));
    assert_int_equal(gpulap_pacer_run(pacer, NULL, &error), GPULAP_ERROR_ARGUMENT);
    assert_int_equal(gpulap_pacer_teach(pacer, "rays", 0), GPULAP_ERROR_ARGUMENT);
    assert_null(gpulap_pacer_find(pacer, "rays"));
    heap.refuse_until = SIZE_MAX;
    work.total = 1;
    assert_int_equal(gpulap_pacer_run(pacer, &work, &error), GPULAP_ERROR_MEMORY);
    end();
}
