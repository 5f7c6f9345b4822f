/* Frames that a freeze touches, on the fake device and a job's page that the test holds. */
#include "harness.h"
#include "job/page.h"

#include <gpulap/job.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static lap_job_page *page;

static void join_job(void) {
    char path[] = "page-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(ftruncate(file, sizeof *page), 0);
    page = mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    page->magic = LAP_PAGE_MAGIC;
    setenv("GPU_QUEUE_TURN", path, 1);
    assert_true(gpulap_in_job());
    unlink(path);
}

static void start_in_job(gpulap_options options) {
    if (!page)
        join_job();
    start(options);
}

static void freeze(void) {
    page->freeze_edges += 2;
    fake_advance(9 * GPULAP_SECOND);
}

TEST(a_frozen_frame_has_no_times_and_is_no_hitch) {
    start_in_job((gpulap_options){0});
    run_frames(20, MS);
    gpulap_cpu_scope update = gpulap_begin_cpu(profiler, "update");
    freeze();
    gpulap_end_cpu(profiler, update);
    run_frames(1, 5 * MS);
    run_frames(5, MS);
    assert_timed(frame(19), MS);
    assert_untimed(frame(20), GPULAP_REASON_FROZEN);
    assert_untimed(span(20, "work"), GPULAP_REASON_FROZEN);
    assert_int_equal(span(20, "update")->cpu_ns, GPULAP_NO_TIME);
    assert_timed(frame(21), MS);
    assert_true(live()->frames_seen == 26 && live()->frames_timed == 25);
    assert_true(live()->gpu.max_ns == MS && live()->cpu.max_ns < GPULAP_SECOND);
    assert_int_equal(live()->hitch_count, 0);
}

TEST(frames_still_on_the_gpu_are_touched_too) {
    start_in_job((gpulap_options){0});
    run_frames(1, MS);
    fake.latency_ns = GPULAP_SECOND;
    run_pass("work", MS);
    end_frame();
    freeze();
    flush();
    assert_timed(frame(0), MS);
    assert_untimed(frame(1), GPULAP_REASON_FROZEN);
}

TEST(so_are_those_that_another_thread_draws_while_the_job_has_given_way) {
    start_in_job((gpulap_options){0});
    page->freeze_edges++;
    run_frames(3, MS);
    page->freeze_edges++;
    run_frames(2, MS);
    assert_untimed(frame(1), GPULAP_REASON_FROZEN);
    assert_timed(frame(4), MS);
    assert_int_equal(live()->frames_timed, 1);
}

TEST(an_unsampled_frame_loses_its_interval) {
    start_in_job((gpulap_options){.every = 1000000});
    run_frames(20, MS);
    freeze();
    run_frames(20, MS);
    assert_true(live()->frames_seen == 40 && live()->cpu.max_ns < GPULAP_SECOND);
}
